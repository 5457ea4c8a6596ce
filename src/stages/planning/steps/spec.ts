import type { Glimpse } from "../../../code/show.ts";
import type { Step } from "../../../core/step.ts";
import type { Brief, Statement } from "../../../spec/brief.ts";
import { criteriaDefects } from "../../../spec/defects.ts";
import { describeLeftOut } from "../../../spec/left-out.ts";
import type { ListedCriteria } from "../../../spec/listed.ts";
import { pinOf } from "../../../spec/pins.ts";
import { wordsOf } from "../../../spec/reader/entry.ts";
import { bareTitle } from "../../../spec/title.ts";
import type { Criterion, Spec } from "../../../spec/types.ts";
import { clip, oneLine } from "../../../thread/markdown.ts";
import { specByRules } from "./spec-by-rules.ts";
import { type SpecDraft, schema } from "./spec-draft.ts";

const MAX_CRITERIA = 7;

export type SpecInput = {
  readonly brief: Brief;
  readonly listed: ListedCriteria;
  /** Criteria name public entry points, and the edge cases that the code has. */
  readonly glimpse: Glimpse;
  /** Why the last spec did not lead to a plan, and what the owner chose to do about that. */
  readonly redraft?: { readonly faults: readonly string[]; readonly instruction: string };
};

const productStep: Step<SpecInput, SpecDraft> = {
  skill: "product-manager",
  schema,
  show: ({ brief, listed, glimpse, redraft }) => ({
    repository: glimpse,
    ...showBrief(brief),
    listed: listed.criteria.map(({ id, text }) => ({ id, text })),
    redraft,
  }),
  verify: (draft, { brief, listed }) => [
    ...draft.criteria
      .filter(({ source }) => statementsOf(brief)[source] === undefined)
      .map(({ source }) => ({ message: `there is no statement number ${source}` })),
    ...criteriaDefects(criteriaOf(draft, brief, listed)),
  ],
  byRules: ({ brief, listed }) =>
    specByRules(brief, listed, (url) => statementsOf(brief).findIndex((statement) => statement.url === url)),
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

export function specFrom(draft: SpecDraft, { brief, listed }: SpecInput, issue: number): Spec {
  const criteria = criteriaOf(draft, brief, listed);
  const { files } = brief.namedSpecs;
  const split =
    criteria.length > MAX_CRITERIA && files.length === 0
      ? [`With ${criteria.length} criteria, this may be more than a day's work. Consider splitting the issue.`]
      : [];
  const { goal, inScope, outOfScope, constraints, ontology } = draft;
  return {
    ...{ issue, title: bareTitle(brief.title), workType: brief.workType },
    ...{ goal, criteria, inScope, outOfScope, constraints, ontology },
    leftOut: [
      ...listed.criteria.flatMap(({ id, text }) => {
        const reason = reasonToLeaveOut(id, draft);
        return reason === "" ? [] : [describeLeftOut({ text, reason })];
      }),
      ...listed.leftOut,
    ],
    pins: files.map(({ path, text }) => pinOf(path, text)),
    assumptions: [
      ...new Set([...brief.assumptions, ...listed.questions.map(({ assumption }) => assumption), ...draft.assumptions]),
    ],
    openPoints: [...draft.openPoints, ...split],
    findings: brief.decisions.map(({ question, text }) => `${question} → ${clip(oneLine(text), 160)}`),
  };
}

/** The model cites a statement by its number, so that no address comes from it. */
function statementsOf(brief: Brief): (Statement & { question?: string })[] {
  return [brief.issue, ...[...brief.decisions, ...brief.comments].sort((a, b) => (a.order ?? 0) - (b.order ?? 0))];
}

/** Code puts in what people listed, in their words. The draft says what kind each is, or why it is left out, and adds the rest. */
function criteriaOf(draft: SpecDraft, brief: Brief, listed: ListedCriteria): Criterion[] {
  const kept = listed.criteria
    .filter(({ id }) => reasonToLeaveOut(id, draft) === "")
    .map(({ id, text, kind, weight, source }): Criterion => {
      const drafted = draft.listed.find((one) => one.id === id);
      return {
        id,
        text,
        source,
        kind: kind ?? drafted?.kind ?? "new",
        weight: weight ?? drafted?.weight ?? "essential",
      };
    });
  const added = draft.criteria
    .filter(({ text }) => !kept.some((one) => wordsOf(one.text).join() === wordsOf(text).join()))
    .map((criterion, index) => ({
      ...criterion,
      id: `AC-${listed.highest + index + 1}`,
      source: statementsOf(brief)[criterion.source]?.url,
    }));
  return [...kept, ...added];
}

function reasonToLeaveOut(id: string, draft: SpecDraft): string {
  return draft.listed.find((one) => one.id === id)?.leftOutBecause.trim() ?? "";
}

/** Later steps see what was agreed, and not the interview that led to it. */
export function showSpec(spec: Spec) {
  const { findings: _, leftOut: _leftOut, pins: _pins, criteria, ...agreed } = spec;
  return { ...agreed, criteria: criteria.map(({ source: _, ...criterion }) => criterion) };
}
