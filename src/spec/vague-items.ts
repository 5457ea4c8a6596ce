import type { Decision } from "./brief.ts";
import { vagueWordIn } from "./defects.ts";
import { quoted } from "./left-out.ts";
import type { Question } from "./questions.ts";

const ASKING = "What would a test check for";
const KEEP = "Keep it as it is written, for a maintainer to judge";
const DROP = "Leave it out";

/** The digits of an id are no measure. */
export function isVague(text: string): boolean {
  return /[?？]$/.test(text) || vagueWordIn(text.replace(/^[^:`]{0,20}\d: /, "")) !== undefined;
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

/** What has become of a vague item: it is still `open`, or a person has `kept`, `dropped` or `explained` it. */
export function fateOf(text: string, decisions: readonly Decision[]) {
  const answer = decisions.findLast(({ question }) => question === questionAboutItem(text).text);
  if (!answer) return { fate: "open" } as const;
  if (answer.isOwnWords) return { fate: "explained", answer } as const;
  return { fate: answer.text === DROP ? "dropped" : "kept" } as const;
}
