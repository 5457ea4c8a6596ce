import type { File } from "../core/repo.ts";
import { THROWN } from "../ecosystems/ecosystem.ts";
import type { TestCase } from "../evidence/test-case.ts";
import type { Candidates } from "./candidates.ts";
import { endsAlike, finderIn, missingFrom, outcomeOfBodies } from "./identity.ts";
import type { Lab } from "./lab.ts";
import { isCutShort, runEmpty, runMissing } from "./missing-tests.ts";
import { MAX_BY_NAME } from "./repeat.ts";
import {
  isSuite,
  limitFor,
  runTests,
  type SuiteResult,
  type SuiteStep,
  selectionOf,
  withTheirFiles,
} from "./run-tests.ts";
import type { Trial } from "./trial.ts";

export type Outcomes = Map<TestCase, "passed" | "failed" | "unloaded">;

/** How those candidates for which `isWanted` holds fare with these files. */
export async function outcomesWith(
  lab: Lab,
  files: readonly File[],
  candidates: Candidates,
  isWanted: (test: TestCase) => boolean,
): Promise<Outcomes> {
  const outcomes: Outcomes = new Map();
  for (const [suite, { tests: all, together, needsBuild }] of candidates) {
    const tests = all.map(({ source }) => source).filter(isWanted);
    if (tests.length === 0) continue;
    const run = async (altered: readonly File[], step: SuiteStep) =>
      (await lab.with(altered, needsBuild ? [suite] : [], (trial) =>
        casesOf(trial, { ...suite, step }, tests, together),
      )) ?? [];
    let cases = await run(files, suite.step);
    // A tool of the project's own may check the code's style before it starts the runner.
    const direct = cases.length === 0 ? directStepFor(suite, lab.trial) : undefined;
    if (direct && endsAlike(tests, await run([], direct))) cases = await run(files, direct);
    const find = finderIn(cases);
    for (const test of tests) {
      const group = find(test);
      outcomes.set(test, !group ? "unloaded" : outcomeOfBodies(group) === "failed" ? "failed" : "passed");
    }
  }
  return outcomes;
}

function directStepFor({ step }: SuiteResult, { steps }: Trial): SuiteStep | undefined {
  const isIts = ({ suite, command }: SuiteStep) =>
    suite.standing === "fallback" && command.folder === step.command.folder;
  return step.suite.standing === "guess" ? steps.filter(isSuite).find(isIts) : undefined;
}

/** A test that kills its runner has failed. So has one whose file calls, as it loads, a function that was made to throw. */
async function casesOf(trial: Trial, suite: SuiteResult, tests: readonly TestCase[], selected: readonly TestCase[]) {
  const all = suite.run.cases;
  const some = selected.length > MAX_BY_NAME ? withTheirFiles(selected, all) : selected;
  const selection = some.length < all.length ? selectionOf(some, all) : undefined;
  const run = await runTests(trial, suite.step, { selection, limitMs: limitFor(suite, some) });
  const missing = missingFrom(run.cases, tests);
  if (missing.length === 0 || !isCutShort(run, suite)) return run.cases;
  if (suite.step.suite.runner.compileErrorsIn?.(run.all).length) return run.cases;

  const empty = suite.step.suite.runner.canSelect ? await runEmpty(trial, suite, missing) : run;
  if (!isCutShort(empty, suite)) {
    const { cases, died } = await runMissing(trial, suite, missing, empty);
    return [...run.cases, ...cases, ...died];
  }
  const said = [empty.all, ...empty.cases.map(({ error }) => error)].join("\n");
  // A compiler that quotes the line has the words in quotes.
  const hasThrown = new RegExp(`(?<!")${THROWN}`).test(said);
  return [...run.cases, ...(hasThrown ? missing.map((test): TestCase => ({ ...test, outcome: "failed" })) : [])];
}
