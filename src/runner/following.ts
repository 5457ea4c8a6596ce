import type { DeclaredTest, TestFile } from "../ecosystems/ecosystem.ts";
import { languageOf } from "../ecosystems/languages.ts";
import type { TestEdit } from "../ecosystems/test-edits.ts";
import { mentions, type Rework } from "./rework.ts";
import { isImport, setUpOf } from "./set-up.ts";
import type { Trial } from "./trial.ts";

/**
 * Whether an old test that fails on the change was mended only by following a function to its new signature, name or
 * place. `files` are the base's versions of the changed test files, helpers and data.
 */
export function onlyFollows(edit: TestEdit | undefined, files: readonly TestFile[], { rework, focus }: Trial): boolean {
  const { changedNames, movesFiles } = rework;
  if (edit?.now && edit.now.text !== edit.was.text)
    return mentions(edit.was.text, changedNames) && isSameButForCalls(edit.was, edit.now, changedNames);

  const restOf = (file: TestFile) =>
    linesOf(
      setUpOf(file)
        .filter((line) => !isImport(line))
        .join("\n"),
      changedNames,
    ).join("");
  const isKept = (old: TestFile) =>
    focus.changed.some(
      (now) => now.text === old.text || (now.path === old.path && restOf(now) === restOf(old) && languageOf(old.path)),
    );
  // Another file of tests has no bearing on this one.
  const around = files.filter(({ path, tests }) => tests.length === 0 || path === (edit?.was.path ?? path));
  return (movesFiles || mentions(focus.addedSetUp, changedNames)) && around.every(isKept);
}

/** For a test that no longer loads, and so cannot be asked. */
export function keepsItsLines(was: DeclaredTest, now: DeclaredTest, { changedNames }: Rework): boolean {
  const kept = bodyOf(now, changedNames);
  const onlyGains = bodyOf(was, changedNames).every((line) => kept.includes(line)) && holdsValuesOf(now, was);
  return isSameButForCalls(was, now, changedNames) || (onlyGains && now.checks?.skips === was.checks?.skips);
}

/** An argument may have been added or dropped, and none replaced. */
function isSameButForCalls(was: DeclaredTest, now: DeclaredTest, changedNames: readonly string[]): boolean {
  const isSame = bodyOf(was, changedNames).join("") === bodyOf(now, changedNames).join("");
  return isSame && (holdsValuesOf(now, was) || holdsValuesOf(was, now));
}

function holdsValuesOf(test: DeclaredTest, other: DeclaredTest): boolean {
  const left = [...(test.checks?.values ?? [])];
  return (other.checks?.values ?? []).every((value) => left.includes(value) && left.splice(left.indexOf(value), 1));
}

function bodyOf({ text, name }: DeclaredTest, changedNames: readonly string[]): string[] {
  return linesOf(text.replace(name[0] ?? "", ""), changedNames);
}

/** Code without its layout, and the names and arguments of its calls to these functions. */
function linesOf(code: string, changedNames: readonly string[]): string[] {
  let [kept, depth] = ["", 0];
  for (const [token] of code.matchAll(/[\w$]+\(?|./gs)) {
    if (depth > 0) depth += Number(token.endsWith("(")) - Number(token === ")");
    else if (changedNames.includes(token.replace(/\($/, ""))) [kept, depth] = [`${kept}…`, Number(token.endsWith("("))];
    else kept += token;
  }
  return kept.split("\n").map((line) => line.replace(/\s/g, ""));
}
