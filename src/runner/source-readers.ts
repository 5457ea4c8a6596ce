import { posix } from "node:path";
import type { File } from "../core/repo.ts";
import { languageOf } from "../ecosystems/languages.ts";
import { escapeRegExp } from "../ecosystems/runner.ts";
import type { TestCase } from "../evidence/test-case.ts";
import { type Candidates, testsOf } from "./candidates.ts";
import { codeAround, type Placed } from "./compare.ts";
import { isImport } from "./focus.ts";
import type { Lab } from "./lab.ts";
import { outcomesWith } from "./outcomes.ts";
import type { Trial } from "./trial.ts";

const READS_A_FILE = /\b(?:[rR]eadFile\w*|read_(?:text|to_string)|read(?:String|All\w+)|include_str|open)\b/;

/**
 * The tests whose outcome follows the text of a changed source file, and not its code. Each version of the code is
 * run with the other in a comment.
 */
export async function goingByTheText(lab: Lab, candidates: Candidates): Promise<Set<TestCase>> {
  const tests = testsOf(candidates);
  const suspects = new Set(tests.filter((test) => mayReadTheSource(lab.trial, test)).map(({ source }) => source));
  if (suspects.size === 0) return suspects;

  lab.trial.onProgress("the tests that open a source file");
  const files = lab.trial.rework.files.filter(({ path }) => languageOf(path));
  const run = (some: readonly File[]) => outcomesWith(lab, some, candidates, (test) => suspects.has(test));
  const onOldCode = await run(files.map(({ path, text, oldText = "" }) => quoting({ path, text: oldText }, text)));
  const onNewCode = await run(files.map((file) => quoting(file, file.oldText ?? "")));
  const wereRed = tests.filter(({ before }) => before !== "passed").map(({ source }) => source);
  return new Set(wereRed.filter((test) => onOldCode.get(test) === "passed" || onNewCode.get(test) === "failed"));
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
