import { DIMENSIONS } from "../../core/events.ts";
import type { Dimension } from "../../spec/brief.ts";

export type ProjectType = "new" | "existing";
export type Clarity = { readonly [dimension in Dimension]: number };

const WEIGHTS: { readonly [type in ProjectType]: Clarity } = {
  new: { goal: 0.4, constraints: 0.25, success: 0.2, priority: 0.15, context: 0 },
  existing: { goal: 0.3, constraints: 0.2, success: 0.15, priority: 0.15, context: 0.2 },
};

const FLOORS: Clarity = { goal: 0.75, constraints: 0.65, success: 0.7, priority: 0, context: 0.6 };

export type Score = {
  readonly ambiguity: number;
  readonly isReady: boolean;
  /** The dimensions that count in this project, those most worth a question first. */
  readonly dimensions: readonly {
    readonly dimension: Dimension;
    readonly clarity: number;
    readonly weight: number;
    readonly isBelowFloor: boolean;
  }[];
};

export function scoreAmbiguity(clarity: Clarity, contradictions: number, type: ProjectType, threshold: number): Score {
  const gap = (rated: { weight: number; clarity: number }) => rated.weight * (1 - rated.clarity);
  const dimensions = DIMENSIONS.filter((dimension) => WEIGHTS[type][dimension] > 0)
    .map((dimension) => ({
      dimension,
      clarity: clarity[dimension],
      weight: WEIGHTS[type][dimension],
      isBelowFloor: clarity[dimension] < FLOORS[dimension],
    }))
    .sort((a, b) => Number(b.isBelowFloor) - Number(a.isBelowFloor) || gap(b) - gap(a));
  const penalty = contradictions > 0 ? 0.05 + 0.1 * Math.min(contradictions / 3, 1) : 0;
  const unclear = dimensions.reduce((sum, rated) => sum + gap(rated), penalty);
  const ambiguity = Number(Math.min(1, unclear).toFixed(3));
  const isReady =
    ambiguity <= threshold && contradictions === 0 && !dimensions.some(({ isBelowFloor }) => isBelowFloor);
  return { ambiguity, isReady, dimensions };
}
