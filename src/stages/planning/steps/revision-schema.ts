import { z } from "zod";
import { KINDS, WEIGHTS } from "../../../core/events.ts";
import type { Plan, Spec } from "../../../spec/types.ts";
import type { Part } from "../feedback-parts.ts";
import { line, lines } from "./lines.ts";
import { storySchema, taskSchema } from "./plan.ts";

export const SPEC_LISTS = ["inScope", "outOfScope", "constraints", "assumptions", "openPoints", "ontology"] as const;
export const PLAN_LISTS = ["risks", "must", "mustNot"] as const;

export type RevisionInput = {
  readonly spec: Spec;
  readonly plan: Plan;
  readonly feedback: readonly Part[];
  readonly paths: readonly string[];
  /** No id is ever used again, since tests are tagged with it. */
  readonly nextCriterion: number;
  readonly isAmendment: boolean;
};

export const listEdit = z.object({ list: z.enum([...SPEC_LISTS, ...PLAN_LISTS]), text: line });

// Only what changes is stated, so that whatever people have edited by hand stays as they left it.
export const schema = z.object({
  parts: z.array(z.object({ number: z.number().int(), notAppliedBecause: z.string() })),
  reply: line,
  goal: z.string(),
  direction: z.string(),
  criteria: z.array(
    z.object({
      id: z.string().regex(/^AC-[1-9][0-9]*$/),
      text: line,
      kind: z.enum(KINDS),
      weight: z.enum(WEIGHTS),
      source: z.number().int(),
    }),
  ),
  tasks: z.array(taskSchema),
  stories: z.array(storySchema.extend({ id: z.string().regex(/^S-[1-9][0-9]*$/) })),
  removeIds: lines,
  addLines: z.array(listEdit),
  removeLines: z.array(listEdit),
});

export type Revision = z.infer<typeof schema>;
