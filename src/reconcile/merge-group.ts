import { writeCheck } from "../github/checks.ts";
import { pullsInMergeGroup } from "../github/merge-queue.ts";
import type { Snapshot } from "../github/snapshot.ts";
import { join, md } from "../thread/safe-text.ts";
import { passes } from "./pull/check.ts";

export type MergeGroup = { readonly branch: string; readonly commit: string };

/** A merge group inherits its pull requests' verdicts. One that is not green fails it, so that the queue moves on. */
export async function reconcileMergeGroup({ github, items }: Snapshot, { branch, commit }: MergeGroup): Promise<void> {
  const pulls = await pullsInMergeGroup(github, branch);
  const proved = (await items(pulls)).filter(({ pull }) => pull?.check && passes(pull.check));
  const unproved = pulls.filter((number) => !proved.some((item) => item.number === number));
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
