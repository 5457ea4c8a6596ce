import type { Criterion } from "./types.ts";

export const RESULTS = ["proved", "accepted", "unproven", "failed"] as const;

export type Result = (typeof RESULTS)[number];

type Judged = { readonly weight: Criterion["weight"]; readonly result: Result };

export function isMet(result: Result): boolean {
  return result === "proved" || result === "accepted";
}

/** The share of criteria that are met, with essential ones counted twice. */
export function scoreOf(criteria: readonly Judged[]): number {
  const points = (some: readonly Judged[]) =>
    some.reduce((sum, { weight }) => sum + (weight === "essential" ? 2 : 1), 0);
  return criteria.length === 0 ? 1 : points(criteria.filter(({ result }) => isMet(result))) / points(criteria);
}

export function satisfiesContract(criteria: readonly Judged[], threshold: number): boolean {
  return (
    scoreOf(criteria) >= threshold && criteria.every(({ weight, result }) => weight !== "essential" || isMet(result))
  );
}
