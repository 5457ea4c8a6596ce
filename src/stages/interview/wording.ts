import type { Escalation } from "../../core/escalation.ts";
import type { Markdown } from "../../core/wanted.ts";
import { PRINCIPLES } from "../../spec/brief.ts";
import { howToAnswer, type Question, questionsText } from "../../spec/questions.ts";
import { blocks, code, details, join, md, table } from "../../thread/safe-text.ts";
import type { Rating } from "./assess.ts";

export const STALL = "interview";
export const ASSUME = "assume";

type RoundFacts = {
  /** What the round before asked. */
  readonly earlier: readonly Question[];
  readonly previousAmbiguity: number | undefined;
  readonly strayPicks: readonly string[];
  readonly unreadSpecs: readonly string[];
  readonly usesModel: boolean;
};

export function roundText(rating: Rating, facts: RoundFacts): Markdown {
  if (rating.isEmpty) {
    return blocks(
      md`### This issue has no description yet`,
      rating.questions[0]?.text,
      md`**Next:** edit the issue or reply here. Two or three sentences are enough.`,
    );
  }
  const { questions } = rating;
  const count = ["One", "Two", "Three"][questions.length - 1];
  const noun = questions.length > 1 ? "questions" : "question";
  const isRepeat = questions.every(({ text }) => facts.earlier.some((asked) => asked.text === text));
  return blocks(
    isRepeat
      ? md`### ${count} ${noun} still open`
      : md`### ${count}${facts.earlier.length > 0 && md` more`} ${noun} before the spec`,
    facts.strayPicks.length > 0 &&
      md`There was no option ${join(facts.strayPicks.map(code), " or ")} in the last round.`,
    ...facts.unreadSpecs,
    questionsText(questions),
    howToAnswer(questions),
    scoreText(rating, facts),
  );
}

function scoreText(rating: Rating, { previousAmbiguity, usesModel }: RoundFacts): Markdown {
  const change = previousAmbiguity === undefined ? "" : `, was ${previousAmbiguity.toFixed(2)}`;
  const summary = `Ambiguity ${rating.ambiguity.toFixed(2)}${change}${usesModel ? "" : " · no model was used"}`;
  const principles = rating.questions.map(
    (question, index) =>
      `${index + 1}: ${rating.contradictions.includes(question) ? "Continuity (a contradiction)" : PRINCIPLES[question.dimension]}`,
  );
  return details(
    summary,
    blocks(dimensionTable(rating), `The principle behind each question. ${principles.join("; ")}.`),
  );
}

function dimensionTable({ dimensions }: Rating): Markdown {
  const rows = dimensions.map(({ dimension, clarity, weight, isBelowFloor }) => [
    dimension,
    PRINCIPLES[dimension],
    `${clarity.toFixed(2)}${isBelowFloor ? " (too low)" : ""}`,
    weight.toFixed(2),
  ]);
  return table(["Dimension", "Principle", "Clarity", "Weight"], rows);
}

export function scoreReport(name: string, rating: Rating, usesModel: boolean): Markdown {
  const state = rating.isEmpty
    ? "the issue has no description"
    : rating.isReady
      ? "ready for a spec"
      : "not ready for a spec";
  return blocks(
    md`### ${name}: ambiguity ${rating.ambiguity.toFixed(2)}, ${state}`,
    !rating.isEmpty && dimensionTable(rating),
    questionsText(rating.questions),
    !usesModel && "No model was used.",
  );
}

export function conclusionText({ ambiguity, isReady }: Rating): Markdown {
  const state = isReady ? "The issue is clear" : "The interview has ended";
  return blocks(
    md`### ${state} (ambiguity ${ambiguity.toFixed(2)})`,
    md`**Next:** the spec follows as a pull request.`,
  );
}

export function stall(reason: string, questions: readonly Question[], round: number): Escalation {
  return {
    cause: STALL,
    mark: round,
    reason: `${reason} Still open:`,
    evidence: questions.map(({ text, assumption }) =>
      assumption ? `${text} (Assumption, if nobody answers: ${assumption})` : text,
    ),
    choices: [
      { id: ASSUME, label: "Go on to the spec under those assumptions" },
      { id: "ask", label: "Keep asking, after you have answered or edited the issue" },
    ],
  };
}
