import { LABEL } from "../core/labels.ts";
import { pullsMentioning } from "../github/pulls.ts";
import { readSubIssues } from "../github/sub-issues.ts";
import type { Sealed } from "../spec/agreement.ts";
import { conduct } from "../stages/conductor/index.ts";
import { subIssues } from "../stages/conductor/sub-issues.ts";
import { apply } from "./apply.ts";
import type { Pass } from "./pass.ts";
import { observeTasks } from "./tasks.ts";

/** A goal under contract. A plan of one task needs no sub-issue: the goal stands for it. */
export async function build(pass: Pass, agreement: Sealed): Promise<void> {
  const { github, item } = pass;
  const { contract, plan } = agreement;
  if (!item.labels.has(LABEL.building)) {
    // Pull requests that were opened ahead of the contract have been waiting for it.
    for (const { number, isOpen } of await pullsMentioning(github, item.number)) if (isOpen) pass.wakes.add(number);
  }
  if (plan.tasks.length > 1) {
    pass.subIssues = await readSubIssues(github, item);
    if (item.isOpen) await apply(pass, subIssues(agreement));
  }

  const tasks = await observeTasks(pass, agreement);
  const wasClosedByHand =
    !item.isOpen && tasks.every(({ deliveries, awaited }) => deliveries.length + awaited.length === 0);
  if (!wasClosedByHand)
    await apply(pass, conduct({ contract, thread: pass.thread, tasks }, (await pass.settings()).config));
}
