import { z } from "zod";
import type { File } from "../../../core/repo.ts";
import type { Step } from "../../../core/step.ts";
import { questionSchema } from "../../../spec/questions.ts";
import { FEASIBILITIES, type Spec } from "../../../spec/types.ts";
import { line, lines } from "./lines.ts";
import { showSpec } from "./spec.ts";

type AnalysisInput = {
  readonly spec: Spec;
  readonly files: readonly File[];
  readonly guides: readonly File[];
  readonly domains: readonly string[];
  readonly earlierQuestions: readonly string[];
  readonly mayAsk: boolean;
};

const schema = z.object({
  direction: line,
  files: lines,
  patterns: lines,
  alternatives: lines,
  risks: lines,
  must: lines,
  mustNot: lines,
  feasibility: z.enum(FEASIBILITIES),
  questions: z.array(questionSchema).max(1),
});

export const analysisStep: Step<AnalysisInput, z.infer<typeof schema>> = {
  skill: "tech-lead",
  schema,
  show: ({ spec, ...rest }) => ({ ...rest, spec: showSpec(spec) }),
  verify(analysis, { files, guides, mayAsk }) {
    const unseen = analysis.files.filter((path) => ![...files, ...guides].some((file) => file.path === path));
    const putOff = [analysis.direction, ...analysis.risks].filter((text) =>
      /\b(?:TBD|decide later|to be (?:decided|determined))\b/i.test(text),
    );
    return [
      ...unseen.map((path) => `${path} is not among the files that you were shown`),
      ...putOff.map((text) => `"${text}" leaves a decision for later: decide, and name the risk`),
      ...(analysis.questions.length > 0 && !mayAsk
        ? ["no more questions may be asked: decide, and name the risk"]
        : []),
    ].map((message) => ({ message }));
  },
  byRules: ({ spec, files }) => ({
    feasibility: "feasible",
    direction: `${files.length > 0 ? "Start from the files that the issue names." : "The implementer picks the approach."} No model was used, so the code has not been read.`,
    files: files.map(({ path }) => path),
    patterns: [],
    alternatives: [],
    risks: [],
    must: [...spec.constraints],
    mustNot: [...spec.outOfScope],
    questions: [],
  }),
};
