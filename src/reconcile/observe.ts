import { isOurs } from "../github/accounts.ts";
import type { Snapshot } from "../github/snapshot.ts";
import { subIssuesOf, taskRefOf } from "../github/sub-issues.ts";
import type { Facts } from "./decide.ts";
import type { Subject } from "./facts.ts";
import { observeGoal } from "./goal/observe.ts";
import { observeOwnPull, observePull } from "./pull/observe.ts";

/** Reads all that a decision about an item needs. */
export async function observe(snapshot: Snapshot, subject: Subject): Promise<Facts> {
  if (subject.kind === "goal") return observeGoal(snapshot, subject);
  if (subject.kind === "pull") return observePull(snapshot, subject);
  if (subject.kind !== "task") return observeOwnPull(snapshot, subject);
  const { item, task } = subject;
  const goal = item.isOpen && isOurs(snapshot.github, item.author) ? await snapshot.item(task.goal) : undefined;
  const counted = goal && (await subIssuesOf(snapshot, goal)).get(task.task);
  return { ...subject, isDuplicate: counted !== undefined && counted.number !== item.number };
}

/** A task that has been read already is passed over for its goal, which saves a pass. */
export async function goalsOf(snapshot: Snapshot, numbers: readonly number[]): Promise<number[]> {
  const goals = [];
  for (const number of numbers) {
    const item = snapshot.has(number) ? await snapshot.item(number) : undefined;
    goals.push((item && (await taskRefOf(snapshot.github, item))?.goal) ?? number);
  }
  return goals;
}
