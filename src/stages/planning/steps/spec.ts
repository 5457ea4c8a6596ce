import { z } from "zod";
import type { Step } from "../../../core/step.ts";
import { type Brief, PRINCIPLES, type Statement } from "../../../spec/brief.ts";
import { criteriaDefects } from "../../../spec/defects.ts";
import { bareTitle } from "../../../spec/title.ts";
import { type Criterion, KINDS, type Spec, WEIGHTS } from "../../../spec/types.ts";
import { clip, oneLine } from "../../../thread/markdown.ts";
import { line, lines } from "./lines.ts";
import { specByRules } from "./spec-by-rules.ts";

const MAX_CRITERIA = 7;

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

export type SpecInput = {
  readonly brief: Brief;
  /** Criteria name public entry points, and this is where a project names its own. */
  readonly readme: string;
  /** Why the last spec did not lead to a plan, and what the owner chose to do about that. */
  readonly redraft?: { readonly faults: readonly string[]; readonly instruction: string };
};

const productStep: Step<SpecInput, SpecDraft> = {
  skill: "product-manager",
  schema,
  show: ({ brief, readme, redraft }) => ({ readme, ...showBrief(brief), redraft }),
  verify: (draft, { brief }) => [
    ...draft.criteria
      .filter(({ source }) => statementsOf(brief)[source] === undefined)
      .map(({ source }) => ({ message: `there is no statement number ${source}` })),
    ...criteriaDefects(criteriaOf(draft, brief)),
  ],
  byRules: ({ brief }) =>
    specByRules(brief, (url) => statementsOf(brief).findIndex((statement) => statement.url === url)),
};

/** Engineering work has no product to manage, so its spec is taken straight from the brief. */
export function specStepFor({ workType }: Brief): Step<SpecInput, SpecDraft> {
  return workType === "engineering" ? { ...productStep, skill: "brief-reader" } : productStep;
}

export function showBrief(brief: Brief) {
  return {
    title: brief.title,
    statements: statementsOf(brief).map(({ question, text }, number) => ({ number, question, text })),
    assumptions: brief.assumptions,
  };
}

export function specFrom(draft: SpecDraft, brief: Brief, issue: number): Spec {
  const split =
    draft.criteria.length > MAX_CRITERIA
      ? [`With ${draft.criteria.length} criteria, this may be more than a day's work. Consider splitting the issue.`]
      : [];
  return {
    ...draft,
    issue,
    title: bareTitle(brief.title),
    workType: brief.workType,
    criteria: criteriaOf(draft, brief),
    assumptions: [...new Set([...brief.assumptions, ...draft.assumptions])],
    openPoints: [...draft.openPoints, ...split],
    findings: brief.decisions.map(
      ({ dimension, question, text }) => `${PRINCIPLES[dimension]}: ${question} → ${clip(oneLine(text), 160)}`,
    ),
  };
}

/** The model cites a statement by its number, so that no address comes from it. */
function statementsOf(brief: Brief): (Statement & { question?: string })[] {
  return [brief.issue, ...[...brief.decisions, ...brief.comments].sort((a, b) => (a.order ?? 0) - (b.order ?? 0))];
}

function criteriaOf({ criteria }: SpecDraft, brief: Brief): Criterion[] {
  return criteria.map((criterion, index) => ({
    ...criterion,
    id: `AC-${index + 1}`,
    source: statementsOf(brief)[criterion.source]?.url,
  }));
}

/** Later steps see what was agreed, and not the interview that led to it. */
export function showSpec({ findings: _, criteria, ...spec }: Spec) {
  return { ...spec, criteria: criteria.map(({ source: _, ...criterion }) => criterion) };
}
