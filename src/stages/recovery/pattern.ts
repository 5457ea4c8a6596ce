import { PERSONAS } from "../../core/events.ts";
import type { Attempt, Persona } from "../../spec/attempts.ts";

export type Pattern = "oscillation" | "no drift" | "diminishing returns" | "spinning";

const PERSONA_FOR: { readonly [pattern in Pattern]: Persona } = {
  oscillation: "Simplicity",
  "no drift": "Reification",
  "diminishing returns": "Invariance",
  spinning: "Multistability",
};

/** Read from what failed in the last three attempts. With fewer there is none. */
export function patternOf(attempts: readonly Attempt[]): Pattern | undefined {
  const [first, second, third] = attempts.slice(-3).map(({ failing }) => failing);
  if (!first || !second || !third) return undefined;
  if (third.some((id) => first.includes(id) && !second.includes(id))) return "oscillation";
  if (new Set([first, second, third].map((ids) => ids.toSorted().join())).size === 1) return "no drift";
  const [earlierGain, gain] = [first.length - second.length, second.length - third.length];
  return gain > 0 && gain <= earlierGain ? "diminishing returns" : "spinning";
}

/** The pattern's own persona or, if that has had its turn, the first that has not. */
export function personaFor(pattern: Pattern, attempts: readonly Attempt[]): Persona | undefined {
  return [PERSONA_FOR[pattern], ...PERSONAS].find((name) => !attempts.some(({ persona }) => persona === name));
}
