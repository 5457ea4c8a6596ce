import type { ZodType } from "zod";
import type { Problem } from "./problem.ts";

/** One question for a model, with the means to check its answer and to answer without one. */
export type Step<I, O> = {
  /** The folder in `skills/` that holds the prompt. */
  readonly skill: string;
  readonly schema: ZodType<O>;
  /** What the model sees, when that is less than the input that code checks it against. */
  show?(input: I): unknown;
  verify(output: O, input: I): Problem[];
  byRules(input: I): O;
};

/** Returns an answer that passed its schema and its verifier, or throws `Suspended` or `NeedsPerson`. */
export type Ask = <I, O>(step: Step<I, O>, input: I) => Promise<O>;
