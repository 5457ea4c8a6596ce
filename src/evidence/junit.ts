import { SaxesParser, type SaxesTagPlain } from "saxes";
import { messageOf } from "../core/errors.ts";
import { MAX_NESTING, TOO_DEEP } from "../core/problem.ts";
import type { Outcome, Report, TestCase } from "./test-case.ts";

type Attributes = SaxesTagPlain["attributes"];
type OpenCase = TestCase & { outcome: Outcome; error?: string; wasRetried?: boolean };

const SOURCE_FILE = /^\S+\.(?:[cm]?[jt]sx?|py|rb|php)$/;
// Runners copy colour codes and other control characters into reports, where XML forbids them.
const FORBIDDEN = /[^\P{Cc}\t\n\r]|&#(?:0*(?:[0-8]|1[124-9]|2\d|3[01])|x0*(?:[0-8bcef]|1[\da-f]));/giu;

/** Counts `testcase` elements at any depth. The totals in headers are often wrong, and are not believed. */
export function readJUnit(text: string): Report {
  const cases: OpenCase[] = [];
  const suites: Attributes[] = [];
  let open: OpenCase | undefined;
  let root: string | undefined;
  let declared = 0;
  let depth = 0;

  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => {
    root ??= name;
    if (++depth > MAX_NESTING) throw new Error(TOO_DEEP);
    if (name === "testsuite") suites.push(attributes);
    if (name.startsWith("testsuite")) declared += Number(attributes.tests) || 0;
    if (open && /^(?:flaky|rerun)(?:Failure|Error)$/.test(name)) open.wasRetried = true;
    if (name === "testcase") {
      open = caseFrom(attributes, suites);
      cases.push(open);
    }
    if (open && (name === "failure" || name === "error")) {
      open.outcome = "failed";
      open.error = [attributes.type, attributes.message].filter(Boolean).join(": ");
    }
    if (open?.outcome === "passed" && name === "skipped") open.outcome = "skipped";
  });
  parser.on("text", (content) => {
    if (open?.error === "") open.error = content.trim().slice(0, 500);
  });
  parser.on("closetag", ({ name }) => {
    depth -= 1;
    if (name === "testsuite") suites.pop();
    if (name === "testcase") open = undefined;
  });

  try {
    parser.write(text.replace(FORBIDDEN, "").trimStart()).close();
  } catch (error) {
    const problem = `cut off or not valid XML: ${messageOf(error).replace(/^\d+:\d+: /, "")}`;
    const ended = cases.filter((test) => test !== open);
    return { cases: ended, problem: depth > MAX_NESTING ? TOO_DEEP : problem, line: parser.line };
  }
  if (cases.length === 0 && declared > 0) return { cases, problem: "it declares tests, but lists no test case" };
  const isJUnit = root === "testsuites" || root === "testsuite";
  return isJUnit ? { cases } : { cases: [], problem: `not a JUnit report: its root is <${root}>` };
}

function caseFrom(attributes: Attributes, suites: readonly Attributes[]): OpenCase {
  const { name = "", classname = "", status } = attributes;
  // Some reporters name a suite after its class, and add the time or a counter.
  const suiteNames = suites.map((suite) =>
    classname && suite.name?.startsWith(`${classname}-`) ? "" : (suite.name ?? ""),
  );
  const groups = [...suiteNames, classname];
  const file = attributes.file ?? suites.at(-1)?.file ?? groups.find((group) => SOURCE_FILE.test(group));
  const titles = [...new Set(groups)].filter((group) => group !== "" && group !== file && group !== name);
  const isSkipped = status === "disabled" || status === "skipped" || status === "notrun";
  return {
    titles: [...titles, ...name.split(" > ")],
    file,
    id: `${classname}#${name}`,
    milliseconds: Number(attributes.time) * 1000 || undefined,
    outcome: isSkipped ? "skipped" : "passed",
  };
}
