import { z } from "zod";
import type { Step } from "../../../core/step.ts";
import { tagFor } from "../../../core/tags.ts";
import { spellTag } from "../../../ecosystems/languages.ts";
import type { Brief } from "../../../spec/brief.ts";
import { inWorkOrder, withoutConflicts } from "../../../spec/task-graph.ts";
import type { Analysis, Criterion, Plan, Spec, Task } from "../../../spec/types.ts";
import { line, lines } from "./lines.ts";
import { showBrief, showSpec } from "./spec.ts";

const CRITERIA_PER_TASK = 4;

export type PlanInput = {
  readonly spec: Spec;
  readonly analysis: Analysis;
  readonly brief: Brief;
  readonly domains: readonly string[];
  /** What the review found wrong with each earlier try. */
  readonly reviews: readonly (readonly string[])[];
};

export const storySchema = z.object({ title: line, criteria: lines, normal: line, error: line });

export const taskSchema = z.object({
  id: z.string().regex(/^T-[1-9][0-9]*$/),
  title: line,
  description: z.string(),
  files: z.array(z.object({ path: line, isNew: z.boolean() })),
  proves: z.array(z.string().regex(/^AC-[0-9]+$/)),
  blockedBy: lines,
  verification: z.string(),
  hours: z.number().nullable(),
  domains: lines,
});

// A model writes its fields in this order, and so takes the steps in it.
const schema = z.object({
  addressed: lines,
  specDefects: lines,
  figureGround: z.array(z.string().regex(/^AC-[0-9]+$/)),
  closure: z.array(taskSchema),
  proximity: z.array(z.object({ name: line, tasks: lines })),
  stories: z.array(storySchema),
});

export type PlanDraft = z.infer<typeof schema>;

export const planStep: Step<PlanInput, PlanDraft> = {
  skill: "planner",
  schema,
  subject: ({ reviews }) => String(reviews.length + 1),
  // For user-value work the spec stands in for the brief, so that the plan follows what was agreed.
  show: ({ spec, analysis, brief, domains, reviews }) => ({
    spec: showSpec(spec),
    analysis,
    brief: spec.workType === "engineering" ? showBrief(brief) : undefined,
    domains,
    try: reviews.length + 1,
    lastReview: reviews.at(-1),
  }),
  verify: ({ stories, addressed, specDefects }, { spec, reviews }) => [
    ...stories
      .flatMap((story) => story.criteria)
      .filter((id) => !spec.criteria.some((criterion) => criterion.id === id))
      .map((id) => ({ message: `a story names ${id}, which is not in the spec` })),
    ...(reviews.length > 0 && addressed.length + specDefects.length === 0
      ? [{ message: "say in `addressed` how each point of the last review is met" }]
      : []),
  ],
  byRules: planByRules,
};

/** The name of the first step that came to nothing. */
export function emptyStepOf({ figureGround, closure, proximity }: PlanDraft): string | undefined {
  return Object.entries({ weighing: figureGround, "task-making": closure, grouping: proximity }).find(
    ([, found]) => found.length === 0,
  )?.[0];
}

/** Continuity, the last step, is done here: what weighs most comes first, after its blockers, and conflicts are ordered. */
export function planFrom(
  { addressed, figureGround, closure, proximity, stories }: PlanDraft,
  analysis: Analysis,
): Plan {
  const rank = ({ proves }: Task) =>
    Math.min(figureGround.length, ...proves.map((id) => figureGround.indexOf(id)).filter((place) => place >= 0));
  const groupOf = (id: string) =>
    proximity.length > 1 ? proximity.find((group) => group.tasks.includes(id))?.name : undefined;
  const weighed = closure
    .map((task) => ({ ...taskFrom(task), group: groupOf(task.id) }))
    .sort((a, b) => rank(a) - rank(b));
  const ordered = inWorkOrder(weighed);
  return {
    addressed,
    analysis,
    stories: stories.map((story, index) => ({ ...story, id: `S-${index + 1}` })),
    tasks: ordered.length === weighed.length ? withoutConflicts(ordered) : weighed,
  };
}

export function taskFrom({ hours, ...task }: z.infer<typeof taskSchema>): Task {
  return { ...task, hours: hours !== null && hours > 0 ? hours : undefined, guidance: [] };
}

/** The essential criteria first, a few to a task, and the supplementary ones after them. */
function planByRules({ spec, analysis }: Pick<PlanInput, "spec" | "analysis">): PlanDraft {
  const groups = (["essential", "supplementary"] as const).flatMap((weight) =>
    inGroups(spec.criteria.filter((criterion) => criterion.weight === weight)),
  );
  const closure = groups.map((criteria, index) => taskByRules(index + 1, criteria, spec, analysis));
  const proximity = [{ name: spec.title, tasks: closure.map(({ id }) => id) }];
  return {
    addressed: [],
    specDefects: [],
    figureGround: groups.flat().map(({ id }) => id),
    closure,
    proximity,
    stories: [],
  };
}

export function taskByRules(
  number: number,
  criteria: readonly Criterion[],
  spec: Spec,
  analysis: Analysis,
): z.infer<typeof taskSchema> {
  return {
    id: `T-${number}`,
    title: number === 1 ? spec.title : (criteria[0]?.text.replace(/\.$/, "") ?? spec.title),
    description: "",
    files: analysis.files.map((path) => ({ path, isNew: false })),
    proves: criteria.map(({ id }) => id),
    blockedBy: number === 1 ? [] : ["T-1"],
    verification: verificationOf(criteria, spec.issue, analysis.files),
    hours: null,
    domains: [],
  };
}

function inGroups(criteria: readonly Criterion[]): Criterion[][] {
  const size = Math.ceil(criteria.length / Math.ceil(criteria.length / CRITERIA_PER_TASK));
  return criteria.flatMap((_, index) => (index % size === 0 ? [criteria.slice(index, index + size)] : []));
}

export function verificationOf(
  criteria: readonly Pick<Criterion, "id" | "kind">[],
  issue: number,
  paths: readonly string[],
): string {
  const tags = criteria
    .filter(({ kind }) => kind !== "manual")
    .map(({ id }) => `\`${spellTag(tagFor(issue, id), paths)}\``);
  return tags.length > 0 ? `Tests with ${tags.join(", ")} in their names.` : "A maintainer accepts the result.";
}
