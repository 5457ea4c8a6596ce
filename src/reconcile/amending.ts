import { repoAt } from "../github/files.ts";
import { readIssue } from "../github/issues.ts";
import { openPullFrom } from "../github/pulls.ts";
import { readThread } from "../github/read-thread.ts";
import type { Sealed } from "../spec/agreement.ts";
import { amendmentBranch } from "../spec/names.ts";
import { amend } from "../stages/planning/amend.ts";
import type { Feedback } from "../stages/planning/steps/revision.ts";
import { commentsThatRan } from "../thread/commands.ts";
import { apply } from "./apply.ts";
import { feedbackIn, feedbackOn } from "./feedback.ts";
import type { Pass } from "./pass.ts";
import { portsFor } from "./ports.ts";
import { readSpecPull } from "./spec-pull.ts";

/** Brings the goal's one amendment up to date with all that has been asked of it, and returns its pull request. */
export async function proposeAmendment(
  pass: Pass,
  owner: string,
  inForce: Sealed,
  proposals: readonly Feedback[],
): Promise<number | undefined> {
  const { github, item } = pass;
  const findOpen = () => openPullFrom(github, amendmentBranch(item.number));
  const requests = [...(await feedbackIn(commentsThatRan(pass.thread, "amend"))), ...proposals];
  const pull = await findOpen();
  const issue = pull && (await readIssue(github, pull.number));
  const facts = { owner, thread: pass.thread, inForce };
  if (!pull || !issue) {
    const wanted = await amend({ ...facts, requests }, await portsFor(pass));
    await apply(pass, wanted);
    return wanted.length > 0 ? (await findOpen())?.number : undefined;
  }

  const files = repoAt(github, pull.head.commit);
  const reviews = await feedbackOn(pass, { ...issue, thread: await readThread(github, issue) }, files);
  const open = { head: pull.head.commit, agreement: await readSpecPull(pass, item.number, files, inForce) };
  await apply(pass, await amend({ ...facts, open, requests: [...requests, ...reviews] }, await portsFor(pass)));
  return pull.number;
}
