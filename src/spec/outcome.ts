import { z } from "zod";
import { RESULTS } from "./score.ts";

/** The key of a pull request's one verdict comment. */
export const VERDICT = "verdict";

const provingTest = z.object({ titles: z.array(z.string()), file: z.string().optional() });

export const criterionOutcome = z.object({
  tag: z.string(),
  /** Names the criterion's wording, so that a result never carries over to an amended one. */
  wording: z.string(),
  result: z.enum(RESULTS),
  isMet: z.boolean(),
  /** The test that proved it, or who accepted it and why. */
  basis: z.string(),
  provedBy: z.array(provingTest).optional(),
});

/** What a verdict comment records, for the goal's phase gate and for `accept`. */
export const verdictEvent = z.object({
  type: z.literal("verdict"),
  key: z.string(),
  /** How many `verify` and `accept` commands it took in. After a merge, only another one reopens it. */
  requests: z.number(),
  commit: z.string(),
  diff: z.string(),
  state: z.enum(["success", "neutral", "pending", "failure"]),
  title: z.string(),
  alignment: z.number().optional(),
  drift: z.number().optional(),
  criteria: z.array(criterionOutcome),
  blockers: z.array(z.object({ id: z.string(), fingerprint: z.string() })),
});

export type ProvingTest = z.infer<typeof provingTest>;
export type CriterionOutcome = z.infer<typeof criterionOutcome>;
export type RecordedVerdict = z.infer<typeof verdictEvent>;
