import { openCodebase, sourceFiles } from "../../code/codebase.ts";
import { glimpseOf } from "../../code/show.ts";
import type { Ports } from "../../config/ports.ts";
import { type Transcript, topicOf } from "../../spec/brief.ts";
import { listedIn } from "../../spec/listed.ts";
import { MAX_QUESTIONS, type Question } from "../../spec/questions.ts";
import type { WorkType } from "../../spec/types.ts";
import { type Score, scoreAmbiguity } from "./ambiguity.ts";
import { assessStep, scoreAssessment } from "./assess-step.ts";
import { saysNothing } from "./issue-text.ts";
import { BRIEF_QUESTION } from "./question-bank.ts";

const CLEAR_ENOUGH = 0.8;
/** With its heading, its next step and its folded score, a round then stays under 1,200 visible characters. */
const MAX_ROUND_LENGTH = 900;

export type Rating = Score & {
  readonly isEmpty: boolean;
  readonly workType: WorkType;
  /** What is most worth asking, in order; none when the issue is ready. */
  readonly questions: readonly Question[];
  readonly contradictions: readonly Question[];
  /** What would be taken as true if the interview ended now. */
  readonly assumptions: readonly string[];
};

/** Rates all that has been said, with one model call, or none for an empty issue or one that names its spec. */
export async function assess(transcript: Transcript, { ask, repo, config, usesModel }: Ports): Promise<Rating> {
  const paths = await repo.paths();
  const sources = sourceFiles(paths, config.checks.testFiles);
  const projectType = sources.length > 0 ? "existing" : "new";
  const threshold = config.interview.ambiguityThreshold;

  if (transcript.namedSpecs.files.length > 0) {
    const all = { goal: 1, constraints: 1, success: 1, priority: 1, context: 1 };
    const score = scoreAmbiguity(all, 0, projectType, threshold);
    return { ...score, isEmpty: false, contradictions: [], workType: "user-value", questions: [], assumptions: [] };
  }
  if ([transcript.issue, ...transcript.comments, ...transcript.decisions].every(({ text }) => saysNothing(text))) {
    const nothing = { goal: 0, constraints: 0, success: 0, priority: 0, context: 0 };
    const score = scoreAmbiguity(nothing, 0, projectType, threshold);
    return {
      ...score,
      isEmpty: true,
      contradictions: [],
      workType: "user-value",
      questions: [BRIEF_QUESTION],
      assumptions: [BRIEF_QUESTION.assumption],
    };
  }

  const glimpse = usesModel
    ? glimpseOf(await openCodebase(repo, topicOf(transcript), config.checks.testFiles))
    : undefined;
  const listed = listedIn(transcript);
  const input = { transcript, listed, projectType, threshold, paths, sources, glimpse } as const;
  const assessment = await ask(assessStep, input);
  const score = scoreAssessment(assessment, input);

  const about = (dimensions: Score["dimensions"]) =>
    dimensions.flatMap(({ dimension }) => assessment.questions.filter((question) => question.dimension === dimension));
  const unclear = score.dimensions.filter(
    ({ dimension, clarity }) => clarity < CLEAR_ENOUGH && !(dimension === "success" && listed.questions.length > 0),
  );
  const needed = [...assessment.contradictions, ...listed.questions, ...about(unclear)];
  const open = score.isReady
    ? []
    : needed.length > 0
      ? needed
      : [...about(score.dimensions), ...assessment.questions].slice(0, 1);
  return {
    ...score,
    isEmpty: false,
    workType: assessment.workType,
    questions: thatFit(open.slice(0, MAX_QUESTIONS)),
    contradictions: assessment.contradictions,
    assumptions: open.map(({ assumption }) => assumption).filter((assumption) => assumption !== ""),
  };
}

function thatFit(questions: readonly Question[]): Question[] {
  const lengthOf = ({ text, options }: Question) => text.length + options.join("a  ").length + " (recommended)".length;
  return questions.filter(
    (_, index) =>
      index === 0 ||
      questions.slice(0, index + 1).reduce((sum, question) => sum + lengthOf(question), 0) <= MAX_ROUND_LENGTH,
  );
}
