import type { Ports } from "../../config/ports.ts";
import type { Transcript } from "../../spec/brief.ts";
import { sourceFiles } from "../../spec/relevant-files.ts";
import type { WorkType } from "../../spec/types.ts";
import { clip } from "../../thread/markdown.ts";
import { visibleText } from "../../thread/own-words.ts";
import { type Score, scoreAmbiguity } from "./ambiguity.ts";
import { assessStep, scoreAssessment } from "./assess-step.ts";
import { saysNothing } from "./issue-text.ts";
import { MAX_QUESTIONS, type Question } from "./question.ts";
import { BRIEF_QUESTION } from "./question-bank.ts";

const CLEAR_ENOUGH = 0.8;
const MAX_README = 6_000;

export type Rating = Score & {
  readonly isEmpty: boolean;
  readonly workType: WorkType;
  /** What is most worth asking, in order; none when the issue is ready. */
  readonly questions: readonly Question[];
  /** What would be taken as true if the interview ended now. */
  readonly assumptions: readonly string[];
};

/** Rates all that has been said, with one model call, or none for an empty issue. */
export async function assess(transcript: Transcript, { ask, repo, config }: Ports): Promise<Rating> {
  const paths = await repo.paths();
  const projectType = sourceFiles(paths).length > 0 ? "existing" : "new";
  const threshold = config.interview.ambiguityThreshold;

  if ([transcript.issue, ...transcript.comments, ...transcript.decisions].every(({ text }) => saysNothing(text))) {
    const nothing = { goal: 0, constraints: 0, success: 0, priority: 0, context: 0 };
    const score = scoreAmbiguity(nothing, 0, projectType, threshold);
    return {
      ...score,
      isEmpty: true,
      workType: "user-value",
      questions: [BRIEF_QUESTION],
      assumptions: [BRIEF_QUESTION.assumption],
    };
  }

  const readmePath = paths.find((path) => /^readme(?:\.\w+)?$/i.test(path));
  const readme = visibleText(clip((readmePath && (await repo.read(readmePath))) ?? "", MAX_README));
  const input = { transcript, projectType, threshold, paths, readme } as const;
  const assessment = await ask(assessStep, input);
  const score = scoreAssessment(assessment, input);

  const about = (dimensions: Score["dimensions"]) =>
    dimensions.flatMap(({ dimension }) => assessment.questions.filter((question) => question.dimension === dimension));
  const needed = [
    ...assessment.contradictions,
    ...about(score.dimensions.filter(({ clarity }) => clarity < CLEAR_ENOUGH)),
  ];
  const open = score.isReady
    ? []
    : needed.length > 0
      ? needed
      : [...about(score.dimensions), ...assessment.questions].slice(0, 1);
  return {
    ...score,
    isEmpty: false,
    workType: assessment.workType,
    questions: open.slice(0, MAX_QUESTIONS),
    assumptions: open.map(({ assumption }) => assumption).filter((assumption) => assumption !== ""),
  };
}
