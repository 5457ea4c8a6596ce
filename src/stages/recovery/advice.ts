import { z } from "zod";
import type { Change } from "../../core/change.ts";
import type { Attempt, Failure, Persona } from "../../spec/attempts.ts";

export type AdviceInput = Failure & {
  /** Without one, it is the tech lead who speaks. */
  readonly persona?: Persona;
  /** Oldest first, ending in the one that has just failed. */
  readonly attempts: readonly Attempt[];
  readonly changes: readonly Change[];
  readonly roles: readonly string[];
};

export const schema = z.object({
  observation: z.string().trim().min(1),
  move: z.string().trim().min(1),
  amendment: z.string().trim(),
});

export type Advice = z.infer<typeof schema>;
