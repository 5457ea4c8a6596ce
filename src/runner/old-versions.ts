import type { DeclaredTest, TestFile } from "../ecosystems/ecosystem.ts";
import { isReportedAs, withItsTests } from "../ecosystems/languages.ts";
import { editsToTests, ownLinesOf, type TestEdit } from "../ecosystems/test-edits.ts";
import { changesSettingsIn, isRunnerSetting } from "../ecosystems/test-files.ts";
import type { TestCase } from "../evidence/test-case.ts";
import { gainsASkip, hasOtherSetUp, setUpOf } from "./set-up.ts";
import type { Trial } from "./trial.ts";

/** What a change does to the tests that the base had. */
export type OldVersions = {
  /** The base's versions of the test files that have changed, and what became of each of their tests. */
  readonly files: readonly TestFile[];
  readonly edits: readonly TestEdit[];
  /** The changed files that belong to the tests, and those of the product that hold some. */
  readonly material: readonly string[];
  readonly inline: readonly string[];
  /** The old tests that are edited, moved or gone. */
  readonly altered: readonly TestEdit["was"][];
  /** Their files, and those in which one has fallen silent or something around them has changed. */
  readonly disturbed: readonly TestFile[];
  readonly changesSetUp: boolean;
  /** Whether something has changed that may bear on any test. */
  readonly isBroad: boolean;
};

/** `cases` are those of the after run. */
export async function oldVersionsOf(trial: Trial, cases: readonly TestCase[]): Promise<OldVersions> {
  const reported = new Set(cases.map(({ file }) => file));
  const { files, current, inline, material } = await versionsOf(trial, reported);
  const edits = editsToTests(files, current);
  const [oldAt, nowAt] = [byPath(files), byPath(current)];
  const isAltered = ({ was, now }: TestEdit) =>
    now?.path !== was.path || ownLinesOf(was, oldAt.get(was.path)) !== ownLinesOf(now, nowAt.get(was.path));
  const altered = edits.filter(isAltered).map(({ was }) => was);

  const withNewSetUp = new Set<TestFile>();
  for (const old of files) {
    const now = nowAt.get(old.path);
    if (!now || (!inline.includes(old.path) && (await hasOtherSetUp(old, now)))) withNewSetUp.add(old);
  }
  const isDisturbed = (old: TestFile) => {
    const now = nowAt.get(old.path);
    if (!now || withNewSetUp.has(old) || altered.some(({ path }) => path === old.path)) return true;
    // Most runners never collect the examples in a test file's docstrings, and only its set-up could change that.
    const tests = old.tests.filter(({ checks }) => checks || inline.includes(old.path));
    return isSilenced(
      { ...old, tests },
      now,
      cases.filter(({ file }) => file === old.path),
    );
  };
  // New data bears on no old test. New code may: a conftest.py, a mock, a test marked `only`.
  const isHelper = (path: string) => {
    const [old, now] = [oldAt.get(path), nowAt.get(path)];
    if (reported.has(path) || old?.tests.length || now?.tests.length) return false;
    return old !== undefined || (now !== undefined && setUpOf(now).length > 0);
  };
  const isFocused = trial.focus.edited.some(({ tests }) => tests.some(({ text }) => /^(?:\w+\.only|fit)\b/.test(text)));
  return {
    files,
    edits,
    material,
    inline,
    altered,
    disturbed: files.filter(isDisturbed),
    changesSetUp: withNewSetUp.size > 0,
    isBroad: isFocused || material.some(isHelper),
  };
}

function byPath(files: readonly TestFile[]): Map<string, TestFile> {
  return new Map(files.map((file) => [file.path, file]));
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

/** A manifest that also moves a version or a module's place must stay the change's, or its code would not run. */
function mayGoBack(was: string | undefined, now: string | undefined): boolean {
  const needsOf = (text: string) =>
    text.match(/\d+\.\d+[\w.-]*|"(?:type|main|exports|imports)":[^}\n]*|"[.#][^"]*":.*/g)?.join();
  return was !== undefined && now !== undefined && needsOf(was) === needsOf(now);
}

async function versionsOf(
  { changes, before, after, isTestFile, isProduct }: Trial,
  reported: ReadonlySet<string | undefined>,
) {
  const [files, current, inline, material] = [[] as TestFile[], [] as TestFile[], [] as string[], [] as string[]];
  for (const { path, isRemoved } of changes) {
    const [was, now] = [await before.read(path), isRemoved ? undefined : await after.read(path)];
    const isSetting = isRunnerSetting(path) || ((await changesSettingsIn(path, before, after)) && mayGoBack(was, now));
    const isMaterial = isTestFile(path) || isSetting || (reported.has(path) && !isProduct(path));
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
