import type { TestCase } from "../evidence/test-case.ts";
import type { BeforeRun } from "./before-run.ts";
import { finderIn, missingFrom, outcomeOf, outcomeOfBodies } from "./identity.ts";
import { limitFor, runTests, type SuiteResult, selectionOf, withTheirFiles } from "./run-tests.ts";
import type { Trial } from "./trial.ts";

export const MAX_BY_NAME = 40;
/** A run that cannot be narrowed is repeated only when it is this short. */
const QUICK_MS = 1_000;

/** The tests that might be taken for proof, as the after run has them. None, if repeating them would take too long. */
export function worthRepeating({ step, run }: SuiteResult, before: BeforeRun): TestCase[] {
  if (!step.suite.runner.canSelect && run.milliseconds > QUICK_MS) return [];
  const find = finderIn(before.cases);
  return run.cases.filter(
    (test) =>
      test.outcome === "passed" &&
      !before.unloaded.includes(test.file ?? "") &&
      outcomeOfBodies(find(test) ?? []) === "failed",
  );
}

/**
 * Runs some tests again, to tell a flaky one. If by themselves they give nothing, they are run with their whole files.
 * So they are if they fail and `mayNeedOthers`, which holds only where the before run had the others too.
 */
export async function repeat(
  trial: Trial,
  after: SuiteResult,
  tests: readonly TestCase[],
  { mayNeedOthers = false } = {},
) {
  if (tests.length === 0) return [];
  const all = after.run.cases;
  const run = async (some: readonly TestCase[], isWholeFiles: boolean) => {
    const selection = { ...selectionOf(some, all), ...(!isWholeFiles && { isWholeFiles }) };
    return (await runTests(trial, after.step, { selection, limitMs: limitFor(after, some) })).cases;
  };
  const whole = withTheirFiles(tests, all);
  if (tests.length > MAX_BY_NAME) return run(whole, true);
  const cases = await run(tests, false);
  const find = finderIn(cases);
  const isOff = (test: TestCase) => outcomeOf(find(test) ?? []) !== "passed";
  const mayDepend = missingFrom(cases, tests).length === tests.length || (mayNeedOthers && tests.some(isOff));
  return mayDepend && whole.length > tests.length ? run(whole, true) : cases;
}
