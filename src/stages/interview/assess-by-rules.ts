import { DIMENSIONS } from "../../core/events.ts";
import type { Dimension, Transcript } from "../../spec/brief.ts";
import { type Cues, cuesIn } from "../../spec/cues.ts";
import { DOUBT } from "../../spec/expectations.ts";
import type { ListedCriteria } from "../../spec/listed.ts";
import { filesNamedIn } from "../../spec/relevant-files.ts";
import { wordCount } from "../../spec/sentences.ts";
import { statedIn } from "../../spec/stated.ts";
import type { AssessInput, Assessment } from "./assessment.ts";
import { isSpecific, questionAbout } from "./question-bank.ts";

const DECIDED = 0.95;

export function assessByRules({ transcript, listed, sources }: AssessInput): Assessment {
  const cues = cuesIn(transcript);
  const count = listed.criteria.length + statedIn(transcript, listed).length;
  const clarity = {
    goal: goalClarity(transcript, cues, count),
    constraints: constraintsClarity(cues, count),
    success: successClarity(cues, count),
    priority: priorityClarity(listed, count),
    context: contextClarity(cues, filesNamedIn(transcript.title, cues, sources)),
  };
  const undecided = DIMENSIONS.filter(
    (dimension) => !isDecided(dimension, transcript) || (dimension === "success" && count === 0),
  );
  return {
    // The cues are read from the thread by code, so no rating rests on a quote that might be invented.
    ratings: DIMENSIONS.map((dimension) => ({
      dimension,
      quote: transcript.title,
      doesNotApplyBecause: "",
      clarity: undecided.includes(dimension) ? Number(clarity[dimension].toFixed(2)) : DECIDED,
    })),
    contradictions: [],
    workType: cues.isEngineering ? "engineering" : "user-value",
    questions: undecided.map((dimension) => questionAbout(dimension, transcript, cues)),
  };
}

function isDecided(dimension: Dimension, { decisions }: Transcript): boolean {
  return decisions.some((decision) => {
    if (decision.dimension !== dimension) return false;
    if (!decision.isOwnWords) return true;
    if (DOUBT.test(decision.text)) return false;
    return dimension !== "goal" || wordCount(decision.text) >= 4;
  });
}

function goalClarity({ title }: Transcript, cues: Cues, criteria: number): number {
  const stated = criteria > 0 ? 0.35 : cues.saysWhatIsWanted || cues.expectations.length > 0 ? 0.15 : 0;
  const shown = (cues.hasExample ? 0.15 : 0) + (cues.proposesAFix ? 0.1 : 0);
  // The first sentences tell most, and each further one a little less.
  const told = 0.25 * (1 - Math.exp(-(cues.words + 3 * cues.codeLines) / 120));
  const doubt = 0.05 * Math.min(3, cues.doubts.length);
  return Math.max(0.1, Math.min(DECIDED, 0.2 + (isSpecific(title) ? 0.2 : 0) + stated + shown + told - doubt));
}

/** A fix comes with its constraint: all else stays as it is. So, nearly, does work with a list of criteria. */
function constraintsClarity({ constraints, exclusions, intent }: Cues, criteria: number): number {
  if (constraints.length + exclusions.length > 0) return 0.9;
  if (intent === "bug") return 0.8;
  return criteria >= 2 ? 0.7 : 0.4;
}

function successClarity({ expectations, hasExample, error, saysWhatIsWanted }: Cues, criteria: number): number {
  if (criteria > 0) return criteria > 1 || hasExample ? 0.9 : 0.8;
  return 0.15 + (saysWhatIsWanted || expectations.length > 0 ? 0.2 : 0) + (hasExample ? 0.15 : 0) + (error ? 0.1 : 0);
}

/** With one thing asked for, there is nothing to rank. */
function priorityClarity(listed: ListedCriteria, criteria: number): number {
  return criteria <= 1 || listed.criteria.some(({ weight }) => weight) ? 0.9 : criteria <= 4 ? 0.8 : 0.5;
}

function contextClarity({ names, hasExample }: Cues, files: readonly string[]): number {
  if (files.length > 0) return 0.9;
  if (names.length === 0) return hasExample ? 0.6 : 0.3;
  return Math.min(0.9, 0.7 + 0.05 * names.length);
}
