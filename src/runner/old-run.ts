import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { graftTests, isReportedAs } from "../ecosystems/languages.ts";
import type { Selection } from "../ecosystems/runner.ts";
import type { TestEdit } from "../ecosystems/test-edits.ts";
import type { TestCase } from "../evidence/test-case.ts";
import { isSuiteResult, prepareFor, type Result } from "./after-run.ts";
import { finderIn, outcomeOf } from "./identity.ts";
import { type OldVersions, oldVersionsOf } from "./old-versions.ts";
import type { Rehearsals } from "./rehearsal.ts";
import { withRewind } from "./rewind.ts";
import { inRun, quietly } from "./run-step.ts";
import { limitFor, runTests, type SuiteResult, type SuiteRun, selectionOf, withTheirFiles } from "./run-tests.ts";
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
        const attempt = () => runSelected(open, after, old, selection);
        all.push(await runSuite(after, attempt, build, rehearsals.get(after)?.needsBuild ?? true));
      }
      return all;
    });
  });
  return { files, edits, runs };
}

/**
 * The files concerned, if the after run shows whose they are, and those that inherit their tests. Where a runner loads
 * all files together, the set-up in one may bear on any.
 */
function selectionFor(
  { step, run }: SuiteResult,
  { altered, disturbed, changesSetUp, isBroad }: OldVersions,
  everywhere: readonly TestCase[],
): Selection | undefined {
  const { canSelect, picksFiles, picksPrograms } = step.suite.runner;
  const paths = new Set(disturbed.map(({ path }) => path));
  const arePlaced = [...paths].every((path) => everywhere.some(({ file }) => file === path));
  if (isBroad || !arePlaced || !canSelect || (changesSetUp && !picksFiles && !picksPrograms)) return undefined;
  const isConcerned = ({ file, titles }: TestCase) =>
    paths.has(file ?? "") || altered.some((was) => !was.isGroup && isReportedAs(was, titles.slice(-1)));
  const own = withTheirFiles(run.cases.filter(isConcerned), run.cases);
  const isLeft = (was: TestEdit["was"]) =>
    everywhere.some((one) => one.file === was.path && isReportedAs(was, one.titles));
  // What has gone may have been this suite's only test in that file.
  if (own.length === 0 && !picksFiles && !altered.every(isLeft)) return undefined;
  const single = disturbed.flatMap(({ tests }) => tests.filter(({ isGroup }) => !isGroup));
  const declared = [...single, ...altered].map(({ name }) => name[0] ?? "");
  return { ...selectionOf(own, run.cases), declared, isWholePrograms: changesSetUp };
}

/** A runner that selects by class or by target knows only those that are left, so the old test may have been in another. */
async function runSelected(trial: Trial, after: SuiteResult, old: OldVersions, selection: Selection | undefined) {
  const limitMs = limitFor(after, undefined);
  const run = await runTests(trial, after.step, { selection, limitMs });
  if (!selection || after.step.suite.runner.picksFiles || run.problem !== undefined) return run;
  const isWhole = old.altered.every((was) => run.cases.some(({ titles }) => isReportedAs(was, titles)));
  return isWhole ? run : runTests(trial, after.step, { limitMs });
}

/** Where the change's tests need no build, the old ones are first tried without. Any surprise is looked at again with it. */
async function runSuite(
  after: SuiteResult,
  attempt: () => Promise<SuiteRun>,
  build: () => Promise<unknown>,
  needsBuild: boolean,
): Promise<OldRun["runs"][number]> {
  const inAfter = finderIn(after.run.cases);
  const isAsAfter = (test: TestCase) => inAfter(test)?.some(({ outcome }) => outcome === test.outcome);
  const failingIn = ({ cases }: SuiteRun) =>
    cases.filter(
      (test) => test.outcome === "failed" && !test.isWholeFile && outcomeOf(inAfter(test) ?? []) !== "failed",
    );

  const unbuilt = needsBuild ? undefined : await attempt();
  const isCalm =
    unbuilt?.problem === undefined && unbuilt?.cases.every((one) => one.outcome === "passed" || isAsAfter(one));
  const run = unbuilt && isCalm ? unbuilt : await build().then(attempt);
  let failing = failingIn(run);
  // One that passed in the after run under the same name may simply be flaky.
  if (failing.some((test) => inAfter(test))) {
    const hasFailedTwice = unbuilt && failing.every(finderIn(failingIn(unbuilt)));
    if (!hasFailedTwice) failing = failing.filter(finderIn(failingIn(await attempt())));
  }
  const cases = run.cases.filter((test) => test.outcome !== "failed" || failing.includes(test));
  const failures = { ...run, cases, failure: undefined, problem: undefined, isTimedOut: false };
  return { after, run, failures: { step: after.step, run: failures } };
}
