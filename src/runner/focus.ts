import type { Change } from "../core/change.ts";
import type { Repo } from "../core/repo.ts";
import type { TestFile } from "../ecosystems/ecosystem.ts";
import { languageOf, withItsTests } from "../ecosystems/languages.ts";

/** What a change does to the tests. */
export type Focus = {
  /** Its test files, helpers and data, and the product's files whose inline tests it changes, with their new text. */
  readonly changed: readonly TestFile[];
  /** Those of the product. */
  readonly inline: ReadonlySet<string>;
  /** The same files, with only the tests that are new or differ. */
  readonly edited: readonly TestFile[];
  /** The files other than tests that the base lacks. */
  readonly addedSources: readonly string[];
};

type Versions = { before: Repo; after: Repo; changes: readonly Change[]; isTestFile(path: string): boolean };

export async function focusOf({ before, after, changes, isTestFile }: Versions): Promise<Focus> {
  const [changed, edited, inline] = [[] as TestFile[], [] as TestFile[], new Set<string>()];
  for (const { path } of changes.filter(({ isRemoved }) => !isRemoved)) {
    const text = (await after.read(path)) ?? "";
    if (!isTestFile(path) && !languageOf(path)?.inline?.sign.test(text)) continue;
    const file = await withItsTests({ path, text });
    const old = file.tests.length > 0 ? ((await before.read(path)) ?? "") : "";
    const was = new Set((await withItsTests({ path, text: old })).tests.map((test) => test.text));
    const tests = file.tests.filter((test) => !was.has(test.text) && (test.isInline || isTestFile(path)));
    if (!isTestFile(path) && tests.length === 0) continue;
    if (!isTestFile(path)) inline.add(path);
    changed.push(file);
    if (tests.length > 0) edited.push({ ...file, tests });
  }
  const atBase = new Set(await before.paths());
  const addedSources = changes.map(({ path }) => path).filter((path) => !atBase.has(path) && !isTestFile(path));
  return { changed, inline, edited, addedSources };
}
