import type { Statement, Transcript } from "./brief.ts";
import { cuesIn } from "./cues.ts";
import { quoted } from "./left-out.ts";
import type { ListedCriteria } from "./listed.ts";
import { WHAT_TESTS_SHOW } from "./questions.ts";
import { bareTitle } from "./title.ts";
import type { Criterion } from "./types.ts";
import { isAboutItem, isVague } from "./vague-items.ts";

export type Stated = Statement & Pick<Criterion, "kind">;

const KEEPS =
  /\b(?:(?:should|must|will|shall) (?:still|continue|keep|remain|stay)|still (?:works?|returns?|gives?|passes)|as before|unchanged)\b/i;

export function kindByRules(text: string): Criterion["kind"] {
  return isVague(text) ? "manual" : KEEPS.test(text) ? "keep" : "new";
}

/** The criteria that people gave in sentences or chose as options, beside those that they listed. */
export function statedIn(transcript: Transcript, { criteria }: ListedCriteria): Stated[] {
  const chosen = transcript.decisions.filter(
    ({ dimension, question, isOwnWords }) =>
      dimension === "success" && !isAboutItem(question) && !(isOwnWords && question.startsWith(WHAT_TESTS_SHOW)),
  );
  const all = [...cuesIn(transcript).expectations.filter(({ isFirm }) => isFirm), ...chosen];
  return all
    .filter(({ text }, index) => all.findIndex((other) => other.text === text) === index)
    .filter(({ text }) => !criteria.some((listed) => listed.text.includes(text)))
    .map(({ text, url }) => ({ text, url, kind: kindByRules(text) }));
}

/** For a goal about which nothing else is known. Unless its title asks for something, that may well describe the fault. */
export function fromTitle(transcript: Transcript): Stated {
  const title = bareTitle(transcript.title);
  const { url } = transcript.issue;
  return cuesIn(transcript).isTitleAWish
    ? { text: title, url, kind: kindByRules(title) }
    : { text: `The issue ${quoted(title)} is resolved.`, url, kind: "manual" };
}
