import type { Pull } from "../core/items.ts";
import { INCIDENT_LABEL } from "../core/labels.ts";
import { openPullOf } from "../stages/conductor/open-pull.ts";
import { hashOf } from "../thread/hash.ts";
import { latestEvent, type Thread } from "../thread/thread.ts";
import type { Subject } from "./facts.ts";
import { recordedIssues } from "./pull/facts.ts";

const MAX_REFERENCES = 5;

/** The goals, or their tasks, that must look at an item again. */
export function concernedBy(before: Subject, after: Subject): number[] {
  const { item } = after;
  if (after.kind === "spec-pull") return [after.goal];
  if (after.kind === "pull") {
    // A goal wakes its open pull requests too, so one that has no news must not wake it back.
    const hasNews = after.pull.state !== "open" || isNewsToGoal(after.pull, before.thread, after.thread);
    return hasNews ? [...recordedIssues(before.thread), ...recordedIssues(after.thread)] : [];
  }
  const isIncident = !item.isPull && item.isOpen && item.labels.has(INCIDENT_LABEL);
  const numbers = Array.from(`${item.title} ${item.body}`.matchAll(/(?:#|\/issues\/)(\d+)\b/g), ([, digits]) =>
    Number(digits),
  );
  // Only an earlier issue can be what an incident is about, which also keeps two incidents from waking each other.
  const earlier = [...new Set(numbers)].filter((number) => isIncident && number < item.number).slice(0, MAX_REFERENCES);
  return after.kind === "task" ? [after.task.goal, ...earlier] : earlier;
}

/** Advice that has lapsed asks nothing of a goal. */
function isNewsToGoal(pull: Pull, before: Thread, after: Thread): boolean {
  const [was, is] = [before, after].map((thread) => ({
    ...openPullOf(pull, thread, latestEvent(thread, "verdict")),
    issues: recordedIssues(thread),
  }));
  return hashOf(was) !== hashOf({ ...is, advice: is?.advice ?? was?.advice });
}
