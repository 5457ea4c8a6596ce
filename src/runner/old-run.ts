import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { graftTests, isReportedAs } from "../ecosystems/languages.ts";
import type { Selection } from "../ecosystems/runner.ts";
import type { TestCase } from "../evidence/test-case.ts";
import { isSuiteResult, prepareFor, type Result } from "./after-run.ts";
import { editedAs } from "./focus.ts";
import { finderIn, outcomeOf } from "./identity.ts";
import { runSelected, selectionFor } from "./old-selection.ts";
import { type OldVersions, oldVersionsOf } from "./old-versions.ts";
import type { Rehearsals } from "./rehearsal.ts";
import { withRewind } from "./rewind.ts";
import { inRun, quietly } from "./run-step.ts";
import type { SuiteResult, SuiteRun } from "./run-tests.ts";
import type { Snapshot } from "./snapshot.ts";
import type { Trial } from "./trial.ts";

export type OldRun = Pick<OldVersions, "files" | "edits"> & {
  /** `failures` has those that fail here and not in the after run, for the baseline to try. */
  readonly runs: readonly { readonly after: SuiteResult; readonly run: SuiteRun; readonly failures: SuiteResult }[];
};

/** Runs the base's tests, helpers and runner settings on the change's code, unless the change has only added tests. */
export async function runOldTests(
  trial: Trial,
  snapshot: Snapshot,
  results: readonly Result[],
  rehearsals: Rehearsals,
): Promise<OldRun> {
  const suites = results.filter(isSuiteResult).filter(({ run }) => run.problem === undefined);
  const cases = suites.flatMap(({ run }) => run.cases);
  const old = await oldVersionsOf(trial, cases);
  const { files, edits, disturbed, isBroad } = old;
  if (suites.length === 0 || (disturbed.length === 0 && !isBroad)) return { files, edits, runs: [] };

  trial.onProgress("the old tests on the change");
  const withOldTests = { ...trial, focus: { ...trial.focus, changed: files } };
  const runs = await withRewind(snapshot, async (rewind) => {
    await rewind.restore(trial.beforeCommit, old.material);
    for (const { path, text } of files.filter((file) => old.inline.includes(file.path)))
      await writeFile(
        join(trial.root, path),
        await graftTests(path, { code: (await trial.after.read(path)) ?? "", tests: text }),
      );
    return inRun(quietly(withOldTests), async (open) => {
      let built: Promise<boolean> | undefined;
      const build = () => (built ??= prepareFor(open, results, suites));
      const all = [];
      for (const after of suites) {
        const selection = selectionFor(after, old, cases);
        if (selection?.tests.length === 0) continue;
        const attempt = (step = after.step) => runSelected(open, { ...after, step }, old, selection);
        const rehearsal = rehearsals.get(after);
        // Which files make up the whole suite may be known only to the tool around the runner.
        const unbuilt = rehearsal?.needsBuild === false ? await attempt(selection && rehearsal.step) : undefined;
        if (unbuilt && isCalm(unbuilt, after, old, selection, trial)) {
          all.push({ after, run: unbuilt, failures: await failuresIn(unbuilt, after, undefined, attempt) });
          continue;
        }
        await build();
        const run = await attempt();
        all.push({ after, run, failures: await failuresIn(run, after, unbuilt, attempt) });
      }
      return all;
    });
  });
  return { files, edits, runs };
}

/**
 * Where the change's tests need no build and no tool around their runner, the old ones are first tried without. That
 * stands only if it holds no surprise: a test may be skipped, or not even declared, for want of either.
 */
function isCalm(
  { problem, cases }: SuiteRun,
  after: SuiteResult,
  { altered, disturbed, changesSetUp, isBroad }: OldVersions,
  selection: Selection | undefined,
  { focus }: Trial,
): boolean {
  const inAfter = finderIn(after.run.cases);
  const isUnchanged = (test: TestCase) => !changesSetUp && !isBroad && !editedAs(test, focus);
  const endsAsExpected = (test: TestCase) =>
    test.outcome === "passed" ||
    (!!inAfter(test)?.some(({ outcome }) => outcome === test.outcome) &&
      (test.outcome === "failed" || isUnchanged(test)));
  const declared = [...altered, ...disturbed.flatMap(({ tests }) => tests)].filter((one) => !one.isGroup && one.checks);
  const files = new Set(cases.map(({ file }) => file));
  const isOtherFile = ({ file }: TestCase) => !focus.changed.some(({ path }) => path === file);
  return (
    problem === undefined &&
    cases.every(endsAsExpected) &&
    declared.every((one) => cases.some(({ titles }) => isReportedAs(one, titles))) &&
    (selection?.tests ?? after.run.cases).every((test) => files.has(test.file) || !isOtherFile(test))
  );
}

/** A run with only those failures that the after run lacks, and that are not flaky. */
async function failuresIn(
  run: SuiteRun,
  after: SuiteResult,
  earlier: SuiteRun | undefined,
  again: () => Promise<SuiteRun>,
): Promise<SuiteResult> {
  const inAfter = finderIn(after.run.cases);
  const failingIn = ({ cases }: SuiteRun) =>
    cases.filter(
      (test) => test.outcome === "failed" && !test.isWholeFile && outcomeOf(inAfter(test) ?? []) !== "failed",
    );
  let failing = failingIn(run);
  // One that passed in the after run under the same name may simply be flaky.
  const hasFailedTwice = earlier && failing.every(finderIn(failingIn(earlier)));
  if (failing.some((test) => inAfter(test)) && !hasFailedTwice)
    failing = failing.filter(finderIn(failingIn(await again())));
  const cases = run.cases.filter((test) => test.outcome !== "failed" || failing.includes(test));
  return { step: after.step, run: { ...run, cases, failure: undefined, problem: undefined, isTimedOut: false } };
}
