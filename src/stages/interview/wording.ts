import type { Escalation } from "../../core/escalation.ts";
import type { Markdown } from "../../core/wanted.ts";
import { blocks, code, details, join, md, table } from "../../thread/safe-text.ts";
import { PRINCIPLES } from "./ambiguity.ts";
import type { Rating } from "./assess.ts";
import { LETTERS, type Question } from "./question.ts";

export const STALL = "interview";
export const ASSUME = "assume";

type RoundFacts = {
  readonly round: number;
  readonly previousAmbiguity: number | undefined;
  readonly strayPicks: readonly string[];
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
  return blocks(
    md`### ${count}${facts.round > 1 && md` more`} question${questions.length > 1 && "s"} before the spec`,
    facts.strayPicks.length > 0 &&
      md`There was no option ${join(facts.strayPicks.map(code), " or ")} in the last round.`,
    ...questions.map(questionText),
    md`**Next:** ${howToAnswer(questions)}`,
    scoreText(rating, facts),
  );
}

function questionText({ text, options }: Question, index: number): Markdown {
  const lettered = options.map(
    (option, place) => md`- **${LETTERS[place]}** ${option}${place === 0 && md` _(recommended)_`}`,
  );
  return blocks(md`**${index + 1}.** ${text}`, join(lettered, "\n"));
}

function howToAnswer(questions: readonly Question[]): Markdown {
  if (questions.length === 1 && questions[0]?.options.length === 0)
    return md`reply in your own words, or edit the issue. This one has no default.`;
  const numbers = (hasOptions: boolean) =>
    questions.flatMap(({ options }, index) => (options.length > 0 === hasOptions ? [index + 1] : []));
  const [lettered, open] = [numbers(true), numbers(false)];
  const picks = code(lettered.map((number) => `${number}a`).join(" "));
  if (open.length === 0) return md`reply ${picks}, or ${code("defaults")}, or in your own words.`;
  const inWords = md`answer ${join(open, " and ")} in your own words, on a line that starts ${code(`${open[0]}.`)}`;
  return lettered.length > 0 ? md`${inWords} For the rest, ${picks} or ${code("defaults")} will do.` : inWords;
}

function scoreText(rating: Rating, { previousAmbiguity, usesModel }: RoundFacts): Markdown {
  const change = previousAmbiguity === undefined ? "" : `, was ${previousAmbiguity.toFixed(2)}`;
  const summary = `Ambiguity ${rating.ambiguity.toFixed(2)}${change}${usesModel ? "" : " · no model was used"}`;
  return details(summary, dimensionTable(rating));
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
    ...rating.questions.map(questionText),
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

export function stall(reason: string, rating: Rating, round: number): Escalation {
  return {
    cause: STALL,
    mark: round,
    reason: `${reason} Still open:`,
    evidence: rating.questions.map(({ text, assumption }) =>
      assumption ? `${text} (Assumption, if nobody answers: ${assumption})` : text,
    ),
    choices: [
      { id: ASSUME, label: "Go on to the spec under those assumptions" },
      { id: "ask", label: "Keep asking, after you have answered or edited the issue" },
    ],
  };
}
