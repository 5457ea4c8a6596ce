import { posix } from "node:path";
import { tagsIn } from "../core/tags.ts";
import { languageOf } from "../ecosystems/languages.ts";
import { nameOf } from "../evidence/evidence.ts";
import type { TestCase } from "../evidence/test-case.ts";
import { buildsFor, isSuiteResult, type Result } from "./after-run.ts";
import { testsToRunBefore } from "./before-run.ts";
import { editedAs } from "./focus.ts";
import { gitPaths } from "./git.ts";
import { endsAlike } from "./identity.ts";
import { isInstalled } from "./local-repo.ts";
import { MAX_BY_NAME } from "./repeat.ts";
import { withRewind } from "./rewind.ts";
import { inRun, quietly } from "./run-step.ts";
import { costOf, isSuite, limitFor, runTests, type SuiteResult, type SuiteStep, selectionOf } from "./run-tests.ts";
import type { Snapshot } from "./snapshot.ts";
import type { Trial } from "./trial.ts";

/** Before, once more on the change, and without the functions that the tests are about. Each would build. */
const RUNS_AHEAD = 3;

/** For each suite, the tests that later runs may keep to, and how they fared so on the change. */
export type Rehearsals = ReadonlyMap<SuiteResult, Rehearsal>;

export type Rehearsal = {
  readonly tests: readonly TestCase[];
  readonly repeats: readonly TestCase[];
  /** The suite's own, or its runner without the tool that starts it. */
  readonly step: SuiteStep;
  readonly needsBuild: boolean;
};

/**
 * Tries on the change the cheapest way to run the tests that matter: by name, without what the build made, and without
 * a tool around the runner, which may refuse altered code for its style. A failure in a later run is then none of that
 * way's doing. This is also their repeat.
 */
export async function rehearse(
  trial: Trial,
  snapshot: Snapshot,
  results: readonly Result[],
  witnesses: ReadonlySet<TestCase>,
): Promise<Rehearsals> {
  const suites = results.filter(isSuiteResult);
  const isNarrow = trial.focus.changed.length > 0 && (await changesOnlyTests(trial, suites));
  const found = new Map<SuiteResult, Rehearsal>();
  for (const suite of suites.filter(({ step, run }) => step.suite.runner.canSelect && run.problem === undefined)) {
    const builds = buildsFor(results, [suite]);
    const named = isNarrow ? byName(trial, suite, witnesses) : undefined;
    const tests = named ?? testsToRunBefore(trial, suite, suites, witnesses);
    const direct = directStepFor(suite, trial);
    const saved = builds.reduce((sum, { run }) => sum + run.milliseconds, 0);
    const mayPay = direct !== undefined || costOf(suite, tests) <= RUNS_AHEAD * saved;
    if (!named && !(mayPay && trial.focus.changed.length > 0 && tests.length > 0)) continue;

    const narrowing = { selection: selectionOf(tests, suite.run.cases), limitMs: limitFor(suite, tests) };
    const attempt = async (step: SuiteStep, needsBuild: boolean): Promise<Rehearsal | undefined> => {
      const { cases } = await inRun(quietly(trial), (open) => runTests(open, step, narrowing));
      return endsAlike(tests, cases) ? { tests, repeats: cases, step, needsBuild } : undefined;
    };
    const written = builds.flatMap((build) => build.written);
    const unbuilt = (step: SuiteStep) => withoutOutput(snapshot, written, () => attempt(step, false));
    // A build that wrote nothing that can be seen may have its output in a cache.
    const isSeen = written.length > 0;
    const rehearsal =
      (direct && (isSeen || builds.length === 0) && (await unbuilt(direct))) ||
      (isSeen && (await unbuilt(suite.step))) ||
      (named && (await attempt(suite.step, true)));
    if (rehearsal) found.set(suite, rehearsal);
  }
  return found;
}

function directStepFor({ step }: SuiteResult, { steps }: Trial): SuiteStep | undefined {
  const isIts = ({ suite, command }: SuiteStep) =>
    suite.standing === "fallback" && command.folder === step.command.folder;
  return step.suite.standing === "guess" ? steps.filter(isSuite).find(isIts) : undefined;
}

/** A build leaves alone what is up to date, so all that git ignores goes too. */
function withoutOutput<T>(snapshot: Snapshot, written: readonly string[], work: () => Promise<T>): Promise<T> {
  const { root, present } = snapshot;
  return withRewind(snapshot, async ({ setAside }) => {
    const ignored = (await gitPaths(root, "ls-files", "--others", "--ignored", "--exclude-standard", "--directory"))
      .map((path) => path.replace(/\/$/, ""))
      .filter((path) => !isInstalled(root, path));
    await setAside([...new Set([...written, ...ignored])].filter((path) => present.has(path)));
    return work();
  });
}

/** Whether all that changes among the tests is some tests that have run, and new data that these name. */
async function changesOnlyTests(trial: Trial, suites: readonly SuiteResult[]): Promise<boolean> {
  const { edited, changed, changesSetUp } = trial.focus;
  const reported = new Set(suites.flatMap(({ run }) => run.cases.map((test) => editedAs(test, trial.focus))));
  const all = edited.flatMap(({ tests }) => tests);
  const haveRun = all.every((test) => reported.has(test) || (test.isGroup && test.isInline && !test.isExample));
  const atBase = new Set(await trial.before.paths());
  const isTheirData = (path: string) =>
    !languageOf(path) && !atBase.has(path) && all.some(({ text }) => text.includes(posix.basename(path)));
  const isKnown = ({ path }: { readonly path: string }) => edited.some((one) => one.path === path) || isTheirData(path);
  return !changesSetUp && haveRun && changed.every(isKnown);
}

/** A suite's new, edited and tagged tests, if they are few and pass. */
function byName(trial: Trial, { run }: SuiteResult, witnesses: ReadonlySet<TestCase>): TestCase[] | undefined {
  const isEdited = (test: TestCase) => editedAs(test, trial.focus) !== undefined;
  const tests = run.cases.filter((test) => isEdited(test) || witnesses.has(test) || tagsIn(nameOf(test)).length > 0);
  const ids = new Set(tests.map(({ id, titles }) => id ?? titles.at(-1)));
  const isFit = tests.some(isEdited) && ids.size <= MAX_BY_NAME && tests.every(({ outcome }) => outcome === "passed");
  return isFit ? tests : undefined;
}
