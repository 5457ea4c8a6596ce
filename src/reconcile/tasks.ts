import { type Mention, mentionsOf, readPull } from "../github/pulls.ts";
import { readThread } from "../github/read-thread.ts";
import { goalOfBranch } from "../spec/names.ts";
import { verdictEvent } from "../spec/outcome.ts";
import type { Terms } from "../spec/types.ts";
import { type OpenPull, openPullOf } from "../stages/conductor/open-pull.ts";
import { type Delivery, deliveryOf, recordedDeliveries, type TaskState } from "../stages/conductor/progress.ts";
import { latestEvent } from "../thread/thread.ts";
import { boundIssues } from "./binding.ts";
import type { Pass } from "./pass.ts";

type Work = { deliveries: Delivery[]; awaited: number[]; pulls: OpenPull[] };

/** Where each task stands: which pull requests close it, or its whole goal, and with what verdict. */
export async function observeTasks(
  pass: Pass,
  { contract, plan }: Terms,
  mentionsOfGoal: readonly Mention[],
): Promise<TaskState[]> {
  const { github, item, thread } = pass;
  let ofGoal: Work | undefined;
  const states: TaskState[] = [];
  for (const task of plan.tasks) {
    const issue = pass.subIssues.get(task.id) ?? item;
    const recorded = recordedDeliveries(thread, contract, task);
    // A goal that stands for a finished task may be open again for the sake of a hotfix.
    const isOpen = issue === item && plan.tasks.length > 1 ? !recorded : issue.isOpen;
    const state = { task, issue: issue.number, isOpen, isAssigned: issue !== item && issue.assignees.length > 0 };
    if (recorded) {
      states.push({ ...state, deliveries: recorded, awaited: [], pulls: [] });
      continue;
    }
    ofGoal ??= await workClosing(pass, item.number, mentionsOfGoal);
    const own = await workClosing(pass, issue.number, issue === item ? [] : await mentionsOf(github, issue.number));
    states.push({
      ...state,
      deliveries: [...ofGoal.deliveries, ...own.deliveries],
      awaited: [...ofGoal.awaited, ...own.awaited],
      pulls: [...ofGoal.pulls, ...own.pulls],
    });
  }
  return states;
}

async function workClosing(pass: Pass, issue: number, mentions: readonly Mention[]): Promise<Work> {
  const { github } = pass;
  const { base } = await pass.settings();
  const work: Work = { deliveries: [], awaited: [], pulls: [] };
  for (const mention of mentions.filter(({ isPull, isOpen, isMerged }) => isPull && (isOpen || isMerged))) {
    const pull = await readPull(github, mention.number);
    const isMergedElsewhere = pull.state === "merged" && pull.base.branch !== base.branch;
    if (isMergedElsewhere || goalOfBranch(pull.head.branch) !== undefined) continue;
    const thread = await readThread(github, mention);
    if (!boundIssues(github, pull, thread).bound.includes(issue)) continue;
    const latest = latestEvent(thread, verdictEvent);
    const verdict = latest?.commit === pull.head.commit && latest.state !== "pending" ? latest : undefined;
    if (pull.state === "open") work.pulls.push(openPullOf(pull, thread, verdict));
    else if (verdict) work.deliveries.push(deliveryOf(pull.number, verdict));
    else work.awaited.push(pull.number);
  }
  return work;
}
