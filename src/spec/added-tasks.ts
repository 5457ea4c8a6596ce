import { answeredEscalations } from "../thread/escalations.ts";
import { latestEvent, type Thread } from "../thread/thread.ts";
import type { ContractInForce, Task } from "./types.ts";

export const INCIDENT = "incident";
export const HOTFIX = "hotfix";
export const FOLLOW_UP = "F-1";

/** Far above any that a spec will reach, since no id may ever stand for two criteria. */
const FIRST_HOTFIX_CRITERION = 901;

export function isPlanned({ id }: Task): boolean {
  return id.startsWith("T-");
}

export function isHotfix({ id }: Task): boolean {
  return id.startsWith("H-");
}

/** The incidents that a maintainer has made into hotfixes, each with the measure that they were shown. */
export function hotfixesIn(thread: Thread): { incident: number; measure: string; url: string }[] {
  return answeredEscalations(thread, INCIDENT)
    .filter(({ chosen }) => chosen === HOTFIX)
    .map(({ mark = 0, evidence: [measure = ""], post }) => ({ incident: mark, measure, url: post.url }));
}

export function hotfixCriteriaIn(thread: Thread) {
  return hotfixesIn(thread).map(({ incident, measure: text, url: source }, index) => {
    const id = `AC-${FIRST_HOTFIX_CRITERION + index}`;
    return { id, text, kind: "new", weight: "essential", source, task: `H-${incident}` } as const;
  });
}

/** A goal's thread can add hotfixes and one follow-up task to its contract and plan. It can take nothing away. */
export function withAddedTasks(inForce: ContractInForce, thread: Thread): ContractInForce {
  const { contract, plan } = inForce;
  const hotfixes = hotfixCriteriaIn(thread).map((criterion) => {
    const description = `Incident ${criterion.task.slice("H-".length)} calls for this, ahead of all else.`;
    return { criterion, task: taskOf(criterion.task, `Hotfix: ${criterion.text}`, description, [criterion.id]) };
  });
  const unmet =
    latestEvent(thread, "follow-up")?.criteria.filter((id) =>
      contract.criteria.some((criterion) => criterion.id === id),
    ) ?? [];
  const followUp = taskOf(
    FOLLOW_UP,
    `Follow up: prove ${unmet.join(", ")}`,
    "Every task was closed, and this was still unmet.",
    unmet,
  );
  const added = [...hotfixes.map(({ task }) => task), ...(unmet.length > 0 && plan.tasks.length > 1 ? [followUp] : [])];
  return {
    ...inForce,
    contract: { ...contract, criteria: [...contract.criteria, ...hotfixes.map(({ criterion }) => criterion)] },
    plan: { ...plan, tasks: [...plan.tasks, ...added] },
  };
}

/** A plan of one task has no sub-issue for it: the goal stands for it. */
export function tasksWithIssues({ plan: { tasks } }: ContractInForce): Task[] {
  return tasks.filter(isPlanned).length > 1 ? [...tasks] : tasks.filter((task) => !isPlanned(task));
}

function taskOf(id: string, title: string, description: string, proves: readonly string[]): Task {
  return { id, title, description, proves, blockedBy: [], files: [], verification: "", domains: [], guidance: [] };
}
