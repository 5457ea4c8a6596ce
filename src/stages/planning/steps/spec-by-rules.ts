import type { Brief, Decision, Dimension } from "../../../spec/brief.ts";
import { cuesIn } from "../../../spec/cues.ts";
import type { ListedCriteria } from "../../../spec/listed.ts";
import { fromTitle, kindByRules, statedIn } from "../../../spec/stated.ts";
import { bareTitle } from "../../../spec/title.ts";
import { oneLine } from "../../../thread/markdown.ts";
import type { SpecDraft } from "./spec-draft.ts";

const MAX_OPEN_POINTS = 3;

/** A spec in the words of the issue and its answers. Nothing is added to them. */
export function specByRules(brief: Brief, listed: ListedCriteria, numberOf: (url: string) => number): SpecDraft {
  const cues = cuesIn(brief);
  const title = bareTitle(brief.title);
  const answers = (dimension: Dimension) => brief.decisions.filter((decision) => decision.dimension === dimension);
  const texts = (decisions: readonly Decision[]) => decisions.map(({ text }) => oneLine(text));
  const ownGoal = answers("goal").findLast(({ isOwnWords }) => isOwnWords);
  const isOnlyFirstEssential = answers("priority").some(({ text }) => /^only the first\b/i.test(text));
  const weightAt = (place: number) => (isOnlyFirstEssential && place > 0 ? "supplementary" : "essential");
  const stated = statedIn(brief, listed);

  return {
    goal: ownGoal ? oneLine(ownGoal.text) : cues.intent === "bug" && !/^fix/i.test(title) ? `Fix: ${title}` : title,
    listed: listed.criteria.map(({ id, text }, place) => ({
      id,
      kind: kindByRules(text),
      weight: weightAt(place),
      leftOutBecause: "",
    })),
    criteria: (stated.length + listed.criteria.length > 0 ? stated : [fromTitle(brief)]).map(
      ({ text, kind, url }, place) => ({
        text: oneLine(text),
        kind,
        weight: weightAt(listed.criteria.length + place),
        source: numberOf(url),
      }),
    ),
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
