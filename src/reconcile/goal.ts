import { z } from "zod";
import { LABEL } from "../core/labels.ts";
import { isOurs, roleOf } from "../github/accounts.ts";
import { repoAt, tipOf } from "../github/files.ts";
import { lastChangeOf } from "../github/issues.ts";
import { type Pull, pullFromBranch } from "../github/pulls.ts";
import { type Agreement, findFolder, readAgreement, specBranch } from "../spec/agreement.ts";
import { briefOf, interview, isConcluded } from "../stages/interview/index.ts";
import { plan } from "../stages/planning/index.ts";
import { hasRole } from "../thread/rights.ts";
import { md } from "../thread/safe-text.ts";
import { latestEvent, STATUS } from "../thread/thread.ts";
import { apply } from "./apply.ts";
import { build } from "./building.ts";
import { type Handlers, resume, withCommands } from "./commands.ts";
import { isHalted } from "./halt.ts";
import type { Pass } from "./pass.ts";
import { portsFor } from "./ports.ts";
import { readSpecPull } from "./spec-pull.ts";
import { awaitsOpening } from "./unopened-pull.ts";
import { work } from "./work.ts";

const startedEvent = z.object({ type: z.literal("started"), owner: z.string() });

export async function passOverGoal(pass: Pass): Promise<void> {
  const { item } = pass;
  pass.owner = latestEvent(pass.thread, startedEvent)?.owner;
  if (pass.startedBy !== undefined && item.isOpen) {
    if (pass.owner === undefined) begin(pass, pass.startedBy);
    await apply(pass, [{ kind: "labels", add: [LABEL.tracked] }]);
  }
  await withCommands(pass, goalHandlers(pass), async () => {
    if (item.labels.has(LABEL.done)) return;
    if (!item.labels.has(LABEL.tracked)) {
      return apply(pass, [
        { kind: "labels", remove: [LABEL.interview, LABEL.specReview, LABEL.building, LABEL.ready] },
      ]);
    }
    if (!item.isOpen && !item.labels.has(LABEL.building)) return;
    const owner = pass.owner ?? begin(pass, await labeller(pass));
    if (owner !== undefined && !(await isHalted(pass))) await work(pass, () => advance(pass, owner));
  });
}

function goalHandlers(pass: Pass): Handlers {
  const { item } = pass;
  return {
    start(command) {
      if (!item.isOpen && !item.labels.has(LABEL.building)) return "This issue is closed. Reopen it first.";
      const resumed = resume(pass, command) ?? [];
      if (typeof resumed === "string") return resumed;
      if (pass.owner === undefined) begin(pass, command.remark.author);
      return [{ kind: "labels", add: [LABEL.tracked] }, ...resumed];
    },
    spec() {
      if (!item.labels.has(LABEL.tracked)) return "This issue is not tracked. Begin with `/tl start`.";
      return isConcluded(pass.thread)
        ? "The interview is already over."
        : [{ kind: "comment", key: STATUS, text: md`### Ending the interview` }];
    },
  };
}

function begin(pass: Pass, owner: string | undefined): string | undefined {
  if (owner !== undefined) pass.journal.push({ type: "started", owner });
  pass.owner = owner;
  return owner;
}

/** An issue template can apply the label for anyone, so it invites us only when someone with triage rights did. */
async function labeller({ github, item }: Pass): Promise<string | undefined> {
  const by = (await lastChangeOf(github, item, LABEL.tracked))?.by;
  if (isOurs(github, by)) return item.author?.login;
  return hasRole(await roleOf(github, by), "triage") ? by?.login : undefined;
}

/** The stage is read from what GitHub shows: a contract on the base branch, else a spec pull request, else neither. */
async function advance(pass: Pass, owner: string): Promise<void> {
  const { github, item } = pass;
  const { base } = await pass.settings();
  const folder = await findFolder(base.repo, item.number);
  const merged = folder === undefined ? undefined : await readAgreement(base.repo, folder);
  if (merged?.state === "sealed") return build(pass, merged);
  if (!item.isOpen) return;

  pass.specPull = await pullFromBranch(github, specBranch(item.number));
  const wasJustMerged = pass.specPull?.state === "merged" && (await tipOf(github, base.branch)) !== base.commit;
  if (wasJustMerged) return apply(pass, [{ kind: "wake", item: item.number }]);
  if (pass.specPull?.state !== "open" && !(await awaitsOpening(pass))) await propose(pass, owner, merged);
  if (pass.specPull?.state === "open") await review(pass, owner, pass.specPull, merged);
}

async function propose(
  pass: Pass,
  owner: string,
  merged: Exclude<Agreement, { state: "sealed" }> | undefined,
): Promise<void> {
  const { item, specPull } = pass;
  const ports = await portsFor(pass);
  const goal = () => ({ issue: item.number, owner, thread: pass.thread });
  const earlierPull = specPull && { number: specPull.number, isMerged: specPull.state === "merged" };
  if (merged)
    return apply(pass, await plan({ ...goal(), at: "merged-unsealed", agreement: merged, earlierPull }, ports));

  await apply(pass, await interview({ issue: item, thread: pass.thread }, ports));
  const brief = await briefOf({ issue: item, thread: pass.thread }, ports.repo);
  if (brief) await apply(pass, await plan({ ...goal(), at: "start", brief, earlierPull }, ports));
}

async function review(pass: Pass, owner: string, pull: Pull, merged: Agreement | undefined): Promise<void> {
  const { item, thread } = pass;
  const agreement = await readSpecPull(pass, item.number, repoAt(pass.github, pull.head.commit));
  const version = (merged?.state === "unsealed" ? (merged.contract?.version ?? 0) : 0) + 1;
  const facts = {
    issue: item.number,
    owner,
    thread,
    agreement,
    version,
    pull: { number: pull.number, head: pull.head.commit },
  };
  await apply(pass, await plan({ ...facts, at: "review" }, await portsFor(pass)));
}
