import { z } from "zod";
import type { Ports } from "../../../config/ports.ts";
import type { Step } from "../../../core/step.ts";
import { planDefects } from "../../../spec/defects.ts";
import type { Plan, Spec } from "../../../spec/types.ts";
import { lines } from "./lines.ts";
import { showSpec } from "./spec.ts";

export type Review = { readonly planDefects: readonly string[]; readonly specDefects: readonly string[] };

const schema = z.object({ specDefects: lines, obstacles: lines, canStartAtOnce: z.boolean() });

const reviewStep: Step<{ spec: Spec; plan: Plan }, z.infer<typeof schema>> = {
  skill: "plan-reviewer",
  schema,
  // What the planner says it has mended is its own reasoning, and the reviewer must not be led by it.
  show: ({ spec, plan: { analysis, stories, tasks } }) => ({ spec: showSpec(spec), analysis, stories, tasks }),
  verify: ({ canStartAtOnce, obstacles, specDefects }) =>
    canStartAtOnce || obstacles.length + specDefects.length > 0
      ? []
      : [{ message: "name what keeps the work from starting" }],
  byRules({ plan }) {
    const obstacles = plan.tasks
      .filter(({ description }) => /\b(?:TBD|to be (?:decided|determined)|decide later)\b/i.test(description))
      .map(({ id }) => `${id} leaves a decision for later`);
    return { specDefects: [], obstacles, canStartAtOnce: obstacles.length === 0 };
  },
};

/** Code looks for what it can decide, and only a plan that passes that is shown to the reviewer. An obstacle is a no, whatever else it says. */
export async function reviewPlan(spec: Spec, plan: Plan, { ask, repo }: Ports): Promise<Review> {
  const defects = planDefects(plan, spec.criteria, await repo.paths());
  if (defects.length > 0) return { planDefects: defects.map(({ message }) => message), specDefects: [] };
  const { obstacles, specDefects } = await ask(reviewStep, { spec, plan });
  return { planDefects: obstacles, specDefects };
}
