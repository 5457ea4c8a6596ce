import type { EventOf } from "../core/events.ts";

/** The key of a pull request's one verdict comment. */
export const VERDICT = "verdict";

/** What a verdict comment records, for the goal's phase gate and for `accept`. */
export type RecordedVerdict = EventOf<"verdict">;
export type CriterionOutcome = RecordedVerdict["criteria"][number];
export type ProvingTest = NonNullable<CriterionOutcome["provedBy"]>[number];
