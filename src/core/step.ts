import type { ZodType } from "zod";
import type { Problem } from "./problem.ts";
import type { Tier } from "./role.ts";

/** One question for a model, with the means to check its answer and to answer without one. */
export type Step<I, O> = {
  /** The folder in `skills/` that holds the prompt. */
  readonly skill: string;
  readonly schema: ZodType<O>;
  /** What the model sees, when that is less than the input that code checks it against. A string is shown as it is, and all else as YAML. */
  show?(input: I): unknown;
  /** The tier, where the input decides it and not the skill. */
  tier?(input: I): Tier;
  /** Tells apart the questions that one pass puts to the same skill, so that each answer is kept. */
  subject?(input: I): string;
  /** With this, a second try goes one tier up, and if that fails too this stands in and no person is called. */
  inDoubt?(input: I): O;
  verify(output: O, input: I): Problem[];
  byRules(input: I): O;
};

/** Returns an answer that passed its schema and its verifier, or throws `Suspended` or `NeedsPerson`. */
export type Ask = <I, O>(step: Step<I, O>, input: I) => Promise<O>;
