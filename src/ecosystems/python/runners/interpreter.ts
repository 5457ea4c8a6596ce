import { programName } from "../../script.ts";

const INTERPRETER = /^(?:python[\d.]*|py|pypy3?|coverage)$/;

/** For `python -W error -m NAME` and `coverage run -m NAME`: how many words it takes to start the module. */
export function moduleIn(words: readonly string[], name: RegExp): number | undefined {
  const index = words.indexOf("-m");
  return INTERPRETER.test(programName(words[0])) && index > 0 && name.test(words[index + 1] ?? "")
    ? index + 2
    : undefined;
}

/** The same for a script, which may also be run by itself. */
export function scriptIn(words: readonly string[], name: RegExp): number | undefined {
  const index = words.findIndex((word) => name.test(programName(word)));
  return index === 0 || (index > 0 && INTERPRETER.test(programName(words[0])) && !words.slice(0, index).includes("pip"))
    ? index + 1
    : undefined;
}
