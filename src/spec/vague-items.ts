import type { Decision } from "./brief.ts";
import { vagueWordIn } from "./defects.ts";
import { quoted } from "./left-out.ts";
import type { Question } from "./questions.ts";

const ASKING = "What would a test check for";
const KEEP = "Keep it as it is written, for a maintainer to judge";
const DROP = "Leave it out";
const DROPS =
  /^\W*(?:please |just )?(?:leave (?:\w+ )?out|never mind|(?:drop|skip|remove|delete|ignore|forget)(?: (?:it|this|that)\b|\W*$))/i;
const KEEPS = /^\W*(?:please |just )?(?:(?:keep|leave)(?: (?:it|this|that))?(?: as\b|\W*$))/i;

/** These get a question, but a maintainer who writes one into a spec is not refused. */
const LOOSE =
  /^(?:it|this|everything) works\W*$|\blooks (?:good|right|great)\b|\b(?:properly|appropriately|acceptable|TBD)\b/i;

/** The digits of an id are no measure. */
export function isVague(text: string): boolean {
  const words = text.replace(/^[^:`]{0,20}\d: /, "");
  return /[?？]$/.test(words) || vagueWordIn(words) !== undefined || (LOOSE.test(words) && !/[\d`]/.test(words));
}

export function questionAboutItem(text: string): Question {
  return {
    dimension: "success",
    text: `${ASKING} ${quoted(text)}? Give an example or a measure, or choose.`,
    options: [KEEP, DROP],
    assumption: `No test can check ${quoted(text)} as it is written, so a maintainer judges it.`,
  };
}

export function isAboutItem(question: string): boolean {
  return question.startsWith(ASKING);
}

/** Whether an answer is one of the two options, in words. */
export function isChoice(answer: string): boolean {
  return DROPS.test(answer) || KEEPS.test(answer);
}

/** What has become of a vague item: it is still `open`, or a person has `kept`, `dropped` or `explained` it. */
export function fateOf(text: string, decisions: readonly Decision[]) {
  const answer = decisions.findLast(({ question }) => question === questionAboutItem(text).text);
  if (!answer) return { fate: "open" } as const;
  const [words = ""] = answer.text.split("\n\n");
  if (DROPS.test(words)) return { fate: "dropped" } as const;
  return KEEPS.test(words)
    ? ({ fate: "kept" } as const)
    : ({ fate: "explained", answer: { ...answer, text: words } } as const);
}
