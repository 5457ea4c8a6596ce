import { z } from "zod";
import type { Ports } from "../../config/ports.ts";
import type { Step } from "../../core/step.ts";
import { contractFor, writeContract } from "../../spec/contract-file.ts";
import { planDefects } from "../../spec/defects.ts";
import type { Plan, Spec } from "../../spec/types.ts";
import { lines } from "./spec-step.ts";

const schema = z.object({ obstacles: lines, canStartAtOnce: z.boolean() });

const reviewStep: Step<{ spec: Spec; plan: Plan }, z.infer<typeof schema>> = {
  skill: "plan-reviewer",
  schema,
  verify: ({ canStartAtOnce, obstacles }) =>
    canStartAtOnce || obstacles.length > 0 ? [] : [{ message: "name what keeps the work from starting" }],
  byRules({ plan }) {
    const obstacles = plan.tasks
      .filter(({ description }) => /\b(?:TBD|to be (?:decided|determined)|decide later)\b/i.test(description))
      .map(({ id }) => `${id} leaves a decision for later`);
    return { obstacles, canStartAtOnce: obstacles.length === 0 };
  },
};

/** What is wrong with a plan. Code decides E1 to E3, and only a plan that passes them is shown to the reviewer. */
export async function reviewPlan(spec: Spec, plan: Plan, { ask, repo }: Ports): Promise<string[]> {
  const defects = planDefects(plan, spec.criteria, await repo.paths());
  if (defects.length > 0) return defects.map(({ message }) => message);
  const { canStartAtOnce, obstacles } = await ask(reviewStep, { spec, plan });
  return canStartAtOnce ? [] : obstacles.map((obstacle) => `E4: ${obstacle}`);
}

export function contractText(
  spec: Spec,
  plan: Plan,
  seal: { sources: string; version: number },
  usesModel: boolean,
): string {
  const review = usesModel ? "passed E1 to E4" : "passed E1 to E4, by rules";
  return writeContract(contractFor(spec, plan, { ...seal, review }));
}
