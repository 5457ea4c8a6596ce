import type { Brief, Decision, Dimension } from "../../../spec/brief.ts";
import { type Cues, cuesIn } from "../../../spec/cues.ts";
import { vagueWordIn } from "../../../spec/defects.ts";
import { type Expectation, expectationsInAnswer } from "../../../spec/expectations.ts";
import { bareTitle } from "../../../spec/title.ts";
import { oneLine } from "../../../thread/markdown.ts";
import type { SpecDraft } from "./spec.ts";

const MAX_OPEN_POINTS = 3;
const KEEPS =
  /\b(?:(?:should|must|will) (?:still|continue|keep|remain|stay)|still (?:works?|returns?|gives?|passes)|as before|unchanged)\b/i;

/** A spec in the words of the issue and its answers. Nothing is added to them. */
export function specByRules(brief: Brief, numberOf: (url: string) => number): SpecDraft {
  const cues = cuesIn(brief);
  const title = bareTitle(brief.title);
  const answers = (dimension: Dimension) => brief.decisions.filter((decision) => decision.dimension === dimension);
  const texts = (decisions: readonly Decision[]) => decisions.map(({ text }) => oneLine(text));
  const ownGoal = answers("goal").findLast(({ isOwnWords }) => isOwnWords);
  const expectations = agreedExpectations(cues, answers("success"));
  const isOnlyFirstEssential = answers("priority").some(({ text }) => /^only the first\b/i.test(text));
  const canBeOptional = expectations.some(({ isOptional }) => !isOptional);

  const criteria = expectations.map(({ text, url, isOptional }, index): SpecDraft["criteria"][number] => ({
    text,
    kind: KEEPS.test(text) ? "keep" : "new",
    weight: (isOnlyFirstEssential ? index > 0 : isOptional && canBeOptional) ? "supplementary" : "essential",
    source: numberOf(url),
  }));
  const fromTitle = {
    text: title,
    kind: vagueWordIn(title) ? "manual" : "new",
    weight: "essential",
    source: 0,
  } as const;
  return {
    goal: ownGoal ? oneLine(ownGoal.text) : cues.intent === "bug" && !/^fix/i.test(title) ? `Fix: ${title}` : title,
    criteria: criteria.length > 0 ? criteria : [fromTitle],
    inScope: texts([...answers("goal").filter(({ isOwnWords }) => !isOwnWords), ...answers("context")]),
    outOfScope: [...cues.exclusions],
    constraints: [...cues.constraints, ...texts(answers("constraints"))],
    assumptions: [],
    openPoints: cues.doubts
      .filter((text) => /^(?:should|shall|do we|which|what about)\b.{15,200}\?$/i.test(text))
      .slice(0, MAX_OPEN_POINTS),
    ontology: [],
  };
}

function agreedExpectations(cues: Cues, answers: readonly Decision[]): Expectation[] {
  const answered = answers.flatMap((answer) =>
    answer.isOwnWords
      ? expectationsInAnswer(answer)
      : [{ text: answer.text, url: answer.url, isFirm: true, isOptional: false }],
  );
  const all = [...cues.expectations.filter(({ isFirm }) => isFirm), ...answered];
  return all.filter(({ text }, index) => all.findIndex((other) => other.text === text) === index);
}
