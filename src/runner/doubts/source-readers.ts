import { posix } from "node:path";
import type { File } from "../../core/repo.ts";
import { languageOf } from "../../ecosystems/languages.ts";
import { escapeRegExp } from "../../ecosystems/runner.ts";
import type { TestCase } from "../../evidence/test-case.ts";
import { codeAround, type Placed } from "../compare.ts";
import { isImport } from "../focus.ts";
import type { Trial } from "../trial.ts";
import { ending, type Inquiry } from "./inquiry.ts";

const READS_A_FILE = /\b(?:[rR]eadFile\w*|read_(?:text|to_string)|read(?:String|All\w+)|include_str|open)\b/;

/**
 * The tests whose outcome follows the text of a changed source file, and not its code. Each version of the code is
 * run with the other in a comment.
 */
export async function goingByTheText(inquiry: Inquiry): Promise<Set<TestCase>> {
  const { trial } = inquiry.lab;
  const suspects = inquiry.tests.filter((test) => mayReadTheSource(trial, test));
  const sources = suspects.length > 0 ? trial.rework.files.filter(({ path }) => languageOf(path)) : [];
  const oldCode = sources.map(({ path, text, oldText = "" }) => quoting({ path, text: oldText }, text));
  const newCode = sources.map((file) => quoting(file, file.oldText ?? ""));
  const what = "open a source file";
  return new Set([
    ...(await ending("passed", inquiry, { what, suspects, files: oldCode })),
    ...(await ending("failed", inquiry, { what, suspects, files: newCode })),
  ]);
}

export function mayReadTheSource(trial: Trial, test: Placed): boolean {
  const lines = codeAround(trial, test).split("\n");
  const code = lines.filter((line) => !isImport(line) && !/^\}\s*(?:from|= require)/.test(line)).join("\n");
  const isNamed = (path: string) =>
    new RegExp(`(?:${escapeRegExp(posix.basename(path))}|/${escapeRegExp(posix.parse(path).name)})["'\`]`).test(code);
  const sources = trial.rework.files.filter(({ path }) => languageOf(path));
  return READS_A_FILE.test(code) && sources.some(({ path }) => isNamed(path) || /\.__file__|getsourcefile/.test(code));
}

/** A source file with another text in a comment at its end. */
export function quoting({ path, text }: File, quoted: string): File {
  const comment = languageOf(path)?.comment;
  const lines = comment ? quoted.split("\n").map((line) => `${comment} ${line}`) : [];
  return { path, text: [text, ...lines].join("\n") };
}
