import type { Event } from "../../core/events.ts";
import type { WantedSubIssue } from "../../core/wanted.ts";
import { tasksWithIssues } from "../../spec/added-tasks.ts";
import { inWorkOrder } from "../../spec/task-graph.ts";
import type { ContractInForce, Task } from "../../spec/types.ts";
import { hashOf } from "../../thread/hash.ts";
import { plain } from "../../thread/safe-text.ts";
import { latestEvent, type Thread } from "../../thread/thread.ts";
import { assignmentOf, type Background, taskText } from "./task-text.ts";

/** `existing` are the tasks that have a sub-issue already. */
export function subIssues(
  inForce: ContractInForce,
  thread: Thread,
  existing: readonly string[],
  background: Background,
): WantedSubIssue[] {
  const amended = amendedTasks(inForce, thread);
  const withIssues = [...tasksWithIssues(inForce).map(({ id }) => id), ...existing];
  return inWorkOrder(inForce.plan.tasks)
    .filter(({ id }) => withIssues.includes(id))
    .map((task) => ({
      kind: "sub-issue",
      task: task.id,
      title: plain(task.title, 120),
      body: taskText(task, inForce, background),
      blockedBy: task.blockedBy,
      isAmended: amended.includes(task.id),
    }));
}

export function isNewlyAmended({ contract }: ContractInForce, thread: Thread): boolean {
  return (latestEvent(thread, "terms")?.sources ?? contract.sources) !== contract.sources;
}

export function amendedTasks(inForce: ContractInForce, thread: Thread): string[] {
  if (!isNewlyAmended(inForce, thread)) return [];
  const earlier = latestEvent(thread, "terms")?.tasks ?? {};
  return inForce.plan.tasks.filter((task) => earlier[task.id] !== hashOfTask(task, inForce)).map(({ id }) => id);
}

/** Written again where the hashes differ under the same contract: a task has been added, or an earlier release made them. */
export function contractRecord(inForce: ContractInForce, thread: Thread): Event[] {
  const { sources } = inForce.contract;
  const tasks = Object.fromEntries(inForce.plan.tasks.map((task) => [task.id, hashOfTask(task, inForce)]));
  const recorded = latestEvent(thread, "terms");
  return hashOf([recorded?.sources, recorded?.tasks]) === hashOf([sources, tasks])
    ? []
    : [{ type: "terms", sources, tasks }];
}

function hashOfTask(task: Task, inForce: ContractInForce): string {
  const { title, blockedBy } = task;
  return hashOf([title, blockedBy, assignmentOf(task, inForce)]);
}
