import { z } from "zod";
import type { Glimpse } from "../../code/show.ts";
import { DIMENSIONS, WORK_TYPES } from "../../core/events.ts";
import type { Transcript } from "../../spec/brief.ts";
import type { ListedCriteria } from "../../spec/listed.ts";
import { questionSchema } from "../../spec/questions.ts";
import type { ProjectType } from "./ambiguity.ts";

export type AssessInput = {
  readonly transcript: Transcript;
  readonly listed: ListedCriteria;
  readonly projectType: ProjectType;
  readonly threshold: number;
  readonly paths: readonly string[];
  /** Those among them that hold the product's code. */
  readonly sources: readonly string[];
  /** Only for a model. */
  readonly glimpse: Glimpse | undefined;
};

export const schema = z.object({
  ratings: z.array(
    z.object({
      dimension: z.enum(DIMENSIONS),
      quote: z.string(),
      doesNotApplyBecause: z.string(),
      clarity: z.number().min(0).max(1),
    }),
  ),
  contradictions: z.array(questionSchema),
  workType: z.enum(WORK_TYPES),
  questions: z.array(questionSchema),
});

export type Assessment = z.infer<typeof schema>;
