import { z } from "zod";
import type { Passage } from "../../../code/passages.ts";
import type { File } from "../../../core/repo.ts";
import type { Step } from "../../../core/step.ts";
import { questionSchema } from "../../../spec/questions.ts";
import { FEASIBILITIES, type Spec } from "../../../spec/types.ts";
import { line, lines } from "./lines.ts";
import { showSpec } from "./spec.ts";

type AnalysisInput = {
  readonly spec: Spec;
  readonly code: readonly File[];
  /** What `rules` goes by: the files that the issue names, and the functions that share most words with it. */
  readonly named: readonly string[];
  readonly likeliest: readonly Passage[];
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
  show: ({ spec, named: _, likeliest: __, ...rest }) => ({ ...rest, spec: showSpec(spec) }),
  verify(analysis, { code, named, guides, mayAsk }) {
    const seen = [...named, ...[...code, ...guides].map(({ path }) => path)];
    const unseen = analysis.files.filter((path) => !seen.includes(path));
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
  byRules: ({ spec, named, likeliest }) => ({
    feasibility: "feasible",
    direction: `${pointerTo(likeliest)} No model was used, so nobody has judged the code.`,
    files: [...named],
    patterns: [],
    alternatives: [],
    risks: [],
    must: [...spec.constraints],
    mustNot: [...spec.outOfScope],
    questions: [],
  }),
};

function pointerTo(passages: readonly Passage[]): string {
  const places = passages.map(({ path, name }) => `\`${name}\` in \`${path}\``).join(", ");
  return places === "" ? "The implementer picks the approach." : `The issue's words point to ${places}.`;
}
