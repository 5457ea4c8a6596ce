import { LABEL } from "../core/labels.ts";
import type { Wanted } from "../core/wanted.ts";
import { md } from "../thread/safe-text.ts";
import { MAX_THREAD_CHARACTERS } from "../thread/thread.ts";
import type { Means, Subject, SubjectOf } from "./facts.ts";
import { decideGoal } from "./goal/decide.ts";
import type { GoalFacts } from "./goal/facts.ts";
import { notice, type Obstacle } from "./notice.ts";
import { withheld } from "./pull/check.ts";
import { decidePull } from "./pull/decide.ts";
import { type OwnPullFacts, type PullFacts, recordedIssues } from "./pull/facts.ts";
import { decideOwnPull } from "./pull/own-pull.ts";

/** A task is its goal's to look after. `isDuplicate` if its goal counts another issue for it. */
export type Facts = GoalFacts | PullFacts | OwnPullFacts | (SubjectOf<"task"> & { readonly isDuplicate: boolean });

/** What GitHub should show, given these facts. It may ask the model, and writes nothing. */
export async function decide(facts: Facts, means: Means): Promise<Wanted[]> {
  if (facts.kind === "goal") return decideGoal(facts, means);
  if (facts.kind === "pull") return decidePull(facts, means);
  if (facts.kind !== "task") return decideOwnPull(facts);
  // That is left by a write that failed and a read that lagged.
  const closing: Wanted = { kind: "state", issue: facts.item.number, state: "duplicate" };
  return facts.isDuplicate ? [{ kind: "labels", remove: [LABEL.ready] }, closing] : [];
}

/** A pull request that cannot be judged must not pass. Only one under a contract is given a comment about it. */
export function obstructed(subject: Subject, obstacle: Obstacle, isJudged: boolean): Wanted[] {
  const { thread, settings } = subject;
  const isOurs = subject.kind === "goal" || recordedIssues(thread).length > 0;
  const isAwaited = subject.kind === "pull" && subject.pull.state === "open" && !isJudged;
  return [
    ...(isAwaited ? withheld(subject.pull, "It cannot be judged", md`${obstacle.message}`) : []),
    ...(isOurs ? notice(thread, settings.warnings, obstacle) : []),
  ];
}

export const TOO_LONG: Obstacle = {
  message: `The participants' comments are over the limit of ${MAX_THREAD_CHARACTERS.toLocaleString("en")} characters. Delete or shorten some.`,
};

/** What is unread may take back what was read, so nothing is done, and no earlier green is left standing. */
export function refuseLongThread({ item, thread, settings }: Subject): Wanted[] {
  const check = { kind: "check", state: "failure", title: "The thread is too long to read" } as const;
  return [
    ...(item.pull ? [{ ...check, commit: item.pull.head.commit, summary: md`${TOO_LONG.message}` }] : []),
    ...(thread.posts.length > 0 || item.labels.has(LABEL.tracked) ? notice(thread, settings.warnings, TOO_LONG) : []),
  ];
}
