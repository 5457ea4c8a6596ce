import { readThread } from "../github/comments.ts";
import { pullsMentioning, readPull } from "../github/pulls.ts";
import { goalOfBranch } from "../spec/agreement.ts";
import { verdictEvent } from "../spec/outcome.ts";
import type { Terms } from "../spec/types.ts";
import { type Delivery, deliveryOf, recordedDeliveries, type TaskState } from "../stages/conductor/progress.ts";
import { latestEvent } from "../thread/thread.ts";
import { boundIssues } from "./binding.ts";
import type { Pass } from "./pass.ts";

type Merges = Pick<TaskState, "deliveries" | "awaited">;

/** Where each task stands: which merged pull requests closed it, or its whole goal, and with what verdict. */
export async function observeTasks(pass: Pass, { contract, plan }: Terms): Promise<TaskState[]> {
  const { item, thread } = pass;
  let ofGoal: Merges | undefined;
  const states: TaskState[] = [];
  for (const task of plan.tasks) {
    const issue = pass.subIssues.get(task.id) ?? item;
    const state = { task, issue: issue.number, isOpen: issue.isOpen };
    const recorded = recordedDeliveries(thread, contract, task);
    if (recorded) {
      states.push({ ...state, deliveries: recorded, awaited: [] });
      continue;
    }
    ofGoal ??= await mergesClosing(pass, item.number);
    const own = issue === item ? { deliveries: [], awaited: [] } : await mergesClosing(pass, issue.number);
    states.push({
      ...state,
      deliveries: [...ofGoal.deliveries, ...own.deliveries],
      awaited: [...ofGoal.awaited, ...own.awaited],
    });
  }
  return states;
}

async function mergesClosing(pass: Pass, issue: number): Promise<Merges> {
  const { github } = pass;
  const { base } = await pass.settings();
  const deliveries: Delivery[] = [];
  const awaited: number[] = [];
  for (const mention of await pullsMentioning(github, issue)) {
    const { number } = mention;
    if (!mention.isMerged) continue;
    const pull = await readPull(github, number);
    if (pull.base.branch !== base.branch || goalOfBranch(pull.head.branch) !== undefined) continue;
    const thread = await readThread(github, mention);
    if (!boundIssues(github, pull, thread).bound.includes(issue)) continue;
    const verdict = latestEvent(thread, verdictEvent);
    if (verdict?.commit !== pull.head.commit || verdict.state === "pending") awaited.push(number);
    else deliveries.push(deliveryOf(number, verdict));
  }
  return { deliveries, awaited };
}
