import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Exit } from "../ecosystems/runner.ts";
import { hasPrepared, isSuiteResult, type Result } from "./after-run.ts";
import { finderIn, outcomeOf } from "./identity.ts";
import { runGate } from "./run-step.ts";
import { runTests, type SuiteResult, type SuiteRun, selectionOf, withTheirFiles } from "./run-tests.ts";
import type { Trial } from "./trial.ts";

export type Baseline = ReadonlyMap<Result, Exit | SuiteRun>;

export function hasFailed(result: Result): boolean {
  if (result.run.failure !== undefined) return true;
  return (
    isSuiteResult(result) &&
    (result.run.problem !== undefined || result.run.cases.some(({ outcome }) => outcome === "failed"))
  );
}

/** What ran past its limit is not tried again, since that would take as long. */
export function needsBaseline(result: Result): boolean {
  return hasFailed(result) && !result.run.isTimedOut;
}

/** Runs on the base what failed on the change, to see whether it was failing already. */
export async function runBaseline(given: Trial, results: readonly Result[]): Promise<Baseline> {
  // What the change expects to fail was an ordinary test on the base.
  const changed = given.focus.changed.map((file) => ({
    ...file,
    tests: file.tests.map((test) => ({ ...test, isInverted: false })),
  }));
  const trial = { ...given, focus: { ...given.focus, changed } };
  const baseline = new Map<Result, Exit | SuiteRun>();
  for (const result of results.slice(0, results.findLastIndex(needsBaseline) + 1)) {
    const { step } = result;
    if (!existsSync(join(trial.root, step.command.folder)) || !(needsBaseline(result) || hasPrepared(result))) continue;
    baseline.set(result, await (isSuiteResult(result) ? runFailing(trial, result) : runGate(trial, step)));
  }
  return baseline;
}

/** A test may fail only after others have run, so unless its own file shows the failure, the whole suite is asked. */
async function runFailing(trial: Trial, { step, run }: SuiteResult): Promise<SuiteRun> {
  const atBase = new Set(await trial.before.paths());
  const failing = run.cases.filter(({ outcome }) => outcome === "failed");
  const isOld = failing.every(({ file, isWholeFile }) => !isWholeFile && (file === undefined || atBase.has(file)));
  if (run.problem === undefined && failing.length > 0 && isOld && step.suite.runner.canSelect) {
    const narrowed = await runTests(trial, step, {
      selection: selectionOf(withTheirFiles(failing, run.cases), run.cases),
    });
    const find = finderIn(narrowed.cases);
    if (failing.every((test) => outcomeOf(find(test) ?? []) === "failed")) return narrowed;
  }
  return runTests(trial, step);
}
