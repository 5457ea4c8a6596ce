import { posix } from "node:path";
import type { Node } from "@vscode/tree-sitter-wasm";
import type { File } from "../core/repo.ts";
import type { TestCase } from "../evidence/test-case.ts";
import { hasWasm } from "./assets.ts";
import type { DeclaredTest, Definition, Language, TestFile } from "./ecosystem.ts";
import { ECOSYSTEMS } from "./index.ts";
import { applyEdits, tokensOf, withTree } from "./syntax.ts";

export function languageOf(path: string): Language | undefined {
  return ECOSYSTEMS.find(({ language }) => language.sources.test(path))?.language;
}

export function grammarOf(path: string): string | undefined {
  const grammars = Object.entries(languageOf(path)?.grammars ?? {});
  return grammars.find(([name, files]) => files.test(path) && hasWasm(`tree-sitter-${name}`))?.[0];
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

/** Nothing, for a language that has no grammar here. */
export async function parsed<T>(
  { path, text }: File,
  read: (root: Node, language: Language) => T,
): Promise<T | undefined> {
  const [language, grammar] = [languageOf(path), grammarOf(path)];
  return language && grammar ? withTree(grammar, text, (root) => read(root, language)) : undefined;
}

export async function withItsTests(file: File): Promise<TestFile> {
  return { ...file, tests: (await parsed(file, (root, { testsIn }) => testsIn(root))) ?? [] };
}

export async function definitionsOf(file: File): Promise<Definition[]> {
  return (await parsed(file, (root, { definitionsIn }) => definitionsIn(root, file.path))) ?? [];
}

/** A file without its comments and its layout, so that two versions that do the same are equal. */
export async function codeOf(file: File): Promise<string> {
  // The tree's shape tells what indentation means.
  const read = (root: Node) => [
    ...tokensOf(root).map(({ text }) => text),
    root.toString().replace(/ ?\(\w*comment[^()]*(?:\([^()]*\)[^()]*)*\)/g, ""),
  ];
  return (await parsed(file, read))?.join(" ") ?? file.text;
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

/** Whether a title is these fixed parts, in order, with anything between them. */
function fills(parts: readonly string[], title: string): boolean {
  const end = parts.reduce(
    (from, part) => (title.includes(part, from) ? title.indexOf(part, from) + part.length : Infinity),
    0,
  );
  return end <= title.length && title.startsWith(parts[0] ?? "") && title.endsWith(parts.at(-1) ?? "");
}

/** The declaration of a reported test. Of those with its name, it is the one in the same suites, and then the most exact. */
export function declarationOf({ tests }: TestFile, titles: readonly string[]): DeclaredTest | undefined {
  const shared = ({ within }: DeclaredTest) =>
    within.filter((suite) => titles.some((title) => title.includes(suite))).length - within.length;
  const named = [titles.slice(-1), titles].map((some) => tests.filter((test) => isReportedAs(test, some)));
  return named
    .find((found) => found.length > 0)
    ?.toSorted((a, b) => shared(b) - shared(a) || b.name.join("").length - a.name.join("").length)[0];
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
