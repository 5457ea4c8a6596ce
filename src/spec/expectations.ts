import type { Statement } from "./brief.ts";
import { vagueWordIn } from "./defects.ts";
import { type Prose, proseOf, type Sentence, wordCount } from "./sentences.ts";

export type Expectation = Statement & {
  /** Listed as a criterion, or concrete enough to test as it stands. The rest are only offered as options. */
  readonly isFirm: boolean;
  readonly isOptional: boolean;
};

export const DOUBT =
  /\b(?:maybe|perhaps|not (?:\S+ )?sure|unsure|might|possibly|or something|somehow|wonder(?:ing)?|no idea|don['’]t know|TBD)\b|\?$/i;
export const CONSTRAINT =
  /\b(?:backwards?[- ]compatib\w+|without (?:breaking|changing)|no new dependenc\w+|(?:must|should|do) not (?:break|touch)|don['’]t (?:break|change|touch))\b/i;
export const EXCLUSION = /\b(?:out of scope|not in scope|non-goals?)\b/i;
export const ASIDE_HEADING =
  /version|environment|system|checklist|alternative|workaround|your project|show_versions|reproduc/;

const CRITERIA_HEADING = /acceptance|criteria|definition of done|done when|requirements/;
const EXPECTED_HEADING = /expect|desired|should happen/;
const PROPOSAL_HEADING = /solution|proposal|proposed|suggest|would like|you'd like/;
const DEMAND = /\b(?:should(?:n['’]t)?|must|ought to|(?:I|we)(?: would|['’]d)? expect(?:ed)?|is expected to)\b/i;
const WISH =
  /\b(?:would be (?:\w+ )?(?:good|great|useful|helpful|convenient)|(?:I|we)(?: would|['’]d) like|(?:I|we) (?:propose|suggest|want)|please (?:add|make|allow|support))\b/i;
const ABOUT_THE_WORK =
  /\b(?:PR|pull request|patch|ticket|workaround|th(?:is|e) issue|happy to|let me know|thanks?|line \d+|(?:I|one|you) (?:should|must)|should(?:n['’]t)? be (?:\w+ ){0,2}(?:easy|simple|trivial|straightforward|enough|noted|fixed|hard|much))\b|:\/\//i;
const LEANS_ON_CONTEXT =
  /^(?:it|this|that|these|those|they|which|instead|so|but|and|or|however|otherwise|also|then|if so|note|e\.?g|i\.?e|should|returns?|second(?:ly)?)\b/i;
const POINTS_ELSEWHERE = /[:,]-?$|\band$|\b(?:below|above|following|as follows|like (?:this|so))\b/i;
const DESCRIBES_TODAY = /\b(?:currently|instead,|used to|previously|actual(?:ly)?|but (?:it|I|got))\b/i;
const OFFERS_A_CHOICE = /\b(?:either|one of|options|possibilities|alternatives)\b.*:$|^(?:either|or)$|\bor$/i;
const NAMES_ITS_SUBJECT = /^(?:[Tt]he (?:\w+ )?)?`/;
const SMALL_TALK =
  /^(?:I|we|let me|thanks?|thank you|ok(?:ay)?|sorry|good|great|sure|will|cc|ping)\b(?! (?:\w+ )?(?:expect|want|need|get|see)\b)/i;
const VERB =
  /\b(?:is|are|be|should|must|will|would|expect\w*|\w{3,}ed|(?:return|print|work|run|remain|show|give|raise)s?)\b/i;
const OPTIONAL = /^(?:nice to have|optional(?:ly)?|bonus|if possible)\b[:,]?\s*|\s*\((?:optional|nice to have)\)/i;
const SOFTENER =
  /^(?:(?:so|however|therefore|thus|also),? )?(?:(?:I|we)(?: would)? (?:think|believe|feel|guess)(?: that)?|IMH?O,?|in my opinion,?|(?:I|we)(?: would|['’]d)? expect(?:ed)? that) /i;

/** What an issue or a comment says should be true afterwards. */
export function expectationsIn({ sentences, code }: Prose, url: string, isReply: boolean): Expectation[] {
  const offersChoice = sentences.some(
    ({ text, heading }) =>
      OFFERS_A_CHOICE.test(heading) || (EXPECTED_HEADING.test(heading) && OFFERS_A_CHOICE.test(text)),
  );
  const stated = sentences.flatMap((sentence, index) => {
    const firmness = firmnessOf(sentence, isReply, sentences[index - 1]?.heading !== sentence.heading);
    if (firmness === undefined) return [];
    const isFirm = firmness === "listed" || (firmness === "concrete" && !offersChoice);
    const isOptional = OPTIONAL.test(sentence.text) || OPTIONAL.test(sentence.heading);
    return [{ text: asStatement(sentence.text), url, isFirm, isOptional }];
  });
  const showsResult = code.some(({ heading }) => EXPECTED_HEADING.test(heading));
  if (!showsResult || stated.some(({ isFirm }) => isFirm)) return stated;
  return [
    {
      text: "The issue's example gives the result that the issue shows as expected.",
      url,
      isFirm: true,
      isOptional: false,
    },
    ...stated,
  ];
}

/** What a person wrote when asked what a test should show: each list item or sentence is one expectation. */
export function expectationsInAnswer({ text, url }: Statement): Expectation[] {
  const sentences = proseOf(text).sentences.filter(
    ({ text, isListItem }) => !text.endsWith(":") && (isListItem || !SMALL_TALK.test(text)),
  );
  return expectationsIn(
    { sentences: sentences.map(({ text }) => ({ text, heading: "criteria", isListItem: true })), code: [] },
    url,
    true,
  );
}

function firmnessOf(
  { text: whole, heading, isListItem }: Sentence,
  isReply: boolean,
  opensSection: boolean,
): "listed" | "concrete" | "loose" | undefined {
  const text = asStatement(whole);
  const words = wordCount(text);
  if (words < 3 || vagueWordIn(text) || EXCLUSION.test(`${heading} ${text}`) || /constraint/.test(heading))
    return undefined;
  if (isListItem && CRITERIA_HEADING.test(heading)) return text.endsWith("?") ? undefined : "listed";

  const isUnfit = [POINTS_ELSEWHERE, DOUBT, ABOUT_THE_WORK, CONSTRAINT, LEANS_ON_CONTEXT].some((cue) => cue.test(text));
  if (isUnfit || words > 40 || ASIDE_HEADING.test(heading)) return undefined;
  const isDemand = DEMAND.test(whole);
  if (isReply && (isListItem || isDemand)) return "concrete";
  if (EXPECTED_HEADING.test(heading) && (isDemand || !DESCRIBES_TODAY.test(text))) {
    // Below its first sentence, such a section soon turns to reasons and asides.
    return words >= 5 && (isDemand || opensSection) && VERB.test(text) ? "concrete" : "loose";
  }
  if (isDemand && NAMES_ITS_SUBJECT.test(text) && words <= 25 && !DESCRIBES_TODAY.test(text)) return "concrete";
  return words >= 5 && (isDemand || WISH.test(whole) || PROPOSAL_HEADING.test(heading)) ? "loose" : undefined;
}

export function asStatement(text: string): string {
  const bare = text.replace(OPTIONAL, "").trim().replace(SOFTENER, "");
  return /^\p{Ll}+ /u.test(bare) ? bare.charAt(0).toUpperCase() + bare.slice(1) : bare;
}
