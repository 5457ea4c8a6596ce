import { z } from "zod";
import type { Ports } from "../../../config/ports.ts";
import type { RoleAgent } from "../../../core/role.ts";
import type { Step } from "../../../core/step.ts";
import type { Plan, Spec, Task } from "../../../spec/types.ts";
import { line } from "./lines.ts";
import { showSpec } from "./spec.ts";

const MAX_ROLES = 4;
const MAX_GUIDANCE = 4;

type Advice = z.infer<typeof schema>;
type Work = { readonly spec: Spec; readonly plan: Plan };

const schema = z.object({ advice: z.array(z.object({ task: z.string(), text: line })) });

const showWork = ({ spec, plan: { analysis, tasks } }: Work) => ({ spec: showSpec(spec), analysis, tasks });

const strangers = ({ advice }: Advice, tasks: readonly string[]) =>
  advice
    .filter(({ task }) => !tasks.includes(task))
    .map(({ task }) => ({ message: `${task} is not one of the tasks ${tasks.join(", ")}` }));

const viewStep: Step<Work & { role: RoleAgent; tasks: readonly string[] }, Advice> = {
  skill: "role-view",
  schema,
  tier: ({ role }) => role.tier,
  subject: ({ role }) => role.name,
  show: ({ role, tasks, ...work }) => ({ role: role.body, ...showWork(work), yourTasks: tasks }),
  verify: (view, { tasks }) => strangers(view, tasks),
  byRules: () => ({ advice: [] }),
};

const consensusStep: Step<Work & { views: readonly (Advice & { role: string })[] }, Advice> = {
  skill: "consensus",
  schema,
  show: ({ views, ...work }) => ({ ...showWork(work), views }),
  verify: (settled, { plan }) =>
    strangers(
      settled,
      plan.tasks.map(({ id }) => id),
    ),
  byRules: ({ views }) => ({ advice: views.flatMap(({ advice }) => advice) }),
};

/** Each matching role gives its view once, for the whole plan. Where two have spoken, one more step settles them. */
export async function withGuidance(spec: Spec, plan: Plan, { ask, roles }: Ports): Promise<Plan> {
  const views = [];
  for (const { role, tasks } of matchRoles(await roles(), plan.tasks)) {
    views.push({ role: role.name, ...(await ask(viewStep, { spec, plan, role, tasks })) });
  }
  const spoken = views.filter(({ advice }) => advice.length > 0);
  const { advice } =
    spoken.length > 1 ? await ask(consensusStep, { spec, plan, views: spoken }) : (spoken[0] ?? { advice: [] });
  const guidanceFor = (id: string) =>
    advice
      .filter(({ task }) => task === id)
      .map(({ text }) => text)
      .slice(0, MAX_GUIDANCE);
  return { ...plan, tasks: plan.tasks.map((task) => ({ ...task, guidance: guidanceFor(task.id) })) };
}

/** The roles that share a domain with the most tasks. */
function matchRoles(roles: readonly RoleAgent[], tasks: readonly Task[]): { role: RoleAgent; tasks: string[] }[] {
  return roles
    .map((role) => ({
      role,
      tasks: tasks
        .filter(({ domains }) => domains.some((domain) => role.domain.includes(domain.toLowerCase())))
        .map(({ id }) => id),
    }))
    .filter((match) => match.tasks.length > 0)
    .sort((a, b) => b.tasks.length - a.tasks.length)
    .slice(0, MAX_ROLES);
}
