import { z } from "zod";
import type { Step } from "../../core/step.ts";
import type { Brief, Statement } from "../../spec/brief.ts";
import { criteriaDefects } from "../../spec/defects.ts";
import { bareTitle } from "../../spec/title.ts";
import { type Criterion, KINDS, type Spec, WEIGHTS } from "../../spec/types.ts";
import { specByRules } from "./spec-by-rules.ts";

export const line = z.string().trim().min(1);
export const lines = z.array(line);

const schema = z.object({
  goal: line,
  criteria: z
    .array(z.object({ text: line, kind: z.enum(KINDS), weight: z.enum(WEIGHTS), source: z.number().int() }))
    .min(1),
  inScope: lines,
  outOfScope: lines,
  constraints: lines,
  assumptions: lines,
  openPoints: lines,
  ontology: lines,
});

export type SpecDraft = z.infer<typeof schema>;

export const specStep: Step<Brief, SpecDraft> = {
  skill: "product-manager",
  schema,
  show: showBrief,
  verify: (draft, brief) => [
    ...draft.criteria
      .filter(({ source }) => statementsOf(brief)[source] === undefined)
      .map(({ source }) => ({ message: `there is no statement number ${source}` })),
    ...criteriaDefects(criteriaOf(draft, brief)),
  ],
  byRules: (brief) => specByRules(brief, (url) => statementsOf(brief).findIndex((statement) => statement.url === url)),
};

export function showBrief(brief: Brief): unknown {
  return {
    title: brief.title,
    workType: brief.workType,
    statements: statementsOf(brief).map(({ question, text }, number) => ({ number, question, text })),
    assumptions: brief.assumptions,
  };
}

export function specFrom(draft: SpecDraft, brief: Brief, issue: number): Spec {
  return {
    ...draft,
    issue,
    title: bareTitle(brief.title),
    workType: brief.workType,
    criteria: criteriaOf(draft, brief),
    assumptions: [...new Set([...brief.assumptions, ...draft.assumptions])],
  };
}

/** The model cites a statement by its number, so that no address comes from it. */
function statementsOf(brief: Brief): (Statement & { question?: string })[] {
  return [brief.issue, ...brief.decisions, ...brief.comments];
}

function criteriaOf({ criteria }: SpecDraft, brief: Brief): Criterion[] {
  return criteria.map((criterion, index) => ({
    ...criterion,
    id: `AC-${index + 1}`,
    source: statementsOf(brief)[criterion.source]?.url,
  }));
}
