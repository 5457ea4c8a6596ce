import type { Ports } from "../../config/ports.ts";
import type { Markdown, Wanted } from "../../core/wanted.ts";
import { weakenings, withPlannedFiles } from "../../spec/amendment.ts";
import { amendmentBranch } from "../../spec/names.ts";
import type { Sealed, SpecFolder } from "../../spec/spec-folder.ts";
import { blocks, list, md, mention, plain } from "../../thread/safe-text.ts";
import { latestEvent, type Thread } from "../../thread/thread.ts";
import type { Feedback } from "./feedback-parts.ts";
import type { Draft } from "./files.ts";
import { redraftOnce } from "./redraft-once.ts";
import { replyText } from "./wording.ts";

export type AmendmentFacts = {
  readonly owner: string;
  readonly thread: Thread;
  readonly inForce: Sealed;
  /** The amendment that awaits its merge. Further requests go into it. */
  readonly open?: { readonly head: string; readonly specFolder: SpecFolder };
  /** All that has ever been asked, by maintainers and by stalled pull requests. */
  readonly requests: readonly Feedback[];
};

/** Turns new requests into a pull request for the contract's next version. Nothing changes until a person merges it. */
export async function amend(
  { owner, thread, inForce, open, requests }: AmendmentFacts,
  ports: Ports,
): Promise<Wanted[]> {
  const earlier = latestEvent(thread, "amended") ?? { requests: [], highestCriterion: 0 };
  const fresh = requests.filter(({ id }) => !earlier.requests.some((handled) => handled === id));
  if (fresh.length === 0 && !open) return [];

  const { issue, version, title } = inForce.contract;
  const outcome = await redraftOnce(
    thread,
    open?.specFolder ?? inForce,
    fresh,
    { version: version + 1, highestCriterion: earlier.highestCriterion, amends: inForce.spec },
    { ...ports, repo: withPlannedFiles(ports.repo, inForce.plan) },
  );
  const { draft, faults, highestCriterion, handled, hasChanged, intent } = outcome;
  const isProposed = hasChanged && faults.length === 0;
  const wanted: Wanted[] = [];
  if (draft && isProposed) {
    wanted.push(...intent, {
      kind: "pull-request",
      branch: amendmentBranch(issue),
      title: plain(`Amend the contract: ${title}`),
      body: pullRequestBody(inForce, draft, owner),
      commitMessage: `Amend the contract for issue ${issue}`,
      files: draft.files,
      parent: open?.head,
    });
  }
  if (handled.length < fresh.length) wanted.push({ kind: "wake", item: issue });
  if (handled.length > 0) {
    wanted.push({
      kind: "comment",
      key: `amendment-${handled.at(-1)}`,
      text: blocks(
        isProposed ? md`### An amendment is proposed` : md`### The contract is not amended`,
        faults.length > 0 ? list(faults) : replyText(outcome),
        isProposed && md`**Next:** read the amendment's pull request, and merge it to put it in force.`,
      ),
      events: [{ type: "amended", requests: [...earlier.requests, ...handled], highestCriterion }],
    });
  }
  return wanted;
}

function pullRequestBody(inForce: Sealed, draft: Draft, owner: string): Markdown {
  const { issue, version } = inForce.contract;
  const weakened = weakenings(inForce, draft);
  const added = draft.spec.criteria.filter(({ id }) => !inForce.spec.criteria.some((old) => old.id === id));
  return blocks(
    md`Version ${version + 1} of the contract for #${issue}.`,
    weakened.length > 0 ? blocks(md`**It weakens, or may weaken:**`, list(weakened)) : md`It weakens nothing.`,
    added.length > 0 && blocks(md`It adds:`, list(added.map(({ id, text }) => md`**${id}** ${text}`))),
    md`**Next:** ${mention(owner)}, merge to put it in force, or close it to keep version ${version}. On a merge, the tasks that it affects are updated, and open pull requests are judged again.`,
  );
}
