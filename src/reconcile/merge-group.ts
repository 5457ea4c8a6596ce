import { ensureCheck, readCheck } from "../github/checks.ts";
import type { GitHub } from "../github/client.ts";
import { pullsInMergeGroup } from "../github/merge-queue.ts";
import { readPull } from "../github/pulls.ts";
import { join, md } from "../thread/safe-text.ts";

export type MergeGroup = { readonly branch: string; readonly commit: string };

/** A merge group inherits its pull requests' verdicts. One that is not green fails it, so that the queue moves on. */
export async function reconcileMergeGroup(github: GitHub, { branch, commit }: MergeGroup): Promise<void> {
  const pulls = await pullsInMergeGroup(github, branch);
  const unproved: number[] = [];
  for (const number of pulls) {
    const state = (await readCheck(github, (await readPull(github, number)).head.commit))?.state;
    if (state !== "success" && state !== "neutral") unproved.push(number);
  }
  const named = (numbers: readonly number[]) =>
    join(
      numbers.map((number) => md`#${number}`),
      ", ",
    );
  const check = { kind: "check", commit } as const;
  await ensureCheck(
    github,
    pulls.length > 0 && unproved.length === 0
      ? {
          ...check,
          state: "success",
          title: "Every pull request in the group has passed",
          summary: md`Inherited from ${named(pulls)}.`,
        }
      : {
          ...check,
          state: "failure",
          title: "A pull request in the group has not passed",
          summary: md`See ${named(unproved)}.`,
        },
  );
}
