import type { z } from "zod";
import type { Step } from "../../../core/step.ts";
import { criteriaDefects, planDefects } from "../../../spec/defects.ts";
import { describeLeftOut } from "../../../spec/left-out.ts";
import type { Plan, Spec } from "../../../spec/types.ts";
import { taskFrom } from "./plan.ts";
import { reviseByRules } from "./revision-by-rules.ts";
import { type listEdit, PLAN_LISTS, type Revision, type RevisionInput, SPEC_LISTS, schema } from "./revision-schema.ts";
import { showSpec } from "./spec.ts";

export const revisionStep: Step<RevisionInput, Revision> = {
  skill: "reviser",
  schema,
  show: ({ spec, plan: { analysis, stories, tasks }, feedback, nextCriterion, isAmendment }) => ({
    isAmendment,
    spec: showSpec(spec),
    plan: { analysis, stories, tasks },
    nextCriterionId: `AC-${nextCriterion}`,
    feedback: feedback.map(({ text, line }, number) => ({ number, line, text })),
  }),
  verify(revision, input) {
    const { spec, plan } = revised(revision, input);
    const reused = revision.criteria.filter(
      ({ id }) => numberOf(id) < input.nextCriterion && !input.spec.criteria.some((old) => old.id === id),
    );
    const forgotten = [...input.feedback.keys()].filter(
      (part) => !revision.parts.some(({ number }) => number === part),
    );
    const isSame = JSON.stringify([showSpec(spec), plan]) === JSON.stringify([showSpec(input.spec), input.plan]);
    const claims = revision.parts.some(({ notAppliedBecause }) => notAppliedBecause.trim() === "");
    return [
      ...(forgotten.length > 0
        ? [{ message: `say in \`parts\` what became of feedback ${forgotten.join(", ")}` }]
        : []),
      ...(isSame && claims ? [{ message: "nothing is changed, so say of each part why it is not applied" }] : []),
      ...reused.map(({ id }) => ({
        message: `${id} was used before; new criteria start at AC-${input.nextCriterion}`,
      })),
      ...criteriaDefects(spec.criteria),
      ...planDefects(plan, spec.criteria, input.paths),
    ];
  },
  byRules: reviseByRules,
};

/** The parts of the feedback that changed nothing, each with the reason. */
export function notAppliedIn({ parts }: Revision, { feedback }: RevisionInput): string[] {
  return feedback.flatMap(({ text }, index) => {
    const reason = parts.find(({ number }) => number === index)?.notAppliedBecause.trim() ?? "";
    return reason === "" ? [] : [describeLeftOut({ text, reason })];
  });
}

export function revised(revision: Revision, { spec, plan, feedback }: RevisionInput): { spec: Spec; plan: Plan } {
  const edited = (list: z.infer<typeof listEdit>["list"], old: readonly string[]) => {
    const textsIn = (edits: Revision["addLines"]) => edits.filter((edit) => edit.list === list).map(({ text }) => text);
    return [
      ...new Set([
        ...old.filter((text) => !textsIn(revision.removeLines).includes(text)),
        ...textsIn(revision.addLines),
      ]),
    ];
  };
  const merged = <T extends { id: string }>(old: readonly T[], changed: readonly T[]) =>
    [...new Map([...old, ...changed].map((entry) => [entry.id, entry])).values()].filter(
      ({ id }) => !revision.removeIds.includes(id),
    );
  const kept = (ids: readonly string[]) => ids.filter((id) => !revision.removeIds.includes(id));

  const criteria = revision.criteria.map((criterion) => ({ ...criterion, source: feedback[criterion.source]?.url }));
  const tasks = revision.tasks.map((task) => {
    const old = plan.tasks.find(({ id }) => id === task.id);
    return { ...taskFrom(task), group: old?.group, guidance: old?.guidance ?? [] };
  });
  return {
    spec: {
      ...spec,
      ...Object.fromEntries(SPEC_LISTS.map((list) => [list, edited(list, spec[list])])),
      goal: revision.goal.trim() || spec.goal,
      criteria: merged(spec.criteria, criteria),
    },
    plan: {
      ...plan,
      analysis: {
        ...plan.analysis,
        ...Object.fromEntries(PLAN_LISTS.map((list) => [list, edited(list, plan.analysis[list])])),
        direction: revision.direction.trim() || plan.analysis.direction,
      },
      stories: merged(plan.stories, revision.stories).map((story) => ({ ...story, criteria: kept(story.criteria) })),
      tasks: merged(plan.tasks, tasks).map((task) => ({
        ...task,
        proves: kept(task.proves),
        blockedBy: kept(task.blockedBy),
      })),
    },
  };
}

export function numberOf(id: string): number {
  return Number(id.replace(/\D/g, ""));
}
