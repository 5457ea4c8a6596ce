import { type FinalResults, Parser, type Result } from "tap-parser";
import { MAX_NESTING, TOO_DEEP } from "../core/problem.ts";
import type { Report, TestCase } from "./test-case.ts";

const DEEP_SUBTEST = new RegExp(`^ {${4 * MAX_NESTING},}(?:(?:not )?ok\\b|# Subtest|\\d+\\.\\.\\d|TAP version)`, "m");

/** Where tap, tape and ava put what an assertion compared. */
const VALUES = ["expected", "wanted", "actual", "found", "diff", "details"];

/** Deeper than `testDepth`, a line with no subtests of its own is an assertion of the test around it. */
export function readTap(text: string, { testDepth = MAX_NESTING } = {}): Report {
  if (DEEP_SUBTEST.test(text)) return { cases: [], problem: TOO_DEEP };
  const parser = new Parser();
  const cases = collect(parser, (depth) => depth <= testDepth);
  // Node 24 puts a plan of its own before a file in which no test ran.
  parser.end(
    text
      .split(/\r\n?|\n/)
      .map((line) => line.trimEnd())
      .join("\n")
      .replace(/^1\.\.0\n(?=# Subtest: )/gm, ""),
  );
  const fault = parser.results ? faultIn(parser.results, cases) : "it is cut off";
  return { cases, problem: fault && `not a whole TAP report: ${fault}` };
}

/** A test with subtests counts as its subtests, and also as itself when it fails though none of them did. */
function collect(parser: Parser, keepsLeaves: (depth: number) => boolean, depth = 0): TestCase[] {
  const cases: TestCase[] = [];
  let children: TestCase[] | undefined;
  let inner: Parser | undefined;
  parser.on("child", (child: Parser) => {
    inner = child;
    children = collect(child, keepsLeaves, depth + 1);
  });
  parser.on("assert", (result: Result) => {
    const own = caseFrom(result);
    const isExcused = own.outcome === "skipped";
    for (const child of children ?? []) {
      cases.push({ ...child, titles: [result.name, ...child.titles], outcome: isExcused ? "skipped" : child.outcome });
    }
    const failsAlone = own.outcome === "failed" && !children?.some(({ outcome }) => outcome === "failed");
    const isTest = children !== undefined || keepsLeaves(depth);
    const cause = inner?.failures.find((failure): failure is Result => "ok" in failure);
    if (isTest && (failsAlone || (!children?.length && result.diag?.type !== "suite")))
      cases.push(failsAlone && cause ? withCause(own, caseFrom(cause)) : own);
    [children, inner] = [undefined, undefined];
  });
  return cases;
}

function withCause(test: TestCase, { error, detail }: TestCase): TestCase {
  return test.error ? { ...test, detail: [error, detail].filter(Boolean).join("\n") } : { ...test, error, detail };
}

function caseFrom({ name, ok, skip, todo, diag }: Result): TestCase {
  if (skip || todo) return { titles: [name], outcome: "skipped" };
  if (ok) return { titles: [name], outcome: "passed" };
  const error = [
    diag?.failureType,
    diag?.name ?? diag?.type,
    diag?.code,
    diag?.error ?? diag?.message ?? (diag && name),
  ].filter((part) => typeof part === "string");
  const values = VALUES.flatMap((key) => (diag?.[key] === undefined ? [] : [`${key}: ${JSON.stringify(diag[key])}`]));
  return { titles: [name], outcome: "failed", error: error.join(": "), detail: values.join("\n") || undefined };
}

function faultIn({ bailout, plan, count, failures }: FinalResults, cases: readonly TestCase[]): string | undefined {
  if (bailout) return `the run bailed out${typeof bailout === "string" ? ` (${bailout})` : ""}`;
  if (plan.start === null || plan.end === null) return "it has no plan line, so it may be cut off";
  const planned = plan.end - plan.start + 1;
  if (planned !== count) return `it plans ${planned} tests and reports ${count}`;
  if (cases.length === 0 && plan.comment === "no tests found") return "it holds no TAP";
  return failures.find((failure) => failure.tapError)?.tapError ?? undefined;
}
