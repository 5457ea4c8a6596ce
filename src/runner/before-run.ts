import { posix } from "node:path";
import { tagsIn } from "../core/tags.ts";
import { isWithin } from "../ecosystems/folders.ts";
import { nameOf } from "../evidence/evidence.ts";
import type { TestCase } from "../evidence/test-case.ts";
import { editedAs, isNewTest } from "./focus.ts";
import { missingFrom } from "./identity.ts";
import { isCutShort, runEmpty, runMissing } from "./missing-tests.ts";
import { limitFor, runTests, type SuiteResult, type SuiteRun, selectionOf, withTheirFiles } from "./run-tests.ts";
import type { Trial } from "./trial.ts";

const MAX_ROUNDS = 6;

export type BeforeRun = {
  readonly cases: readonly TestCase[];
  /** Those among them that crashed their runner or never ended. */
  readonly died: readonly TestCase[];
  /** Whether some were run apart from the others in their files, after a crash or a hang. */
  readonly wasSplit?: boolean;
  /** Test files that could not load. In `cases`, the base's version of each stands for it. */
  readonly unloaded: readonly string[];
  /** The tests that gave no result, and the run that should have had them. */
  readonly lost?: { readonly tests: readonly TestCase[]; readonly run: SuiteRun };
};

/** Takes test files back to the base's version, once for all suites. */
export type Unloading = { readonly files: readonly string[]; add(paths: readonly string[]): Promise<void> };

/**
 * The tests of a suite that can tell something without the change: those in its files, and the tagged ones. A changed
 * helper or data file may bear on any test, and so may a change that touches no test at all.
 */
export function testsToRunBefore(
  trial: Trial,
  { step, run }: SuiteResult,
  all: readonly SuiteResult[],
  witnesses: ReadonlySet<TestCase>,
): readonly TestCase[] {
  const reported = new Set(all.flatMap((result) => result.run.cases.map(({ file }) => file)));
  const touched = new Set(trial.changes.map(({ path }) => path));
  const { changed, inline } = trial.focus;
  const bearsOnIt = (path: string) =>
    isWithin(step.command.folder, path) || !all.some((other) => isWithin(other.step.command.folder, path));
  const isBroad = changed.some(({ path }) => !reported.has(path) && bearsOnIt(path));
  const holdsTests = (path: string) => touched.has(path) && (inline.has(path) || !trial.isProduct(path));
  const touchesTests = changed.length > 0 || [...reported].some((path) => path !== undefined && holdsTests(path));
  if (isBroad || !touchesTests) return run.cases;
  const isInTheirFiles = (test: TestCase) =>
    holdsTests(test.file ?? "") && (!test.standsAlone || editedAs(test, trial.focus) !== undefined);
  const own = run.cases.filter(
    (test) => isInTheirFiles(test) || tagsIn(nameOf(test)).length > 0 || witnesses.has(test),
  );
  return own.length > 0 && !step.suite.runner.canSelect ? run.cases : withTheirFiles(own, run.cases);
}

/** Runs the change's tests on the base's code. Test files that cannot load there are taken out, so that they hide no other. */
export async function runBefore(
  trial: Trial,
  after: SuiteResult,
  wanted: readonly TestCase[],
  unloading: Unloading,
): Promise<BeforeRun> {
  const atBase = new Set(await trial.before.paths());
  const isLoaded = ({ file }: TestCase) => !unloading.files.includes(file ?? "");
  const isOld = (test: TestCase) => atBase.has(test.file ?? "") && !isNewTest(test, trial.focus);
  const result = (rest: Omit<BeforeRun, "unloaded" | "died"> & Partial<BeforeRun>) => ({
    died: [],
    unloaded: unloading.files,
    ...rest,
  });
  let isNarrowed = wanted !== after.run.cases;
  let cases: readonly TestCase[] = [];

  for (let round = 1; ; round++) {
    const tests = wanted.filter((test) => isLoaded(test) || isOld(test));
    const isInVain = round > 1 && missingFrom(cases, tests).every((test) => !isLoaded(test)) && tests.every(isLoaded);
    if (tests.length === 0 || isInVain) return result({ cases });
    const selection = isNarrowed ? selectionOf(tests, after.run.cases) : undefined;
    const run = await runTests(trial, after.step, {
      selection,
      limitMs: limitFor(after, isNarrowed ? tests : undefined),
    });
    cases = run.cases;
    const missing = missingFrom(cases, tests.filter(isLoaded));
    const isEmpty = cases.every(({ outcome }) => outcome === "skipped");
    if (missing.length === 0 || !(isCutShort(run, after) || isEmpty)) return result({ cases });

    const { broken, emptyRun } = await diagnose(trial, after, run, missing, unloading.files);
    if (emptyRun && isCutShort(run, after)) {
      const found = await runMissing(trial, after, missing, emptyRun);
      const all = [...cases, ...found.cases, ...found.died];
      const lost = missingFrom(all, missing);
      return result({
        cases: all,
        died: found.died,
        wasSplit: true,
        lost: lost.length > 0 ? { tests: lost, run } : undefined,
      });
    }
    const others = trial.focus.changed.map(({ path }) => path).filter((path) => !unloading.files.includes(path));
    const isHopeless = run.isTimedOut || !isCutShort(run, after) || others.length === 0;
    if (round === MAX_ROUNDS || (broken.length === 0 && !isNarrowed && isHopeless))
      return result({ cases, lost: { tests: missing, run } });
    // With no file to blame, the fault may be in how we narrowed the run, and failing that in any of them.
    if (broken.length === 0 && isNarrowed) isNarrowed = false;
    else
      await unloading.add(broken.length > 0 && !broken.some((path) => isHelper(path, after, trial)) ? broken : others);
  }
}

/** Either the changed test files that cannot load or, if all can, a run that loaded them and ran no test. */
async function diagnose(
  trial: Trial,
  after: SuiteResult,
  run: SuiteRun,
  missing: readonly TestCase[],
  unloaded: readonly string[],
) {
  const { runner } = after.step.suite;
  const changed = trial.focus.changed.map(({ path }) => path).filter((path) => !unloaded.includes(path));
  const local = (path: string) => posix.relative(after.step.command.folder, path);
  const named = (runner.compileErrorsIn?.(run.all) ?? []).map((path) => `/${posix.normalize(path)}`);
  const uncompiled = changed.filter((path) => named.some((name) => name.endsWith(`/${local(path)}`)));
  if (uncompiled.length > 0) return { broken: uncompiled };

  const empty = runner.canSelect ? await runEmpty(trial, after, missing) : run;
  if (runner.canSelect && !isCutShort(empty, after)) return { broken: [], emptyRun: empty };
  const failed = changed.filter((path) => empty.cases.some(({ file, isWholeFile }) => isWholeFile && file === path));
  const said = [empty.all, ...empty.cases.map(({ error }) => error)].join("\n");
  return {
    broken: failed.length > 0 || empty.isTimedOut ? failed : changed.filter((path) => said.includes(local(path))),
  };
}

/** With the base's version of a helper, any test might fail for the helper's sake. */
function isHelper(path: string, after: SuiteResult, { focus }: Trial): boolean {
  return !focus.inline.has(path) && !after.run.cases.some(({ file }) => file === path);
}
