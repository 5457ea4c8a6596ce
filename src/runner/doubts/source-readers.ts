import { posix } from "node:path";
import type { File } from "../../core/repo.ts";
import { languageOf } from "../../ecosystems/languages.ts";
import { escapeRegExp } from "../../ecosystems/runner.ts";
import type { TestCase } from "../../evidence/test-case.ts";
import { type Compared, codeAround, type Placed } from "../compare.ts";
import { isChanged, type Reworked, type ReworkedFile, withBodies } from "../rework.ts";
import { isImport } from "../set-up.ts";
import type { Trial } from "../trial.ts";
import { ending, type Inquiry } from "./inquiry.ts";

const READS_A_FILE = /\b(?:[rR]eadFile\w*|read_(?:text|to_string)|read(?:String|All\w+)|include_str|open)\b/;

/**
 * The tests whose outcome follows the text of a changed source file or function, and not its code. Each version of the code is
 * run with the other in a comment.
 */
export async function goingByTheText(inquiry: Inquiry): Promise<Set<TestCase>> {
  const { trial } = inquiry.lab;
  const sources = trial.rework.files.filter(({ path }) => languageOf(path));
  const turned = async (suspects: readonly Compared[], codeOf: (file: ReworkedFile, isOld: boolean) => File) => {
    const run = (outcome: "passed" | "failed", isOld: boolean) =>
      ending(outcome, inquiry, {
        what: "read source text",
        suspects,
        files: sources.map((file) => codeOf(file, isOld)),
      });
    return suspects.length > 0 ? [...(await run("passed", true)), ...(await run("failed", false))] : [];
  };
  const openers = inquiry.tests.filter((test) => mayReadTheSource(trial, test));
  const inspectors = inquiry.tests.filter((test) => mayInspectAFunction(trial, test));
  return new Set([...(await turned(openers, quotingTheFile)), ...(await turned(inspectors, quotingEachBody))]);
}

function quotingTheFile({ path, text, oldText = "" }: ReworkedFile, isOld: boolean): File {
  return isOld ? quoting({ path, text: oldText }, text) : quoting({ path, text }, oldText);
}

function quotingEachBody(file: ReworkedFile, isOld: boolean): File {
  const functions = file.definitions.filter((one) => one.parameters && one.was && isChanged(one));
  return withBodies(file, functions, ({ was, body, withBody }) => {
    const [code = "", quoted = ""] = isOld ? [was?.body, body] : [body, was?.body];
    return withBody(`${code} ${languageOf(file.path)?.comment} ${quoted.replace(/[\r\n\0]/g, " ")}`);
  });
}

function mayInspectAFunction(trial: Trial, test: Placed): boolean {
  const code = codeAround(trial, test);
  const changed = trial.rework.definitions.filter(isChanged);
  const isShown = ({ name }: Reworked) => code.includes(`${name}.toString()`) || code.includes(`String(${name})`);
  return /\bgetsource(?:lines)?\(/.test(code) || changed.some((one) => one.parameters && isShown(one));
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
