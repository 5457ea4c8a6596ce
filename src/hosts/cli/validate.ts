import { basename, extname } from "node:path";
import { stringify } from "yaml";
import { readConfig } from "../../config/read.ts";
import { messageOf, UserError } from "../../core/errors.ts";
import { describeProblem, type Problem, type Reading, unreadable } from "../../core/problem.ts";
import { MAX_FILE_BYTES } from "../../core/repo.ts";
import { MAX_REPORT_BYTES, readReport } from "../../ecosystems/report.ts";
import { readSarif } from "../../evidence/sarif.ts";
import { countOutcomes } from "../../evidence/test-case.ts";
import { readRole, readSkill } from "../../model/library.ts";
import { readText } from "../../runner/read-text.ts";
import { readContract } from "../../spec/contract-file.ts";
import { readCriteriaFile } from "../../spec/criteria-file.ts";
import { criteriaDefects, taskDefects } from "../../spec/defects.ts";
import { describeLeftOutOf } from "../../spec/left-out.ts";
import { markedKind } from "../../spec/outline.ts";
import { readPlan } from "../../spec/plan-file.ts";
import type { LeftOut } from "../../spec/reader/index.ts";
import { readSpec } from "../../spec/spec-file.ts";
import { EXIT, type ExitCode } from "./exit-codes.ts";

const READERS = {
  config: (text: string) => readConfig(text),
  spec: (text: string) => reviewed(readSpec(text), (spec) => criteriaDefects(spec.criteria)),
  plan: (text: string) => reviewed(readPlan(text), (plan) => taskDefects(plan.tasks)),
  contract: readContract,
  checklist(text: string) {
    const { value, problems } = readCriteriaFile(text);
    return { value: value?.criteria, problems, leftOut: value?.leftOut };
  },
  skill: readSkill,
  role: readRole,
  sarif(text: string) {
    const { value, problems } = readSarif(text);
    return {
      value: value && { tools: value.tools, results: value.results.length, finished: value.isFinished },
      problems,
    };
  },
  report(text: string) {
    const { cases, problem, line } = readReport(text);
    return problem === undefined ? { value: countOutcomes(cases), problems: [] } : unreadable(problem, line);
  },
  unknown: () => unreadable("not a config, spec, plan, contract, role, skill or report, by its name or its content"),
} satisfies { [kind: string]: (text: string) => Reading<unknown> };

type Kind = keyof typeof READERS;

const OUR_FIELDS = /^[-*+] +(?:Issue: *`?#?\d+`?\s*$|Proves:)|^tier:/im;

const KIND_BY_CONTENT: readonly [Kind, RegExp][] = [
  ["skill", /^\s*---/],
  ["plan", /^#+ *Tasks\b/im],
  ["spec", /^[-*+] +Issue:/im],
];

export async function validate(files: readonly string[], options: { json?: boolean }): Promise<ExitCode> {
  let exitCode: ExitCode = EXIT.fine;
  for (const file of files) {
    const { kind, value, problems, leftOut, isMissing } = await read(file);
    const ok = problems.length === 0;
    if (!ok && exitCode !== EXIT.couldNotRun) exitCode = isMissing ? EXIT.couldNotRun : EXIT.negative;
    if (options.json) console.log(JSON.stringify({ file, kind, ok, problems, value: value ?? null, leftOut }));
    else if (ok) console.log(`${file}: a valid ${kind}${shownAs(kind, value)}`);
    else for (const problem of problems) console.log(describeProblem(file, problem));
    if (!options.json) for (const text of describeLeftOutOf(file, leftOut ?? [])) console.log(`Left out: ${text}`);
  }
  return exitCode;
}

async function read(
  file: string,
): Promise<Reading<unknown> & { kind: Kind; leftOut?: readonly LeftOut[]; isMissing?: boolean }> {
  try {
    const text = await readText(file, /\.(?:md|ya?ml)$/i.test(file) ? MAX_FILE_BYTES : MAX_REPORT_BYTES);
    const kind = kindOf(file, text);
    return { kind, ...READERS[kind](text) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { kind: "unknown", isMissing: true, ...unreadable(messageOf(error).replace(`${file}: `, "")) };
  }
}

function kindOf(file: string, text: string): Kind {
  const extension = extname(file).toLowerCase();
  if (extension === ".yml" || extension === ".yaml") return "config";
  if (extension === ".sarif" || (/^\s*\{/.test(text) && /"runs"\s*:/.test(text))) return "sarif";
  if (extension !== ".md") {
    const looksLikeReport =
      /^\s*[<{]/.test(text) || /^(?:TAP version|1\.\.\d|(?:not )?ok\b|running \d+ test)/m.test(text);
    return [".xml", ".tap"].includes(extension) || looksLikeReport ? "report" : "unknown";
  }
  if (/agent/i.test(basename(file)) || /^\s*---[\s\S]*^role:/m.test(text)) return "role";
  const marked = markedKind(text);
  // Other tools' specs, and issues, may have our files' names, front matter or a list of tasks.
  const isOurs = marked !== undefined || OUR_FIELDS.test(text) || /skill/i.test(basename(file));
  if (!isOurs && readCriteriaFile(text).value) return "checklist";
  const hint = marked ?? basename(file).toLowerCase();
  const named = (["skill", "contract", "plan", "spec"] as const).find((kind) => hint.includes(kind));
  return named ?? KIND_BY_CONTENT.find(([, sign]) => sign.test(text))?.[0] ?? "checklist";
}

function reviewed<T>({ value, problems }: Reading<T>, defectsOf: (value: T) => Problem[]): Reading<T> {
  return { value, problems: value === undefined ? problems : defectsOf(value) };
}

function shownAs(kind: Kind, value: unknown): string {
  if (kind !== "report") return `, read as:\n${stringify(value).replace(/^(?=.)/gm, "  ")}`;
  const counts = Object.entries(value ?? {}).map(([outcome, count]) => `${count} ${outcome}`);
  return ` (${counts.join(", ")})`;
}
