import { isRoleBranch } from "../core/role.ts";
import type { Wanted, WantedComment, WantedPullRequest } from "../core/wanted.ts";
import { ensureCheck } from "../github/checks.ts";
import { ensureComment, ensureReaction } from "../github/comments.ts";
import { dispatchWorkflow } from "../github/dispatch.ts";
import { ensurePullRequest } from "../github/ensure-pull.ts";
import { Overtaken } from "../github/errors.ts";
import { ensureLabels, ensureState, type Issue } from "../github/issues.ts";
import { ensureReview } from "../github/reviews.ts";
import { ensureSubIssues } from "../github/sub-issues.ts";
import { isSpecBranch } from "../spec/names.ts";
import { isFrozen } from "../spec/quick.ts";
import { raise } from "../thread/escalations.ts";
import type { Pass } from "./pass.ts";
import { askToOpen } from "./unopened-pull.ts";

/** Writes whatever differs from what is wanted, in order. */
export async function apply(pass: Pass, wanted: readonly Wanted[]): Promise<void> {
  const { github, item } = pass;
  await ensureSubIssues(
    github,
    item,
    pass.subIssues,
    wanted.filter((thing) => thing.kind === "sub-issue"),
  );
  for (const thing of wanted) {
    switch (thing.kind) {
      case "comment":
        await applyComment(pass, thing);
        break;
      case "labels":
        await ensureLabels(github, owned(pass, thing.issue), thing);
        break;
      case "state":
        await ensureState(github, owned(pass, thing.issue), thing.state);
        break;
      case "check":
        await ensureCheck(github, thing);
        break;
      case "review":
        await ensureReview(github, item.number, thing);
        break;
      case "reaction":
        await ensureReaction(github, thing.comment, thing.content);
        break;
      case "escalation":
        await apply(pass, raise(pass.thread, pass.owner, thing.escalation));
        break;
      case "pull-request":
        await applyPullRequest(pass, thing);
        break;
      case "dispatch":
        await dispatchWorkflow(github, thing.workflow, (await pass.settings()).home.branch, thing.inputs);
        break;
      case "wake":
        pass.wakes.add(thing.item);
        break;
    }
  }
}

/** With no comment of ours to hold them, the events are dropped: what they record shows in labels and reactions. */
export async function flushJournal(pass: Pass): Promise<void> {
  const newest = pass.thread.posts.findLast((post) => !isFrozen(post));
  if (newest) await applyComment(pass, { kind: "comment", key: newest.record.key });
}

async function applyComment(pass: Pass, wanted: WantedComment): Promise<void> {
  const { github, item, thread, journal, specThread } = pass;
  if (wanted.onSpecPull)
    return void (specThread && (await ensureComment(github, specThread.issue, specThread.thread, wanted)));
  const post = await ensureComment(github, item, thread, { ...wanted, events: [...journal, ...(wanted.events ?? [])] });
  journal.length = 0;
  const others = thread.posts.filter(({ id }) => id !== post.id);
  pass.thread = { ...thread, posts: [...others, post].sort((a, b) => a.id - b.id) };
}

async function applyPullRequest(pass: Pass, wanted: WantedPullRequest): Promise<void> {
  const settings = await pass.settings();
  const base = isRoleBranch(wanted.branch) ? settings.home : settings.base;
  const pull = await ensurePullRequest(pass.github, base, wanted);
  if (!pull) return apply(pass, askToOpen(pass, wanted, base.branch));
  // What follows speaks of these files as committed, so it waits for a pass that has seen the newer push.
  if (pull === "moved") throw new Overtaken();
  if (isSpecBranch(wanted.branch)) pass.specPull = pull;
  pass.wakes.add(pull.number);
}

function owned({ item, subIssues }: Pass, number = item.number): Issue {
  const issue = [item, ...subIssues.values()].find((candidate) => candidate.number === number);
  if (!issue) throw new Error(`A pass over ${item.number} may not write to ${number}.`);
  return issue;
}
