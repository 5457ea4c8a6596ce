import type { Dimension, Transcript } from "../../spec/brief.ts";
import type { Cues } from "../../spec/cues.ts";
import { vagueWordIn } from "../../spec/defects.ts";
import { type Question, questionOnTests } from "../../spec/questions.ts";
import { wordCount } from "../../spec/sentences.ts";
import { bareTitle } from "../../spec/title.ts";
import { clip } from "../../thread/markdown.ts";

const MAX_TITLE_IN_OPTION = 105;

type Wording = Omit<Question, "dimension">;

export const BRIEF_QUESTION: Question = {
  dimension: "goal",
  text: "What should change, for whom, and how will you tell that it works?",
  options: [],
  assumption: "The title is all that is known of the goal.",
};

export function isSpecific(title: string): boolean {
  return wordCount(title) >= 4 && vagueWordIn(title) === undefined;
}

export function questionAbout(dimension: Dimension, transcript: Transcript, cues: Cues): Question {
  const wording = { goal, constraints, success, priority, context }[dimension];
  return { dimension, ...wording(cues, clip(bareTitle(transcript.title), MAX_TITLE_IN_OPTION)) };
}

/** Whether there is enough in the issue for an option to point at. If not, only the author can say what is wanted. */
function describesACase({ intent, hasExample, words, names }: Cues, title: string): boolean {
  if (intent !== "bug" && vagueWordIn(title) !== undefined) return false;
  return hasExample || [isSpecific(title), words >= 15, names.length > 0].filter(Boolean).length >= 2;
}

function goal(cues: Cues, title: string): Wording {
  if (!describesACase(cues, title) && !isSpecific(title)) {
    return { ...BRIEF_QUESTION, text: "What should be possible afterwards that is not now, and for whom?" };
  }
  if (cues.intent !== "bug") {
    return withDefault(
      "How far should this go?",
      "Only the case that the issue describes",
      "That case, and every similar one in the project",
    );
  }
  const refusal = cues.error
    ? "Keep refusing that case, with an error that says why"
    : "Keep the behaviour, and document it";
  return withDefault("What should happen to the case you report?", "Fix the case that the issue reports", refusal);
}

function success(cues: Cues, title: string): Wording {
  const asTitled = `${title}${/\bshould\b/.test(title) ? "" : ", as the issue describes"}.`;
  return questionOnTests(cues, cues.isTitleAWish && describesACase(cues, title) ? [asTitled] : []);
}

function constraints(): Wording {
  return withDefault(
    "What must stay as it is?",
    "All other behaviour and public interfaces stay as they are",
    "All other behaviour stays as it is, and no dependency is added",
    "Interfaces may change, if the change is documented",
  );
}

function priority(): Wording {
  return withDefault(
    "Is all of it needed before this can ship?",
    "All of it is essential",
    "Only the first criterion is essential",
  );
}

function context(): Wording {
  return withDefault(
    "Where does the change belong? Name the file if you know it.",
    "The change goes into existing code, at a place that the implementer picks",
    "The change goes into a new module",
  );
}

function withDefault(text: string, recommended: string, ...others: string[]): Wording {
  return { text, options: [recommended, ...others], assumption: `${recommended}.` };
}
