import type { Exit } from "../ecosystems/runner.ts";
import { isLinter } from "../ecosystems/steps.ts";
import { describeStep, runGate } from "./run-step.ts";
import { isSuite, limitAfter, runTests, type SuiteResult } from "./run-tests.ts";
import { watchForWrites } from "./snapshot.ts";
import type { Trial, TrialStep } from "./trial.ts";

export type GateResult = {
  readonly step: TrialStep;
  readonly run: Exit;
  readonly written: readonly string[];
  /** It is the project's own test tool, which gave no report, so that the runner is started after it. */
  readonly isTestTool?: boolean;
};
export type Result = GateResult | SuiteResult;

export function isSuiteResult(result: Result): result is SuiteResult {
  return "cases" in result.run;
}

/** No failure stops the rest: one push can then mend it all, and a step may have been failing before the change. */
export async function runAfter(trial: Trial): Promise<Result[]> {
  const results: Result[] = [];
  const hasReported = (isMeant: (step: TrialStep) => boolean) =>
    results.some((result) => isSuiteResult(result) && isMeant(result.step));
  for (const step of trial.steps) {
    const standing = step.suite?.standing;
    if (standing === "fallback" && hasReported(({ command }) => command.folder === step.command.folder)) continue;
    trial.onProgress(describeStep(step));
    if (!isSuite(step)) {
      results.push(await build(trial, step));
      continue;
    }
    const written = standing === "guess" ? await watchForWrites(trial.root) : undefined;
    const run = await runTests(trial, step);
    const isLastHope =
      step === trial.steps.findLast(({ pkg, suite }) => pkg === step.pkg && suite) &&
      !hasReported(({ pkg }) => pkg === step.pkg);
    if (standing !== "guess" || run.cases.length > 0 || isLastHope) results.push({ step, run });
    else {
      const { cases: _, problem: __, ...exit } = run;
      results.push({
        step: { ...step, suite: undefined },
        run: exit,
        written: (await written?.()) ?? [],
        isTestTool: trial.steps[trial.steps.indexOf(step) + 1]?.suite?.standing === "fallback",
      });
    }
  }
  return results;
}

async function build(trial: Trial, step: TrialStep, limitMs?: number): Promise<GateResult> {
  const written = prepares(step) ? await watchForWrites(trial.root) : undefined;
  const run = await runGate(trial, step, limitMs);
  return { step, run, written: (await written?.()) ?? [] };
}

/** Whether later steps may need what this one makes or starts. */
export function prepares(step: TrialStep): boolean {
  return !step.suite && step.check !== "lint" && !isLinter(step.command);
}

/** The same for one that has run. A test tool prepares only if it has built something. */
export function hasPrepared(result: Result): result is GateResult {
  return !isSuiteResult(result) && prepares(result.step) && (!result.isTestTool || result.written.length > 0);
}

/** The steps that prepare for the last of `needed`. */
export function buildsFor(results: readonly Result[], needed: readonly Result[]): GateResult[] {
  return results.slice(0, results.findLastIndex((one) => needed.includes(one)) + 1).filter(hasPrepared);
}

/**
 * Runs those steps again. Resolves to whether the tests then have what they need,
 * which is so even if a step fails, provided that it only checks the code or writes its files all the same.
 */
export async function prepareFor(
  trial: Trial,
  results: readonly Result[],
  needed: readonly Result[],
): Promise<boolean> {
  let isBuilt = true;
  for (const result of buildsFor(results, needed)) {
    const again = await build(trial, result.step, result.isTestTool ? limitAfter(result.run.milliseconds) : undefined);
    const isNewlyBroken = again.run.failure !== undefined && result.run.failure === undefined;
    if (isNewlyBroken && result.written.length > 0 && again.written.length === 0) isBuilt = false;
  }
  return isBuilt;
}
