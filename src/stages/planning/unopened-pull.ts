import { atStage, LABEL } from "../../core/labels.ts";
import { isRoleBranch } from "../../core/role.ts";
import type { Wanted, WantedPullRequest } from "../../core/wanted.ts";
import { isSpecBranch } from "../../spec/names.ts";
import { blocks, join, link, md, mention } from "../../thread/safe-text.ts";
import { STATUS } from "../../thread/thread.ts";

/** `afterPull` is the last pull request that the branch had. */
type Goal = { readonly url: string; readonly base: string; readonly owner?: string; readonly afterPull?: number };

/** New repositories do not let Actions open pull requests, so the branch is pushed and a person is asked to. */
export function askToOpen({ branch, title }: WantedPullRequest, { url, base, owner, afterPull }: Goal): Wanted[] {
  const compare = `${url.replace(/\/issues\/\d+$/, "")}/compare/${base}...${branch}?${new URLSearchParams({ quick_pull: "1", title })}`;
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
    { kind: "comment", key: STATUS, text, events: [{ type: "pushed", branch, afterPull }] },
  ];
}
