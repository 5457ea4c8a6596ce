import { readThread } from "../github/comments.ts";
import { type Issue, readIssue } from "../github/issues.ts";
import { mergedPullsMentioning, readPull } from "../github/pulls.ts";
import { verdictEvent } from "../spec/outcome.ts";
import type { Task } from "../spec/types.ts";
import { type Delivery, deliveredEvent, type TaskState } from "../stages/conductor/progress.ts";
import { eventsIn, latestEvent } from "../thread/thread.ts";
import { boundIssues } from "./binding.ts";
import type { Pass } from "./pass.ts";

/** Where a task stands: which merged pull requests closed it, and with what verdict. */
export async function observeTask(pass: Pass, task: Task, issue: Issue): Promise<TaskState> {
  const { github, thread } = pass;
  const state = { task, issue: issue.number, isOpen: issue.isOpen };
  const recorded = eventsIn(thread.posts, deliveredEvent).findLast(({ subject }) => subject === task.id);
  if (recorded) return { ...state, deliveries: recorded.deliveries, awaited: [] };

  const { base } = await pass.settings();
  const deliveries: Delivery[] = [];
  const awaited: number[] = [];
  for (const number of await mergedPullsMentioning(github, issue.number)) {
    const [pull, item] = [await readPull(github, number), await readIssue(github, number)];
    if (!item || pull.base.branch !== base.branch) continue;
    const pullThread = await readThread(github, item);
    const { bound } = boundIssues(github, pull, pullThread);
    if (!bound.includes(issue.number) && !bound.includes(pass.item.number)) continue;
    const verdict = latestEvent(pullThread, verdictEvent);
    if (verdict?.commit !== pull.head.commit || verdict.state === "pending") awaited.push(number);
    else deliveries.push({ pull: number, commit: verdict.commit, criteria: verdict.criteria });
  }
  return { ...state, deliveries, awaited };
}
