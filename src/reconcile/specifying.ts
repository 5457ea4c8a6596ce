import { z } from "zod";
import { LABEL } from "../core/labels.ts";
import { repoAt, tipOf } from "../github/files.ts";
import { readIssue } from "../github/issues.ts";
import { type Pull, pullFromBranch } from "../github/pulls.ts";
import { readThread } from "../github/read-thread.ts";
import type { Agreement } from "../spec/agreement.ts";
import { specBranch } from "../spec/names.ts";
import { briefOf, interview, isConcluded } from "../stages/interview/index.ts";
import { intentToPlan, objectionToRedrafting, plan } from "../stages/planning/index.ts";
import { draftRole } from "../stages/planning/new-role.ts";
import { commentsThatRan } from "../thread/commands.ts";
import { latestEvent } from "../thread/thread.ts";
import { apply, flushJournal } from "./apply.ts";
import { feedbackOn } from "./feedback.ts";
import type { Pass } from "./pass.ts";
import { portsFor } from "./ports.ts";
import { readSpecPull } from "./spec-pull.ts";
import { awaitsOpening } from "./unopened-pull.ts";
import { isObstructed } from "./work.ts";

const roleEvent = z.object({ type: z.literal("role-drafted"), request: z.number() });

/** A goal with no contract in force. `merged` are files on the base branch that do not make one. */
export async function specify(pass: Pass, owner: string, merged: Agreement | undefined): Promise<void> {
  const { github, item } = pass;
  const { base } = await pass.settings();
  const hasNoSpec = !merged && !item.labels.has(LABEL.specReview) && !item.labels.has(LABEL.building);
  if (hasNoSpec && !isConcluded(pass.thread)) {
    await apply(pass, await interview({ issue: item, thread: pass.thread }, await portsFor(pass)));
    if (!isConcluded(pass.thread)) return;
  }

  pass.specPull = await pullFromBranch(github, specBranch(item.number));
  const wasJustMerged = pass.specPull?.state === "merged" && (await tipOf(github, base.branch)) !== base.commit;
  if (wasJustMerged) return apply(pass, [{ kind: "wake", item: item.number }]);

  const version = (merged?.state === "unsealed" ? (merged.contract?.version ?? 0) : 0) + 1;
  if (pass.specPull?.state !== "open" && !(await awaitsOpening(pass))) await propose(pass, owner, merged, version);
  if (pass.specPull?.state === "open") await review(pass, owner, pass.specPull, version);
}

async function propose(pass: Pass, owner: string, merged: Agreement | undefined, version: number): Promise<void> {
  const { item, specPull } = pass;
  const isExplained = specPull?.state === "merged" && merged !== undefined;
  const objection =
    specPull && !isExplained && objectionToRedrafting(pass.thread, specPull.number, specPull.state === "merged");
  if (objection) return apply(pass, [objection]);

  const ports = await portsFor(pass);
  const goal = () => ({ issue: item.number, owner, thread: pass.thread });
  if (merged) return apply(pass, await plan({ ...goal(), at: "merged-unsealed", agreement: merged, version }, ports));

  await apply(pass, await interview({ issue: item, thread: pass.thread }, ports));
  const brief = await briefOf({ issue: item, thread: pass.thread }, ports.repo);
  if (!brief || brief.awaitsAnswer) return;
  // A try that ended in a notice did finish, and trying again must stay free while the cause lasts.
  const beforeSpending = () => apply(pass, isObstructed(pass.thread) ? [] : [intentToPlan(pass.thread)]);
  const wanted = await plan({ ...goal(), at: "start", brief }, await portsFor(pass, { beforeSpending }));
  // The answers are saved before the many writes of a commit, so a fault among those costs no second try.
  await flushJournal(pass);
  await apply(pass, wanted);
}

async function review(pass: Pass, owner: string, { number, head, body }: Pull, version: number): Promise<void> {
  const { github, item } = pass;
  const issue = await readIssue(github, number);
  if (!issue) return;
  const thread = await readThread(github, issue);
  pass.specThread = { issue, thread };
  const files = repoAt(github, head.commit);
  const agreement = await readSpecPull(pass, item.number, files);
  const feedback = await feedbackOn(pass, { number, createdAt: issue.createdAt, thread }, files);
  const facts = {
    issue: item.number,
    owner,
    thread: pass.thread,
    agreement,
    feedback,
    version,
    pull: { number, head: head.commit, body, thread },
  };
  await apply(pass, await plan({ ...facts, at: "review" }, await portsFor(pass)));
}

export async function draftRequestedRole(pass: Pass): Promise<void> {
  const { item, thread } = pass;
  const request = commentsThatRan(thread, "agent").at(-1)?.id;
  if (request === undefined || latestEvent(thread, roleEvent)?.request === request) return;
  const ports = await portsFor(pass);
  const brief = await briefOf({ issue: item, thread }, ports.repo);
  if (brief) await apply(pass, [await draftRole(item.number, brief, ports)]);
  pass.journal.push({ type: "role-drafted", request });
}
