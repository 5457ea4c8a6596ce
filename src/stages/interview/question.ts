import { z } from "zod";
import { DIMENSIONS } from "../../spec/brief.ts";

export const LETTERS = "abcd";
export const MAX_QUESTIONS = 3;

export const questionSchema = z.object({
  dimension: z.enum(DIMENSIONS),
  text: z.string().min(1),
  /** The first is the recommended one. With none, the question can only be answered in one's own words. */
  options: z.array(z.string().min(1)).max(LETTERS.length),
  /** What is taken as true if the question is never answered. */
  assumption: z.string(),
});

export type Question = z.infer<typeof questionSchema>;
