import { z } from "zod";
import type { Step } from "../../core/step.ts";
import type { Brief } from "../../spec/brief.ts";
import { tagFor } from "../../spec/tags.ts";
import type { Analysis, Criterion, Plan, Spec } from "../../spec/types.ts";
import { line, lines, showBrief } from "./spec-step.ts";

const CRITERIA_PER_TASK = 4;

type PlanInput = {
  readonly spec: Spec;
  readonly analysis: Analysis;
  readonly brief: Brief;
  /** What the review found wrong with each earlier try. */
  readonly reviews: readonly (readonly string[])[];
};

const schema = z.object({
  stories: z.array(z.object({ title: line, criteria: lines, normal: line, error: line })),
  tasks: z
    .array(
      z.object({
        id: z.string().regex(/^T-[1-9]\d*$/),
        title: line,
        description: z.string(),
        files: z.array(z.object({ path: line, isNew: z.boolean() })),
        proves: z.array(z.string().regex(/^AC-\d+$/)),
        blockedBy: lines,
        verification: z.string(),
        hours: z.number().min(0.1).nullable(),
      }),
    )
    .min(1),
});

type PlanDraft = z.infer<typeof schema>;

export const planStep: Step<PlanInput, PlanDraft> = {
  skill: "planner",
  schema,
  // For user-value work the spec stands in for the brief, so that the plan follows what was agreed.
  show: ({ spec, analysis, brief, reviews }) => ({
    spec,
    analysis,
    brief: spec.workType === "engineering" ? showBrief(brief) : undefined,
    try: reviews.length + 1,
    lastReview: reviews.at(-1),
  }),
  verify: ({ stories }, { spec }) =>
    stories
      .flatMap((story) => story.criteria)
      .filter((id) => !spec.criteria.some((criterion) => criterion.id === id))
      .map((id) => ({ message: `a story names ${id}, which is not in the spec` })),
  byRules: planByRules,
};

export function planFrom({ stories, tasks }: PlanDraft, analysis: Analysis): Plan {
  return {
    analysis,
    stories: stories.map((story, index) => ({ ...story, id: `S-${index + 1}` })),
    tasks: tasks.map((task) => ({ ...task, hours: task.hours ?? undefined })),
  };
}

/** The essential criteria first, a few to a task, and the supplementary ones after them. */
function planByRules({ spec, analysis }: PlanInput): PlanDraft {
  const groups = (["essential", "supplementary"] as const).flatMap((weight) =>
    inGroups(spec.criteria.filter((criterion) => criterion.weight === weight)),
  );
  const tasks = groups.map((criteria, index) => ({
    id: `T-${index + 1}`,
    title: index === 0 ? spec.title : (criteria[0]?.text.replace(/\.$/, "") ?? spec.title),
    description: "",
    files: analysis.files.map((path) => ({ path, isNew: false })),
    proves: criteria.map(({ id }) => id),
    blockedBy: index === 0 ? [] : ["T-1"],
    verification: verificationOf(criteria, spec.issue),
    hours: null,
  }));
  return { stories: [], tasks };
}

function inGroups(criteria: readonly Criterion[]): Criterion[][] {
  const size = Math.ceil(criteria.length / Math.ceil(criteria.length / CRITERIA_PER_TASK));
  return criteria.flatMap((_, index) => (index % size === 0 ? [criteria.slice(index, index + size)] : []));
}

function verificationOf(criteria: readonly Criterion[], issue: number): string {
  const tags = criteria.filter(({ kind }) => kind !== "manual").map(({ id }) => `\`${tagFor(issue, id)}\``);
  return tags.length > 0 ? `Tests with ${tags.join(", ")} in their names.` : "A maintainer accepts the result.";
}
