import { z } from "zod";
import { atStage, LABEL } from "../core/labels.ts";
import { isRoleBranch } from "../core/role.ts";
import type { Wanted, WantedPullRequest } from "../core/wanted.ts";
import { tipOf } from "../github/files.ts";
import { isSpecBranch } from "../spec/names.ts";
import { blocks, join, link, md, mention } from "../thread/safe-text.ts";
import { latestEvent, STATUS } from "../thread/thread.ts";
import type { Pass } from "./pass.ts";

const pushedEvent = z.object({ type: z.literal("pushed"), branch: z.string(), afterPull: z.number().optional() });

/** New repositories do not let Actions open pull requests, so the branch is pushed and a person is asked to. */
export function askToOpen(
  { item, owner, specPull }: Pass,
  { branch, title }: WantedPullRequest,
  base: string,
): Wanted[] {
  const compare = `${item.url.replace(/\/issues\/\d+$/, "")}/compare/${base}...${branch}?${new URLSearchParams({ quick_pull: "1", title })}`;
  if (!isSpecBranch(branch)) {
    const what = isRoleBranch(branch) ? "role" : "amendment";
    return [
      {
        kind: "comment",
        key: what,
        text: md`The ${what} is on its branch. **Next:** ${link("open its pull request", compare)}.`,
      },
    ];
  }
  const text = blocks(
    md`### The spec is ready, on its branch`,
    md`**Next:** ${join([owner !== undefined && mention(owner), link("open its pull request", compare)], ", ")}, and merge it to approve the contract.`,
    md`Throughline will open them itself once _Allow GitHub Actions to create and approve pull requests_ is on, under Settings → Actions → General.`,
  );
  return [
    atStage(LABEL.specReview),
    { kind: "comment", key: STATUS, text, events: [{ type: "pushed", branch, afterPull: specPull?.number }] },
  ];
}

/** Deleting the branch asks for a new draft. */
export async function awaitsOpening({ github, thread, specPull }: Pass): Promise<boolean> {
  const pushed = latestEvent(thread, pushedEvent);
  return (
    pushed !== undefined && pushed.afterPull === specPull?.number && (await tipOf(github, pushed.branch)) !== undefined
  );
}
