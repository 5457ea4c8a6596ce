import type { Statement } from "./brief.ts";
import { vagueWordIn } from "./defects.ts";
import { OFFERS_A_CHOICE } from "./reader/cases.ts";
import { DEMAND, DESCRIBES_TODAY } from "./reader/claims.ts";
import { meaningOf } from "./reader/labels.ts";
import { type Prose, type Sentence, wordCount } from "./sentences.ts";

/** A firm one can be tested as it stands. The rest are only offered as options. */
export type Expectation = Statement & { readonly isFirm: boolean };

export const DOUBT =
  /\b(?:maybe|perhaps|not (?:\S+ )?sure|unsure|might|possibly|or something|somehow|wonder(?:ing)?|no idea|don['’]t know|dunno|TBD)\b|\?$/i;
export const CONSTRAINT =
  /\b(?:backwards?[- ]compatib\w+|without (?:breaking|changing)|no new dependenc\w+|(?:must|should|do) not (?:break|touch)|don['’]t (?:break|change|touch))\b/i;

const EXPECTS = /\b(?:(?:I|we)(?: would|['’]d)? expect(?:ed)?|is expected to)\b/i;
const ABOUT_THE_WORK =
  /\b(?:PR|pull request|patch|ticket|workaround|th(?:is|e) issue|thanks?|concise description|line \d+|(?:I|one|you) (?:should|must)|should(?:n['’]t)? be (?:\w+ ){0,2}(?:easy|simple|trivial|enough|noted|fixed))\b|:\/\//i;
const NEEDS_ITS_CONTEXT =
  /^(?:it|this|that|these|those|they|which|instead|so|but|and|or|however|otherwise|then|should)\b|[:,]-?$|\b(?:below|above|following|as follows|like (?:this|so))\b/i;

/** What the sentences of an issue or a comment say should be true afterwards. Lists are the criteria reader's. */
export function expectationsIn({ sentences, code }: Prose, url: string, isReply: boolean): Expectation[] {
  const isExpected = (heading: string) => meaningOf(heading) === "expected";
  const offersChoice = sentences.some(
    ({ text, heading }) => OFFERS_A_CHOICE.test(heading) || (isExpected(heading) && OFFERS_A_CHOICE.test(text)),
  );
  const stated = sentences.flatMap((sentence, index) => {
    const { text, heading, isListItem } = sentence;
    const isDemand = DEMAND.test(text) || EXPECTS.test(text);
    // Below its first sentence, such a section soon turns to reasons and asides.
    const opensExpected = isExpected(heading) && sentences[index - 1]?.heading !== heading && wordCount(text) >= 3;
    if (!(isDemand || opensExpected) || !standsAlone(sentence)) return [];
    const isInPlace =
      isExpected(heading) ||
      (!/aside|background/.test(meaningOf(heading) ?? "") && (isReply || /^[^`]{0,20}`/.test(text)));
    const isFirm = isInPlace && !isListItem && !offersChoice && !DESCRIBES_TODAY.test(text);
    return [{ text, url, isFirm }];
  });
  const showsResult = code.some(({ heading }) => isExpected(heading));
  if (!showsResult || stated.some(({ isFirm }) => isFirm)) return stated;
  return [
    { text: "The issue's example gives the result that the issue shows as expected.", url, isFirm: true },
    ...stated,
  ];
}

function standsAlone({ text, heading }: Sentence): boolean {
  const words = wordCount(text);
  const meaning = meaningOf(heading);
  const isElsewhere = meaning === "criteria" || meaning === "excluded" || /constraint/.test(heading);
  // Under "Expected", "it" is what the issue is about.
  const own = meaning === "expected" && words > 3 ? text.replace(/^(?:it )?should/i, "x") : text;
  const isUnfit = [NEEDS_ITS_CONTEXT, DOUBT, ABOUT_THE_WORK, CONSTRAINT].some((cue) => cue.test(own));
  return words >= 3 && words <= 40 && !isElsewhere && !isUnfit && vagueWordIn(text) === undefined;
}
