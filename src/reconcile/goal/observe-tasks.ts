import type { Item } from "../../core/items.ts";
import { endOfRun } from "../../github/dispatch.ts";
import { isPullItem } from "../../github/pulls.ts";
import type { Snapshot } from "../../github/snapshot.ts";
import { goalOfBranch } from "../../spec/names.ts";
import type { ContractInForce } from "../../spec/types.ts";
import { awaitedRun } from "../../stages/conductor/fruitless-run.ts";
import { openPullOf } from "../../stages/conductor/open-pull.ts";
import {
  type Delivery,
  deliveryOf,
  type OpenPull,
  recordedDeliveries,
  type TaskState,
} from "../../stages/conductor/progress.ts";
import { latestEvent } from "../../thread/thread.ts";
import type { SubjectOf } from "../facts.ts";
import { boundIssues, recordedIssues } from "../pull/facts.ts";
import { closedBy } from "../subject.ts";

type Work = { deliveries: Delivery[]; awaited: number[]; pulls: OpenPull[] };

/** Where each task stands: which pull requests close it, or its whole goal, and with what verdict. */
export async function observeTasks(
  snapshot: Snapshot,
  { item: goal, thread, settings }: SubjectOf<"goal">,
  { contract, plan }: ContractInForce,
  subIssues: ReadonlyMap<string, Item>,
): Promise<TaskState[]> {
  const undelivered = plan.tasks.filter((task) => !recordedDeliveries(thread, contract, task));
  await snapshot.items(undelivered.flatMap(({ id }) => [goal, subIssues.get(id) ?? goal]).flatMap(pullsMentioning));

  const states: TaskState[] = [];
  for (const task of plan.tasks) {
    const issue = subIssues.get(task.id) ?? goal;
    const recorded = recordedDeliveries(thread, contract, task);
    // A goal that stands for a finished task may be open again for the sake of a hotfix.
    const isOpen = issue === goal && plan.tasks.length > 1 ? !recorded : issue.isOpen;
    const work: Work = { deliveries: [...(recorded ?? [])], awaited: [], pulls: [] };
    for (const closed of recorded ? [] : new Set([goal, issue]))
      await addWork(snapshot, closed, settings.base.branch, work);
    const hasNothing = isOpen && Object.values(work).every((list) => list.length === 0);
    const run = hasNothing ? awaitedRun(thread, task.id) : undefined;
    states.push({
      fruitlessRun:
        run === undefined ? undefined : await snapshot.once(`run ${run}`, () => endOfRun(snapshot.github, run)),
      task,
      issue: issue.number,
      isOpen,
      isAssigned: issue !== goal && issue.assignees.length > 0,
      ...work,
    });
  }
  return states;
}

async function addWork(snapshot: Snapshot, issue: Item, base: string, work: Work): Promise<void> {
  for (const item of (await snapshot.items(pullsMentioning(issue))).filter(isPullItem)) {
    const { pull } = item;
    const isMergedElsewhere = pull.state === "merged" && pull.base.branch !== base;
    if (pull.state === "closed" || isMergedElsewhere) continue;
    const thread = await snapshot.thread(item);
    if (!boundIssues({ thread, closes: closedBy(snapshot, pull) }).includes(issue.number)) continue;
    const latest = latestEvent(thread, "verdict");
    const verdict = latest?.commit === pull.head.commit && latest.state !== "pending" ? latest : undefined;
    const isUnbound = !recordedIssues(thread).includes(issue.number) || undefined;
    if (pull.state === "open") work.pulls.push({ ...openPullOf(pull, thread, verdict), isUnbound });
    else if (verdict) work.deliveries.push(deliveryOf(pull.number, verdict));
    else work.awaited.push(pull.number);
  }
}

function pullsMentioning({ mentions }: Item): number[] {
  return mentions
    .filter(({ branch, state }) => branch && goalOfBranch(branch) === undefined && state !== "closed")
    .map(({ number }) => number);
}
