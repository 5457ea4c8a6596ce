import { DIMENSIONS } from "../../core/events.ts";
import { shallowest } from "../../core/repo.ts";
import type { Step } from "../../core/step.ts";
import type { Dimension } from "../../spec/brief.ts";
import type { ListedCriteria } from "../../spec/listed.ts";
import { oneLine } from "../../thread/markdown.ts";
import { type Clarity, type Score, scoreAmbiguity } from "./ambiguity.ts";
import { assessByRules } from "./assess-by-rules.ts";
import { type AssessInput, type Assessment, schema } from "./assessment.ts";

const UNSUPPORTED_CAP = 0.5;
const VAGUE_ITEMS_CAP = 0.65;
const MIN_QUOTE = 4;
const MAX_PATHS_SHOWN = 40;

export const assessStep: Step<AssessInput, Assessment> = {
  skill: "interviewer",
  schema,
  show: ({ transcript, projectType, paths, glimpse }) => ({
    repository: { projectType, topFiles: shallowest(paths, MAX_PATHS_SHOWN), ...glimpse },
    title: transcript.title,
    issue: transcript.issue.text,
    answers: transcript.decisions.map(({ question, text }) => ({ question, answer: text })),
    comments: transcript.comments.map(({ text }) => text),
  }),
  verify(assessment, input) {
    const unrated = DIMENSIONS.filter(
      (name) => assessment.ratings.filter(({ dimension }) => dimension === name).length !== 1,
    );
    if (unrated.length > 0) return [{ message: `rate each dimension exactly once: ${unrated.join(", ")}` }];
    const { isReady, dimensions } = scoreAssessment(assessment, input);
    const asked = [...assessment.questions, ...assessment.contradictions, ...input.listed.questions];
    if (isReady || asked.length > 0) return [];
    const weakest = dimensions[0]?.dimension;
    return [{ message: `with the quotes that were found, the issue is not yet clear: ask about ${weakest}` }];
  },
  byRules: assessByRules,
};

export function scoreAssessment({ ratings, contradictions }: Assessment, input: AssessInput): Score {
  const { title, issue, decisions, comments } = input.transcript;
  const { guides = [], code = [] } = input.glimpse ?? {};
  const said = [issue, ...decisions, ...comments, ...guides, ...code].map(({ text }) => text);
  const sources = [title, ...said, input.paths.join(" ")].map(comparable);

  const clarityOf = (name: Dimension) => {
    const {
      clarity = 0,
      quote = "",
      doesNotApplyBecause = "",
    } = ratings.find(({ dimension }) => dimension === name) ?? {};
    const quoted = comparable(quote);
    const isQuoted = sources.some((source) =>
      quoted.length >= MIN_QUOTE ? source.includes(quoted) : quoted !== "" && source === quoted,
    );
    const isExcused = doesNotApplyBecause.trim() !== "" && name !== "goal" && name !== "success";
    return isQuoted || isExcused ? clarity : Math.min(clarity, UNSUPPORTED_CAP);
  };
  const clarity: Clarity = {
    goal: clarityOf("goal"),
    constraints: clarityOf("constraints"),
    success: Math.min(clarityOf("success"), successCap(input.listed)),
    priority: clarityOf("priority"),
    context: clarityOf("context"),
  };
  return scoreAmbiguity(clarity, contradictions.length, input.projectType, input.threshold);
}

/** Under its floor while a listed item is vague, and higher with each answer, so that progress shows. */
function successCap({ questions }: ListedCriteria): number {
  return questions.length === 0 ? 1 : Number((VAGUE_ITEMS_CAP / Math.sqrt(questions.length)).toFixed(3));
}

/** Only letters and digits are compared, since a quote seldom keeps the Markdown around its words. */
function comparable(text: string): string {
  return oneLine(text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " "));
}
