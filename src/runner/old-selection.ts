import { isReportedAs } from "../ecosystems/languages.ts";
import type { Selection } from "../ecosystems/runner.ts";
import type { TestEdit } from "../ecosystems/test-edits.ts";
import type { TestCase } from "../evidence/test-case.ts";
import type { OldVersions } from "./old-versions.ts";
import { limitFor, runTests, type SuiteResult, type SuiteRun, selectionOf, withTheirFiles } from "./run-tests.ts";
import type { Trial } from "./trial.ts";

/**
 * The files concerned, if the after run shows whose they are, and those that inherit their tests. Where a runner loads
 * all files together, the set-up in one may bear on any.
 */
export function selectionFor(
  { step, run }: SuiteResult,
  { altered, disturbed, changesSetUp, isBroad }: OldVersions,
  everywhere: readonly TestCase[],
): Selection | undefined {
  const { canSelect, picksFiles, picksPrograms } = step.suite.runner;
  const paths = new Set(disturbed.map(({ path }) => path));
  const arePlaced = [...paths].every((path) => everywhere.some(({ file }) => file === path));
  if (isBroad || !arePlaced || !canSelect || (changesSetUp && !picksFiles && !picksPrograms)) return undefined;
  const isConcerned = ({ file, titles, standsAlone }: TestCase) =>
    (paths.has(file ?? "") && (!standsAlone || altered.some(({ isExample }) => isExample))) ||
    altered.some((was) => !was.isGroup && isReportedAs(was, titles.slice(-1)));
  const own = withTheirFiles(run.cases.filter(isConcerned), run.cases);
  const isLeft = (was: TestEdit["was"]) =>
    everywhere.some((one) => one.file === was.path && isReportedAs(was, one.titles));
  // What has gone may have been this suite's only test in that file.
  if (own.length === 0 && !picksFiles && !altered.every(isLeft)) return undefined;
  const single = disturbed.flatMap(({ tests }) => tests.filter(({ isGroup }) => !isGroup));
  const declared = [...single, ...altered].map(({ name }) => name.at(-1) ?? "");
  return { ...selectionOf(own, run.cases), declared, isWholePrograms: changesSetUp };
}

/** A runner that selects by class or by target knows only those that are left, so the old test may have been in another. */
export async function runSelected(
  trial: Trial,
  after: SuiteResult,
  old: OldVersions,
  selection: Selection | undefined,
): Promise<SuiteRun> {
  const limitMs = limitFor(after, undefined);
  const run = await runTests(trial, after.step, { selection, limitMs });
  if (!selection || after.step.suite.runner.picksFiles || run.problem !== undefined) return run;
  const isWhole = old.altered.every((was) => run.cases.some(({ titles }) => isReportedAs(was, titles)));
  return isWhole ? run : runTests(trial, after.step, { limitMs });
}
