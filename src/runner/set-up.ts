import type { Definition, TestFile } from "../ecosystems/ecosystem.ts";
import { definitionsOf, languageOf } from "../ecosystems/languages.ts";
import { applyEdits } from "../ecosystems/syntax.ts";
import { mentions } from "./rework.ts";

/** Comments, and the lines that only open a suite. */
const FRAME = /^(?:\/\/|\/?\*|# |(?:describe|suite|context)\(.*\{$|class Test\w*(?:\(.*\))?:$)/;
const HOOK = /set_?up|tear_?down|before|after|fixture|rule|override|pytest_|\b(?:init|TestMain|__\w+__)\b/i;

/** The lines of a source file that stand outside its tests, and that could bear on how they end. */
export function setUpOf(file: TestFile): string[] {
  return languageOf(file.path) ? linesAround(file).filter((line) => /\w/.test(line) && !FRAME.test(line)) : [];
}

/** Whether a suite, or the whole file, may have been switched off. */
export function gainsASkip(old: TestFile, now: TestFile): boolean {
  const countIn = (file: TestFile) =>
    linesAround(file).filter((line) => /skip|todo|ignore|disabled|\bxdescribe|go:build|cfg\(/i.test(line)).length;
  return countIn(now) > countIn(old);
}

function linesAround({ text, tests }: TestFile): string[] {
  const rest = tests.reduce((left, test) => left.replace(test.text, ""), text);
  return rest.split("\n").map((line) => line.trim());
}

export function isImport(line: string): boolean {
  return /^(?:import|from|use)\b|^"[\w./-]+"$|^const .* = require\(.*\);?$/.test(line);
}

/** One more import or helper is no change to the old tests. One that gives an old name another meaning is. */
export async function hasOtherSetUp(old: TestFile, now: TestFile): Promise<boolean> {
  if (old.tests.length === 0) return old.text !== now.text;
  const restOf = (file: TestFile) =>
    setUpOf(file)
      .filter((line) => !isImport(line))
      .join();
  const [was, is] = [importsOf(old), importsOf(now)];
  return (
    restOf(old) !== restOf(await withoutNewHelpers(now, old)) ||
    [...was].some(([name, origins]) => is.get(name) !== origins)
  );
}

/** A helper is called by a test, and not by the runner as a hook or a fixture is. */
async function withoutNewHelpers(now: TestFile, old: TestFile): Promise<TestFile> {
  const isOutsideTests = ({ start }: Definition) =>
    !now.tests.some(({ checks }) => checks && checks.span[0] <= start && start < checks.span[1]);
  const edits = (await definitionsOf(now))
    .filter((one) => one.parameters && !mentions(old.text, [one.name]) && isOutsideTests(one))
    .filter(({ name }) => now.tests.some(({ text }) => text.includes(`${name}(`)))
    .flatMap(({ parameters, start, end }) => {
      // From its first decorator on.
      const above = now.text.slice(0, now.text.lastIndexOf("\n", parameters?.list?.start ?? start) + 1);
      const from = above.search(/(?:^[ \t]*@.*\n)*(?![\s\S])/m);
      return HOOK.test(now.text.slice(from, start)) ? [] : [{ start: from, end, text: "" }];
    });
  const outermost = edits.filter((one) => !edits.some((other) => other.start < one.start && one.end <= other.end));
  return { ...now, text: applyEdits(now.text, outermost) };
}

/** Each imported name, with all that it stands for. */
function importsOf(file: TestFile): Map<string, string> {
  const origins = new Map<string, string>();
  for (const line of setUpOf(file).filter(isImport)) {
    const source = /["'].*["']|^from \S+|^use [\w:]*::|^import (?:static )?[\w.]*\./.exec(line)?.[0] ?? "";
    const names = line.replace(source, "").replace(/\b(?:import|from|use|const|require|type)\b/g, "");
    const found = Array.from(names.matchAll(/([\w$]+)(?:(?: as |: )([\w$]+))?/g), ([, own = "", alias]) => [
      alias ?? own,
      own,
    ]);
    for (const [name = "", own] of found.length > 0 ? found : [[source, ""]])
      origins.set(name, `${origins.get(name) ?? ""} ${source} ${own}`);
  }
  return origins;
}
