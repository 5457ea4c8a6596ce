import { CHECK_NAMES } from "../../evidence/evidence.ts";
import type { Failure, Shortfall } from "../../spec/attempts.ts";
import { NOT_RUN, type Verdict } from "./types.ts";

/** Nothing, unless the verdict failed on something that another push could mend. */
export function failureIn({ state, score, criteria, blockers }: Verdict): Failure | undefined {
  if (
    state !== "failure" ||
    criteria.length + blockers.length === 0 ||
    blockers.some(({ id }) => id === "evidence" || id === NOT_RUN)
  )
    return undefined;
  const shortfalls: Shortfall[] = [
    ...criteria.flatMap((criterion) => {
      const { isMet, kind, text, basis, next } = criterion;
      if (isMet || kind === "manual" || next === undefined) return [];
      return [{ id: criterion.tag, kind: "criterion" as const, text: `${text} (${basis})`, next }];
    }),
    ...blockers.map(({ id, text, next, output }) => {
      const kind = CHECK_NAMES.some((name) => name === id) ? ("check" as const) : ("other" as const);
      return { id, kind, text, next, output };
    }),
  ];
  const met = criteria.filter(({ isMet }) => isMet).map((found) => ({ id: found.tag, basis: found.basis }));
  return shortfalls.length > 0 ? { score, shortfalls, met } : undefined;
}
