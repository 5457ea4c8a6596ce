import { posix } from "node:path";
import type { File } from "../core/repo.ts";
import type { TestCase } from "../evidence/test-case.ts";
import { fills } from "../evidence/test-source.ts";
import type { DeclaredTest, Language, TestFile } from "./ecosystem.ts";
import { ECOSYSTEMS } from "./index.ts";
import { applyEdits, withTree } from "./syntax.ts";

export function languageOf(path: string): Language | undefined {
  return ECOSYSTEMS.find(({ language }) => language.sources.test(path))?.language;
}

function grammarOf(path: string): string | undefined {
  return Object.entries(languageOf(path)?.grammars ?? {}).find(([, files]) => files.test(path))?.[0];
}

/** A tag as it is legal in a test's name, in the language that most of these files are written in. */
export function spellTag(tag: string, paths: readonly string[]): string {
  const share = ({ sources }: Language) => paths.filter((path) => sources.test(path)).length;
  const [main] = ECOSYSTEMS.map(({ language }) => ({ language, files: share(language) })).sort(
    (a, b) => b.files - a.files,
  );
  return main?.files ? main.language.spell(tag) : tag;
}

/** Whether the language lets tests stand in a file of the product. */
export function allowsInlineTests(path: string): boolean {
  return languageOf(path)?.inline !== undefined;
}

export async function withItsTests(file: File): Promise<TestFile> {
  const language = languageOf(file.path);
  const grammar = grammarOf(file.path);
  return { ...file, tests: language && grammar ? await withTree(grammar, file.text, language.testsIn) : [] };
}

/** The `code` of a file, with the inline tests that it has in another version in place of its own. */
export async function graftTests(path: string, versions: { code: string; tests: string }): Promise<string> {
  const [grammar, inline] = [grammarOf(path), languageOf(path)?.inline];
  if (!grammar || !inline?.sign.test(versions.tests)) return versions.code;
  const edits = await withTree(grammar, versions.code, (code) =>
    withTree(grammar, versions.tests, (tests) => inline.graft(code, tests)),
  );
  return applyEdits(versions.code, edits);
}

/** Whether a reported test is this one, or one of its rows. */
export function isReportedAs({ name }: DeclaredTest, titles: readonly string[]): boolean {
  const [whole] = name;
  return titles.some((title) =>
    name.length === 1 ? title === whole || title.split(/[[(]/, 1)[0] === whole : fills(name, title),
  );
}

/** The one file that a test comes from, for a runner that does not say. */
export function fileHolding(
  { titles, folder }: Pick<TestCase, "titles" | "folder">,
  files: readonly TestFile[],
): string | undefined {
  const holders = files
    .filter(({ path }) => folder === undefined || posix.dirname(path) === folder)
    .filter(
      (file) =>
        languageOf(file.path)?.holds?.(file, titles) ?? file.tests.some((test) => isReportedAs(test, titles.slice(-1))),
    );
  return holders.length === 1 ? holders[0]?.path : undefined;
}
