import { isWithin } from "../ecosystems/folders.ts";
import type { CheckRun, TestRun } from "../evidence/evidence.ts";
import { isSuiteResult, type Result } from "./after-run.ts";
import { hasFailed } from "./baseline.ts";
import { hasNewFindings } from "./findings.ts";
import type { OnTheBase } from "./on-the-base.ts";
import { isNotFound, remedyFor } from "./remedies.ts";
import { describeStep } from "./run-step.ts";
import type { SuiteResult, SuiteRun } from "./run-tests.ts";
import { fitToShow } from "./shell.ts";
import type { Trial } from "./trial.ts";

const MAX_ERRORS_SHOWN = 10;

/** How each step went, and whether the change is to blame. `testsOf` gives a suite's tests, paired with the base's. */
export function checkRunsOf(
  trial: Trial,
  results: readonly Result[],
  base: OnTheBase,
  testsOf: (suite: Result) => readonly TestRun[],
): CheckRun[] {
  const hasPassed = results.some((result) => isSuiteResult(result) && anyPassed(result.run));
  const checks = results.map((result): CheckRun => {
    const { step, run } = result;
    const check = { name: step.check, command: describeStep(step) };
    if (!hasFailed(result)) return { ...check, outcome: "passed", reason: "", output: "" };
    const failed = { ...check, outcome: "failed", reason: run.failure ?? "", output: run.output } as const;
    if (run.isTimedOut) return { ...failed, remedy: remedyFor.timeout(trial) };
    const atBase = base.baseline.get(result);
    if (!isSuiteResult(result)) {
      const isMissing = isNotFound(run) && (!atBase || isNotFound(atBase));
      return {
        ...failed,
        failsAtBase: failedAlike(trial, result, atBase) || undefined,
        remedy: isMissing ? remedyFor.noProgram(step) : undefined,
      };
    }
    const outcome = outcomeOfSuite(trial, result, atBase && "cases" in atBase ? atBase : undefined, testsOf(result));
    // Tests that cannot run in a package that the change leaves alone say nothing about it.
    return {
      ...failed,
      ...outcome,
      ...(outcome.remedy && hasPassed && !isTouched(trial, result) && { failsAtBase: true }),
    };
  });
  // Without a build, what the tests say is only an echo.
  const isUnbuilt = checks.some(
    ({ name, outcome, failsAtBase }) => name === "build" && outcome === "failed" && !failsAtBase,
  );
  return [
    ...checks.filter(({ name, outcome }) => !(isUnbuilt && name === "test" && outcome === "failed")),
    ...stoppedOnTheBase(base),
  ];
}

function anyPassed({ cases }: SuiteRun): boolean {
  return cases.some(({ outcome }) => outcome === "passed");
}

function failedAlike(
  { root, paths, changes }: Trial,
  { step, run }: Result,
  atBase: Result["run"] | undefined,
): boolean {
  if (atBase?.failure === undefined) return false;
  const changed = new Set(changes.map(({ path }) => path));
  const where = { root, folder: step.command.folder, paths: new Set([...paths, ...changed]) };
  return !hasNewFindings({ base: atBase.all, change: run.all }, changed, where);
}

function outcomeOfSuite(
  trial: Trial,
  result: SuiteResult,
  atBase: SuiteRun | undefined,
  tests: readonly TestRun[],
): Partial<CheckRun> {
  const { step, run } = result;
  const failing = run.cases.filter(({ outcome }) => outcome === "failed");
  const errors = failing.slice(0, MAX_ERRORS_SHOWN).map(({ titles, error = "" }) => `${titles.join(" › ")}\n${error}`);
  // Events and TAP are no reading matter, and the end of a long output may hold no failure at all.
  const isReadable =
    failing.length === 0 ||
    failing.some(({ titles }) => run.output.includes(titles.at(-1) ?? "") && !run.output.includes('"Action":'));
  const output = isReadable ? run.output : fitToShow(errors.join("\n\n"), trial.root);
  const reason = [run.failure, run.problem].filter(Boolean).join(", and ") || "ran, and its report shows a failure";

  const isOldBreak = (file: string | undefined) => tests.some((test) => test.file === file && test.failsAtBase);
  const changedFileIsBroken = failing.some(
    ({ file, isWholeFile }) => isWholeFile && isOldBreak(file) && trial.changes.some(({ path }) => path === file),
  );
  const ranAtBase =
    !!atBase && atBase.problem === undefined && (anyPassed(atBase) || !hasFailed({ step, run: atBase }));
  const nothingRan = !anyPassed(run) && failing.every(({ isWholeFile }) => isWholeFile);
  if (changedFileIsBroken || ((run.problem !== undefined || nothingRan) && !ranAtBase))
    return { reason, output, remedy: remedyFor.noReport(result) };

  const isOld =
    failing.length > 0
      ? tests.every(({ after, failsAtBase }) => after !== "failed" || failsAtBase)
      : atBase?.failure !== undefined && atBase.cases.every(({ outcome }) => outcome !== "failed");
  return { reason, output, failsAtBase: (isOld && run.problem === undefined) || undefined };
}

function isTouched({ changes }: Trial, { step: { pkg, command } }: Result): boolean {
  return changes.some(
    ({ path }) => isWithin(command.folder, path) && pkg.ecosystems.some(({ language }) => language.sources.test(path)),
  );
}

/** The runs without the change that gave nothing at all. */
function stoppedOnTheBase({ failedInstall, befores }: OnTheBase): CheckRun[] {
  const stopped = { name: "test", outcome: "failed" } as const;
  if (failedInstall) {
    const { line, exit } = failedInstall;
    return [
      {
        ...stopped,
        command: line,
        reason: `${exit.failure}, when it was to install the base's dependencies`,
        output: exit.output,
        remedy: remedyFor.install(),
      },
    ];
  }
  return [...befores].flatMap(([result, { lost, cases }]) => {
    if (!lost || cases.some(({ isWholeFile }) => !isWholeFile) || !isSuiteResult(result)) return [];
    const reason = `${lost.run.problem ?? "ran none of the tests"}, when it ran without the change`;
    return [
      {
        ...stopped,
        command: describeStep(result.step),
        reason,
        output: lost.run.output,
        remedy: remedyFor.noReport(result),
      },
    ];
  });
}
