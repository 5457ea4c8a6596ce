import { bareName } from "../core/tags.ts";
import type { DeclaredTest, TestFile } from "./ecosystem.ts";

/** A test of the base, and the one that a change has in its place, if any. */
export type TestEdit = {
  readonly was: DeclaredTest & { readonly path: string };
  readonly now?: DeclaredTest & { readonly path: string };
};

const MIN_LIKENESS = 0.75;
const MIN_NAME = 4;

/** Each old test with its successor: the one of its name, or else the new one that is most like it. */
export function editsToTests(before: readonly TestFile[], after: readonly TestFile[]): TestEdit[] {
  const all = (files: readonly TestFile[]) =>
    files.flatMap(({ path, tests }) => tests.map((test) => ({ ...test, path })));
  const [old, free] = [all(before), new Set(all(after))];
  const successors = new Map<TestEdit["was"], TestEdit["now"]>();
  const pair = (keyOf: (test: TestEdit["was"]) => unknown) => {
    const byKey = new Map<string, TestEdit["was"][]>();
    for (const test of free)
      byKey.set(JSON.stringify(keyOf(test)), [...(byKey.get(JSON.stringify(keyOf(test))) ?? []), test]);
    for (const was of old.filter((test) => !successors.has(test))) {
      const now = byKey.get(JSON.stringify(keyOf(was)))?.shift();
      if (now) successors.set(was, now);
      if (now) free.delete(now);
    }
  };
  pair(({ path, within, text }) => [path, within, text]);
  pair(({ path, within, name }) => [path, within, name]);
  pair(({ text }) => text.replace(/\s/g, ""));
  pair(({ name }) => name);
  pair(({ text, name }) => text.replace(name[0] ?? "", "").replace(/\s/g, ""));

  const words = new Map([...free].map((test) => [test, wordsOf(test)]));
  for (const was of old.filter((test) => !successors.has(test))) {
    const own = wordsOf(was);
    const calls = literalCallsIn(was);
    // A name that has only gained a tag, or a few words, outweighs any values. So does asking the very same of the code.
    const likeness = (now: TestEdit["was"]) =>
      [...own].filter((word) => words.get(now)?.has(word)).length / own.size +
      Number(bareName(now.name.join()) === bareName(was.name.join()) || extendsName(now, was)) +
      Number(calls.length > 0 && calls.every((call) => literalCallsIn(now).includes(call)));
    const [now] = [...free]
      .filter((test) => test.path === was.path && likeness(test) >= MIN_LIKENESS)
      .sort((a, b) => likeness(b) - likeness(a));
    if (now) successors.set(was, now);
    if (now) free.delete(now);
  }
  return old.map((was) => ({ was, now: successors.get(was) }));
}

/** A module of tests is unchanged if it has only gained tests. */
export function ownLinesOf({ name, within, text, isGroup }: DeclaredTest, file: TestFile | undefined): string {
  const linesOf = (some: string) => some.split("\n").map((line) => line.trim());
  const isMember = (test: DeclaredTest) => isGroup && !test.isGroup && test.within[within.length] === name[0];
  const lines = linesOf(text);
  for (const line of file?.tests.filter(isMember).flatMap((test) => linesOf(test.text)) ?? [])
    if (lines.includes(line)) lines.splice(lines.indexOf(line), 1);
  return lines.filter((line) => line !== "").join("\n");
}

/** Such as `mean([])`, and no assertion. */
function literalCallsIn({ text }: DeclaredTest): string[] {
  const calls = text.matchAll(
    /\b(?!assert|expect|to[A-Z]|is\b|equal|skip)\w+\((?:"[^"\n]*"|'[^'\n]*'|[-\d.,\s[\]{}])+\)/g,
  );
  return Array.from(calls, ([call]) => call.replace(/\s/g, ""));
}

/** The words of its name, and its values. In all else, short tests are much alike. */
function wordsOf(test: DeclaredTest): Set<string> {
  return new Set([...wordsInName(test), ...(test.checks?.values ?? [])]);
}

function wordsInName({ name }: DeclaredTest): string[] {
  const spaced = name.join(" ").replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ");
  return (spaced.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).filter((word) => word !== "test" && word !== "should");
}

/** A short name may only be that of the function, which any of its tests would bear. */
function extendsName(now: DeclaredTest, was: DeclaredTest): boolean {
  const words = wordsInName(was);
  return words.length >= MIN_NAME && ` ${wordsInName(now).join(" ")} `.includes(` ${words.join(" ")} `);
}
