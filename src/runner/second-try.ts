import type { TestCase } from "../evidence/test-case.ts";
import { isSuiteResult, prepareFor, type Result } from "./after-run.ts";
import { finderIn, outcomeOf } from "./identity.ts";
import { withRewind } from "./rewind.ts";
import { inRun, quietly } from "./run-step.ts";
import { runTests, type SuiteResult, type SuiteRun, selectionOf, withTheirFiles } from "./run-tests.ts";
import type { Snapshot } from "./snapshot.ts";
import type { Trial } from "./trial.ts";

const MAX_RETRIED = 10;

/**
 * Most suites have a test that fails now and then. One that passes when the whole suite runs again, from a clean
 * checkout, is flaky: it blocks nothing and proves nothing. Its file is tried first, which settles most failures sooner.
 */
export async function withSecondTries(trial: Trial, snapshot: Snapshot, results: readonly Result[]): Promise<Result[]> {
  const tried: Result[] = [];
  for (const result of results) {
    const isDoubtful = isSuiteResult(result) && mayBeFlaky(result);
    tried.push(isDoubtful ? await tryAgain(trial, snapshot, results, result) : result);
  }
  return tried;
}

function failingIn({ cases }: SuiteRun): TestCase[] {
  return cases.filter(({ outcome }) => outcome === "failed");
}

function mayBeFlaky({ step, run }: SuiteResult): boolean {
  const failing = failingIn(run);
  const isFew = failing.length > 0 && failing.length <= MAX_RETRIED;
  return (
    isFew && step.suite.runner.canSelect && run.problem === undefined && !failing.some(({ isWholeFile }) => isWholeFile)
  );
}

async function tryAgain(
  trial: Trial,
  snapshot: Snapshot,
  results: readonly Result[],
  first: SuiteResult,
): Promise<Result> {
  const { step, run } = first;
  const failing = failingIn(run);
  const afresh = (tests?: readonly TestCase[]) =>
    withRewind(snapshot, () =>
      inRun(quietly(trial), async (trial) => {
        await prepareFor(trial, results, [first]);
        return runTests(trial, step, { selection: tests && selectionOf(tests, run.cases) });
      }),
    );
  const mendedIn = ({ cases }: SuiteRun) => {
    const find = finderIn(cases);
    return failing.filter((test) => outcomeOf(find(test) ?? [test]) === "passed");
  };

  trial.onProgress("what failed, once more");
  if (mendedIn(await afresh(withTheirFiles(failing, run.cases))).length === 0) return first;
  const second = await afresh();
  const before = finderIn(failing);
  // A change that breaks another test on each run is no flaky test.
  const isWorse = second.problem !== undefined || failingIn(second).some((test) => !before(test));
  const mended = isWorse ? [] : mendedIn(second);
  const cases = run.cases.map(
    (test): TestCase => (mended.includes(test) ? { ...test, outcome: "passed", wasRetried: true } : test),
  );
  const isGreen = mended.length === failing.length && second.failure === undefined;
  return { step, run: { ...run, cases, failure: isGreen ? undefined : run.failure } };
}
