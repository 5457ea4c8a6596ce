import type { RESULTS } from "../core/events.ts";
import type { Criterion } from "./types.ts";

export type Result = (typeof RESULTS)[number];

type Judged = { readonly weight: Criterion["weight"]; readonly result: Result; readonly isMet: boolean };

/** The share of criteria that are met, with essential ones counted twice. */
export function scoreOf(criteria: readonly Judged[]): number {
  const points = (some: readonly Judged[]) =>
    some.reduce((sum, { weight }) => sum + (weight === "essential" ? 2 : 1), 0);
  return criteria.length === 0 ? 1 : points(criteria.filter(({ isMet }) => isMet)) / points(criteria);
}

export function satisfiesContract(criteria: readonly Judged[], threshold: number): boolean {
  return scoreOf(criteria) >= threshold && criteria.every(({ weight, isMet }) => weight !== "essential" || isMet);
}

/** As in "2 of 3 criteria proved". It says "proved" only when that is how each was met. */
export function tallyOf(criteria: readonly Judged[]): string {
  const met = criteria.filter(({ isMet }) => isMet);
  const verb = met.every(({ result }) => result === "proved") ? "proved" : "met";
  return `${met.length} of ${criteria.length} ${criteria.length === 1 ? "criterion" : "criteria"} ${verb}`;
}
