import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { DeclaredTest, TestFile } from "../ecosystems/ecosystem.ts";
import { graftTests, isReportedAs, withItsTests } from "../ecosystems/languages.ts";
import { editsToTests, type TestEdit } from "../ecosystems/test-edits.ts";
import { isRunnerSetting } from "../ecosystems/test-files.ts";
import type { TestCase } from "../evidence/test-case.ts";
import { isSuiteResult, prepareFor, type Result } from "./after-run.ts";
import { gainsASkip, hasOtherSetUp, setUpOf } from "./focus.ts";
import { finderIn, outcomeOf } from "./identity.ts";
import { withRewind } from "./rewind.ts";
import { inRun, quietly } from "./run-step.ts";
import { limitFor, runTests, type SuiteResult, type SuiteRun, selectionOf } from "./run-tests.ts";
import type { Snapshot } from "./snapshot.ts";
import type { Trial } from "./trial.ts";

export type OldRun = {
  /** The base's versions of the test files that have changed, and what became of each of their tests. */
  readonly files: readonly TestFile[];
  readonly edits: readonly TestEdit[];
  /** `failures` has those that fail here and not in the after run, for the baseline to try. */
  readonly runs: readonly { readonly after: SuiteResult; readonly run: SuiteRun; readonly failures: SuiteResult }[];
};

/** Runs the base's tests, helpers and runner settings on the change's code, unless the change has only added tests. */
export async function runOldTests(trial: Trial, snapshot: Snapshot, results: readonly Result[]): Promise<OldRun> {
  const suites = results.filter(isSuiteResult).filter(({ run }) => run.problem === undefined);
  const reported = new Set(suites.flatMap(({ run }) => run.cases.map(({ file }) => file)));
  const { files, current, inline, material } = await versionsOf(trial, reported);
  const edits = editsToTests(files, current);
  const holdsTests = (path: string) =>
    reported.has(path) || [...files, ...current].some((file) => file.path === path && file.tests.length > 0);
  const isDisturbed = (old: TestFile) => {
    const now = current.find(({ path }) => path === old.path);
    const isEdited = edits.some(
      ({ was, now: successor }) =>
        was.path === old.path && (successor?.path !== old.path || ownLinesOf(was, old) !== ownLinesOf(successor, now)),
    );
    if (isEdited || !now) return true;
    const ran = suites.flatMap(({ run }) => run.cases.filter(({ file }) => file === old.path));
    if (inline.includes(old.path)) return isSilenced(old, now, ran);
    // Most runners never collect the examples in a test file's docstrings, and only its set-up could change that.
    return isSilenced({ ...old, tests: old.tests.filter(({ checks }) => checks) }, now, ran) || hasOtherSetUp(old, now);
  };
  const disturbed = files.filter(isDisturbed).map(({ path }) => path);
  // New data bears on no old test. New code may: a conftest.py, a mock, a test marked `only`.
  const isBroad =
    material.some(
      (path) =>
        !holdsTests(path) &&
        (files.some((file) => file.path === path) ||
          current.some((file) => file.path === path && setUpOf(file).length > 0)),
    ) || trial.focus.edited.some(({ tests }) => tests.some(({ text }) => /^(?:\w+\.only|fit)\b/.test(text)));
  if (suites.length === 0 || (disturbed.length === 0 && !isBroad)) return { files, edits, runs: [] };

  trial.onProgress("the old tests on the change");
  const withOldTests = { ...trial, focus: { ...trial.focus, changed: files } };
  const runs = await withRewind(snapshot, async (rewind) => {
    await rewind.restore(trial.beforeCommit, material);
    for (const { path, text } of files.filter((file) => inline.includes(file.path)))
      await writeFile(
        join(trial.root, path),
        await graftTests(path, { code: (await trial.after.read(path)) ?? "", tests: text }),
      );
    return inRun(quietly(withOldTests), async (open) => {
      await prepareFor(open, results, suites);
      const all = [];
      for (const after of suites) all.push(...(await runSuite(open, after, isBroad ? undefined : disturbed, reported)));
      return all;
    });
  });
  return { files, edits, runs };
}

/** Whether an old test that is still there has a new namesake, which may shadow it, or has not run. */
function isSilenced(old: TestFile, now: TestFile, ran: readonly TestCase[]): boolean {
  const namesakes = ({ tests }: TestFile, { within, name }: DeclaredTest) =>
    tests.filter((test) => `${test.within} ${test.name}` === `${within} ${name}`).length;
  const hasRun = (test: DeclaredTest) => ran.some((one) => one.outcome !== "skipped" && isReportedAs(test, one.titles));
  return old.tests.some(
    (test) =>
      namesakes(now, test) > namesakes(old, test) ||
      (!test.isGroup && !test.checks?.skips && !hasRun(test) && (ran.length > 0 || gainsASkip(old, now))),
  );
}

/** A module of tests is unchanged if it has only gained tests. */
function ownLinesOf({ text, isGroup }: DeclaredTest, file: TestFile | undefined): string {
  const linesOf = (some: string) => some.split("\n").map((line) => line.trim());
  const inner = new Set(file?.tests.filter((test) => isGroup && !test.isGroup).flatMap((test) => linesOf(test.text)));
  return linesOf(text)
    .filter((line) => line !== "" && !inner.has(line))
    .join("\n");
}

/** Narrowed to the files concerned, where the runner can pick whole files and the after run shows whose they are. */
async function runSuite(
  trial: Trial,
  after: SuiteResult,
  paths: readonly string[] | undefined,
  reported: ReadonlySet<string | undefined>,
) {
  const all = after.run.cases;
  const isNarrowed = after.step.suite.runner.picksFiles && paths?.every((path) => reported.has(path));
  const own = all.filter(({ file }) => paths?.includes(file ?? ""));
  if (isNarrowed && own.length === 0) return [];
  const narrowing = { selection: isNarrowed ? selectionOf(own, all) : undefined, limitMs: limitFor(after, undefined) };
  const inAfter = finderIn(all);
  const failingIn = ({ cases }: SuiteRun) =>
    cases.filter(
      (test) => test.outcome === "failed" && !test.isWholeFile && outcomeOf(inAfter(test) ?? []) !== "failed",
    );

  const run = await runTests(trial, after.step, narrowing);
  let failing = failingIn(run);
  // One that passed in the after run under the same name may simply be flaky.
  if (failing.some((test) => inAfter(test))) {
    const again = finderIn(failingIn(await runTests(trial, after.step, narrowing)));
    failing = failing.filter((test) => again(test));
  }
  const cases = run.cases.filter((test) => test.outcome !== "failed" || failing.includes(test));
  return [
    {
      after,
      run,
      failures: { step: after.step, run: { ...run, cases, failure: undefined, problem: undefined, isTimedOut: false } },
    },
  ];
}

async function versionsOf(
  { changes, before, after, isTestFile, isProduct }: Trial,
  reported: ReadonlySet<string | undefined>,
) {
  const [files, current, inline, material] = [[] as TestFile[], [] as TestFile[], [] as string[], [] as string[]];
  for (const { path, isRemoved } of changes) {
    const isMaterial = isTestFile(path) || isRunnerSetting(path) || (reported.has(path) && !isProduct(path));
    const [was, now] = [await before.read(path), isRemoved ? undefined : await after.read(path)];
    const [old, fresh] = await Promise.all(
      [was, now].map((text) => (text === undefined ? undefined : withItsTests({ path, text }))),
    );
    const own = (file: TestFile) =>
      isMaterial ? file : { ...file, tests: file.tests.filter(({ isInline }) => isInline) };
    if (isMaterial) material.push(path);
    else if (old && fresh && own(old).tests.length > 0) inline.push(path);
    if (old && (isMaterial || inline.includes(path))) files.push(own(old));
    if (fresh && (isMaterial || own(fresh).tests.length > 0)) current.push(own(fresh));
  }
  return { files, current, inline, material };
}
