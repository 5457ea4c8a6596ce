import { oneLine } from "../thread/markdown.ts";
import type { Decision, Transcript } from "./brief.ts";
import { DOUBT } from "./expectations.ts";
import { describeLeftOut, describeLeftOutOf } from "./left-out.ts";
import { type Numbered, numbered } from "./numbering.ts";
import { type Question, WHAT_TESTS_SHOW } from "./questions.ts";
import { type Entry, wordsOf } from "./reader/entry.ts";
import { type Listing, listingIn } from "./reader/index.ts";
import { treeOf } from "./reader/tree.ts";
import { splitSentences } from "./sentences.ts";
import { fateOf, isAboutItem, isVague, questionAboutItem } from "./vague-items.ts";

/** All that people have listed as a goal's criteria. Each item is in `criteria`, word for word, or in `leftOut`. */
export type ListedCriteria = {
  readonly criteria: readonly Numbered[];
  readonly leftOut: readonly string[];
  /** One for each vague item that nobody has spoken about. Until then its kind is `manual`. */
  readonly questions: readonly Question[];
  /** Further criteria are numbered from here. */
  readonly highest: number;
};

type Source = { readonly listing: Listing; readonly url: string; readonly path?: string };

const SMALL_TALK =
  /^(?:I|we|let me|thanks?|thank you|ok(?:ay)?|sorry|good|great|sure|will|cc|ping)\b(?! (?:\w+ )?(?:expect|want|need|get|see|can)\b)/i;

export function listedIn(transcript: Transcript): ListedCriteria {
  const criteria: Numbered[] = [];
  const leftOut = [...transcript.namedSpecs.unread];
  const questions: Question[] = [];
  let highest = 0;

  for (const { listing, url, path } of sourcesIn(transcript)) {
    const fresh = listing.listed.filter(({ text }) => !criteria.some((known) => known.text === text));
    const numbering = numbered(fresh, highest);
    highest = numbering.highest;
    leftOut.push(...(path ? describeLeftOutOf(path, listing.leftOut) : listing.leftOut.map(describeLeftOut)));
    for (const criterion of numbering.criteria) {
      const { text, kind } = criterion;
      const vague = kind !== "manual" && isVague(text) ? fateOf(text, transcript.decisions) : undefined;
      if (vague?.fate === "open") questions.push(questionAboutItem(text));
      if (vague?.fate === "dropped")
        leftOut.push(describeLeftOut({ text, reason: "that was chosen in the interview" }));
      else if (vague?.fate === "explained") criteria.push(explained(criterion, vague.answer));
      else criteria.push({ ...criterion, kind: vague ? "manual" : kind, source: url });
    }
  }
  return { criteria, leftOut, questions, highest };
}

/** What a person wrote when asked what tests must show. Each list item is a criterion, or with no list each sentence. */
export function listingInAnswer(text: string): Listing {
  const isStatement = (sentence: string) =>
    !SMALL_TALK.test(sentence) && !DOUBT.test(sentence) && (wordsOf(sentence).length > 2 || sentence.includes("`"));
  const inSentences = (entry: Entry): Entry[] =>
    entry.form === "prose"
      ? splitSentences(entry.text)
          .filter(isStatement)
          .map((sentence) => ({ ...entry, text: sentence }))
      : [entry];
  return listingIn(treeOf(text).flatMap(inSentences), "answer");
}

function sourcesIn({ namedSpecs, issue, decisions, comments }: Transcript): Source[] {
  const answers = decisions.filter(
    ({ dimension, question, isOwnWords }) => dimension === "success" && isOwnWords && !isAboutItem(question),
  );
  const afterthoughts = decisions
    .filter(({ question }) => isAboutItem(question))
    .map((answer) => ({ ...answer, text: answer.text.split("\n\n").slice(1).join("\n\n") }));
  const replies = [...answers, ...afterthoughts, ...comments].sort((a, b) => (a.order ?? 0) - (b.order ?? 0));
  return [
    ...namedSpecs.files.map(({ path, text }) => ({ listing: listingIn(treeOf(text)), url: issue.url, path })),
    { listing: listingIn(treeOf(issue.text)), url: issue.url },
    ...replies.map((reply) => {
      const isAnswer = answers.some((answer) => answer === reply && answer.question.startsWith(WHAT_TESTS_SHOW));
      return {
        listing: isAnswer ? listingInAnswer(reply.text) : listingIn(treeOf(reply.text), "reply"),
        url: reply.url,
      };
    }),
  ];
}

function explained(criterion: Numbered, answer: Decision): Numbered {
  const text = `“${criterion.text}”: ${oneLine(answer.text)}`;
  const isStillVague = isVague(answer.text) || isVague(text) || DOUBT.test(answer.text);
  return { ...criterion, text, kind: isStillVague ? "manual" : criterion.kind, source: answer.url };
}
