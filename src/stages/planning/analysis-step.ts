import { z } from "zod";
import type { File } from "../../core/repo.ts";
import type { Step } from "../../core/step.ts";
import { type Analysis, FEASIBILITIES, type Spec } from "../../spec/types.ts";
import { line, lines } from "./spec-step.ts";

type AnalysisInput = { readonly spec: Spec; readonly files: readonly File[] };

export const analysisStep: Step<AnalysisInput, Analysis> = {
  skill: "tech-lead",
  schema: z.object({
    direction: line,
    files: lines,
    patterns: lines,
    alternatives: lines,
    risks: lines,
    must: lines,
    mustNot: lines,
    feasibility: z.enum(FEASIBILITIES),
  }),
  verify: (analysis, { files }) =>
    analysis.files
      .filter((path) => !files.some((file) => file.path === path))
      .map((path) => ({ message: `${path} is not among the files that you were shown` })),
  byRules: ({ spec, files }) => ({
    feasibility: "feasible",
    direction:
      files.length > 0
        ? "Start from the files that the issue names. No model was used, so the code has not been read."
        : "The implementer picks the approach. No model was used, so the code has not been read.",
    files: files.map(({ path }) => path),
    patterns: [],
    alternatives: [],
    risks: [],
    must: spec.constraints,
    mustNot: spec.outOfScope,
  }),
};
