import { LETTERS, type Question } from "../../spec/questions.ts";

export type Reply = {
  readonly answers: readonly { readonly question: Question; readonly text: string; readonly isOwnWords: boolean }[];
  /** Picks that match no option. */
  readonly strayPicks: readonly string[];
  readonly wantsDefaults: boolean;
  /** All that answers no question in particular. */
  readonly rest: string;
};

type Pick = { readonly number: number; readonly letter: string };

const DEFAULTS =
  /^[^\p{L}\p{N}]*(?:(?:ok(?:ay)?|yes|sure|and|just|use|take|go with|accept|all|the|your|rest|otherwise|else)[^\p{L}\p{N}]+)*(?:defaults?|recommend(?:ed|ations?))(?:[^\p{L}\p{N}]+(?:are|is|fine|ok|good|please|thanks|for|the|all|rest|everything|else|look|me|to))*[^\p{L}\p{N}]*$/iu;
// "1a" may be followed by anything. "1. a" may not, because "1. A user can…" is an answer in words.
const TIGHT_PICK = /^[\s,;&*_`-]*(?:and )?Q?(\d)([a-z]|[a-d](?:[+&/]?[a-d])+)(?!\p{L})[.)*_`]*/iu;
const LOOSE_PICK =
  /^[\s,;&*_`-]*(?:and )?Q?(\d)[\s.:)=-]+\(?([a-z])\)?(?=[*_`]*(?:\s*$|[.,;:]|\s+(?:(?:and )?Q?\d|[-–—(]|defaults?)))[.*_`]*/i;
const NUMBERED = /^\s{0,2}[*_]*Q?(\d)[.:)][*_]*(?:\s+(.*))?$/i;

/** Reads "1a 2c", "defaults", numbered answers in words, and any mix of them. */
export function readReply(text: string, questions: readonly Question[]): Reply {
  const picks: Pick[] = [];
  const worded = new Map<Question, string[]>();
  const rest: string[] = [];
  let wantsDefaults = false;
  let current = rest;

  const lone = questions.length === 1 ? /^[^\p{L}\p{N}]*([a-d])[^\p{L}\p{N}]*$/iu.exec(text)?.[1] : undefined;
  for (const whole of (lone ? `1${lone}` : text).split("\n")) {
    const { found, line } = leadingPicks(whole, questions);
    picks.push(...found);
    if (found.length > 0) current = rest;
    // With one question open, "1." and "2." are a list within the answer.
    const [, number, words = ""] = (questions.length > 1 && NUMBERED.exec(line)) || [];
    const question = questions[Number(number) - 1];
    if (question && DEFAULTS.test(words)) picks.push({ number: Number(number), letter: "a" });
    else if (question) {
      current = [words];
      worded.set(question, current);
    } else if (DEFAULTS.test(line)) wantsDefaults = true;
    else current.push(line === whole ? line : line.replace(/^[\s,;.:–—-]+/, ""));
  }

  const optionFor = ({ number, letter }: Pick) => {
    const question = questions[number - 1];
    const option = question?.options[LETTERS.indexOf(letter)];
    return question && option !== undefined ? [{ question, text: option, isOwnWords: false }] : [];
  };
  return {
    answers: [
      ...picks.flatMap(optionFor),
      ...Array.from(worded, ([question, lines]) => ({ question, text: lines.join("\n").trim(), isOwnWords: true })),
    ].filter((answer) => answer.text !== ""),
    strayPicks: picks.filter((pick) => optionFor(pick).length === 0).map(({ number, letter }) => `${number}${letter}`),
    wantsDefaults,
    rest: rest.join("\n").trim(),
  };
}

/** "2x faster would do" is talk: before other words, only an option that exists is a pick. */
function leadingPicks(whole: string, questions: readonly Question[]): { found: Pick[]; line: string } {
  const found: Pick[] = [];
  let line = whole;
  for (let pick = pickAt(line); pick; pick = pickAt(line)) {
    const [typed, number = "", letters = ""] = pick;
    found.push(...(letters.toLowerCase().match(/[a-z]/g) ?? []).map((letter) => ({ number: Number(number), letter })));
    line = line.slice(typed.length);
  }
  const isOption = ({ number, letter }: Pick) => questions[number - 1]?.options[LETTERS.indexOf(letter)] !== undefined;
  return found.some(isOption) || !/\p{L}/u.test(line) ? { found, line } : { found: [], line: whole };
}

function pickAt(line: string): RegExpExecArray | null {
  // Keyboards for Chinese, Japanese and Korean type full-width digits and letters, each as long as its plain twin.
  const plain = line.replace(/[！-～]/g, (character) => character.normalize("NFKC"));
  return TIGHT_PICK.exec(plain) ?? LOOSE_PICK.exec(plain);
}
