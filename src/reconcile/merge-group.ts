import { LABEL } from "../core/labels.ts";
import { writeCheck } from "../github/checks.ts";
import { pullsInMergeGroup } from "../github/merge-queue.ts";
import { isPullItem, type PullItem } from "../github/pulls.ts";
import type { Snapshot } from "../github/snapshot.ts";
import { taskRefOf } from "../github/sub-issues.ts";
import { join, md } from "../thread/safe-text.ts";
import { passes } from "./pull/check.ts";
import { recordedIssues } from "./pull/facts.ts";
import { closedBy } from "./subject.ts";

export type MergeGroup = { readonly branch: string; readonly commit: string };

/** A merge group inherits its pull requests' verdicts. One that is not green fails it, so that the queue moves on. */
export async function reconcileMergeGroup(snapshot: Snapshot, { branch, commit }: MergeGroup): Promise<void> {
  const { github } = snapshot;
  const pulls = await pullsInMergeGroup(github, branch);
  const proved: number[] = [];
  for (const item of (await snapshot.items(pulls)).filter(isPullItem))
    if (item.pull.check && passes(item.pull.check) && !(await isLinkedSince(snapshot, item))) proved.push(item.number);
  const unproved = pulls.filter((number) => !proved.includes(number));
  const named = (numbers: readonly number[]) =>
    join(
      numbers.map((number) => md`#${number}`),
      ", ",
    );
  const passed = {
    state: "success",
    title: "Every pull request in the group has passed",
    summary: md`Inherited from ${named(pulls)}.`,
  } as const;
  const failed = {
    state: "failure",
    title: "A pull request in the group has not passed",
    summary: md`See ${named(unproved)}.`,
  } as const;
  await writeCheck(github, { kind: "check", commit, ...(pulls.length > 0 && unproved.length === 0 ? passed : failed) });
}

/** A link raises no event, so a pull request may still show that no contract applies. */
async function isLinkedSince(snapshot: Snapshot, item: PullItem): Promise<boolean> {
  const bound = recordedIssues(await snapshot.thread(item));
  for (const issue of await snapshot.items(closedBy(snapshot, item.pull).filter((number) => !bound.includes(number))))
    if (issue.labels.has(LABEL.tracked) || (await taskRefOf(snapshot.github, issue))) return true;
  return false;
}
