import type { Change } from "../core/change.ts";
import type { Repo } from "../core/repo.ts";
import type { DeclaredTest, TestFile } from "../ecosystems/ecosystem.ts";
import { declarationOf, languageOf, withItsTests } from "../ecosystems/languages.ts";
import { editsToTests, ownLinesOf } from "../ecosystems/test-edits.ts";
import type { TestCase } from "../evidence/test-case.ts";
import { hasOtherSetUp, setUpOf } from "./set-up.ts";

/** What a change does to the tests. */
export type Focus = {
  /** Its test files, helpers and data, and the product's files whose inline tests it changes, with their new text. */
  readonly changed: readonly TestFile[];
  /** Those of the product. */
  readonly inline: ReadonlySet<string>;
  /** The same files, with only the tests that are new or differ. */
  readonly edited: readonly TestFile[];
  /** The texts of those that take no old one's place. */
  readonly newTests: ReadonlySet<string>;
  /** The lines that it adds to test files outside any test: hooks, helpers and tables. */
  readonly addedSetUp: string;
  /** Whether it changes anything around old tests that could bear on them. */
  readonly changesSetUp: boolean;
  /** The files other than tests that the base lacks. */
  readonly addedSources: readonly string[];
};

type Versions = { before: Repo; after: Repo; changes: readonly Change[]; isTestFile(path: string): boolean };

export async function focusOf({ before, after, changes, isTestFile }: Versions): Promise<Focus> {
  const [changed, edited, inline] = [[] as TestFile[], [] as TestFile[], new Set<string>()];
  const addedSetUp: string[] = [];
  let changesSetUp = false;
  const versions = { old: [] as TestFile[], now: [] as TestFile[] };
  for (const { path, isRemoved } of changes) {
    if (isRemoved && isTestFile(path))
      versions.old.push(await withItsTests({ path, text: (await before.read(path)) ?? "" }));
    if (isRemoved) continue;
    const text = (await after.read(path)) ?? "";
    if (!isTestFile(path) && !languageOf(path)?.inline?.sign.test(text)) continue;
    const file = await withItsTests({ path, text });
    const old = await withItsTests({ path, text: (await before.read(path)) ?? "" });
    versions.old.push(old);
    versions.now.push(file);
    const was = new Set(old.tests.map((test) => test.text));
    const known = new Set(setUpOf(old));
    if (isTestFile(path)) addedSetUp.push(...setUpOf(file).filter((line) => !known.has(line)));
    const tests = file.tests.filter((test) => !was.has(test.text) && (test.isInline || isTestFile(path)));
    changesSetUp ||= isTestFile(path) && old.text !== "" && (await hasOtherSetUp(old, file));
    if (!isTestFile(path) && tests.length === 0) continue;
    if (!isTestFile(path)) inline.add(path);
    changed.push(file);
    const oldModules = new Set(old.tests.filter(({ isGroup }) => isGroup).map((test) => ownLinesOf(test, old)));
    const own = tests.filter((test) => !test.isGroup || !oldModules.has(ownLinesOf(test, file)));
    if (own.length > 0) edited.push({ ...file, tests: own });
  }
  const atBase = new Set(await before.paths());
  const addedSources = changes.map(({ path }) => path).filter((path) => !atBase.has(path) && !isTestFile(path));
  const successors = new Set(editsToTests(versions.old, versions.now).map(({ now }) => now?.text));
  const newTests = new Set(
    edited.flatMap(({ tests }) => tests.map(({ text }) => text)).filter((text) => !successors.has(text)),
  );
  return { changed, inline, edited, newTests, addedSetUp: addedSetUp.join("\n"), changesSetUp, addedSources };
}

/** The new or edited test that a reported one comes from, or else its module, where that has changed around it. */
export function editedAs(
  { file, titles }: Pick<TestCase, "file" | "titles">,
  { changed, edited }: Focus,
): DeclaredTest | undefined {
  const [whole, part] = [changed, edited].map((files) => files.find(({ path }) => path === file));
  const found = part && declarationOf(part, titles);
  // The name of one example may be the end of another's.
  return found?.isExample && whole && declarationOf(whole, titles) !== found ? undefined : found;
}

/** Whether a reported test takes no old one's place. */
export function isNewTest({ file, titles }: Pick<TestCase, "file" | "titles">, { changed, newTests }: Focus): boolean {
  const home = changed.find(({ path }) => path === file);
  return !!home && newTests.has(declarationOf(home, titles)?.text ?? "");
}
