import { readSubIssues } from "../github/sub-issues.ts";
import type { Sealed } from "../spec/agreement.ts";
import { conduct } from "../stages/conductor/index.ts";
import type { TaskState } from "../stages/conductor/progress.ts";
import { subIssues } from "../stages/conductor/sub-issues.ts";
import { apply } from "./apply.ts";
import type { Pass } from "./pass.ts";
import { observeTask } from "./tasks.ts";

/** A goal under contract. A plan of one task needs no sub-issue: the goal stands for it. */
export async function build(pass: Pass, agreement: Sealed): Promise<void> {
  const { github, item } = pass;
  const { contract, plan } = agreement;
  if (plan.tasks.length > 1) {
    pass.subIssues = await readSubIssues(github, item);
    if (item.isOpen) await apply(pass, subIssues(agreement));
  }

  const tasks: TaskState[] = [];
  for (const task of plan.tasks) tasks.push(await observeTask(pass, task, pass.subIssues.get(task.id) ?? item));
  const wasClosedByHand =
    !item.isOpen && tasks.every(({ deliveries, awaited }) => deliveries.length + awaited.length === 0);
  if (!wasClosedByHand)
    await apply(pass, conduct({ contract, thread: pass.thread, tasks }, (await pass.settings()).config));
}
