import type { WantedCheck } from "../core/wanted.ts";
import { readCheck } from "../github/checks.ts";
import { tipOf } from "../github/files.ts";
import { type Pull, readPull } from "../github/pulls.ts";
import { VERDICT, verdictEvent } from "../spec/outcome.ts";
import { recover } from "../stages/recovery/index.ts";
import { fingerprintOf } from "../stages/verdict/fingerprint.ts";
import { verdict } from "../stages/verdict/index.ts";
import { acknowledged } from "../thread/commands.ts";
import { openEscalation } from "../thread/escalations.ts";
import { hashOf } from "../thread/hash.ts";
import { md } from "../thread/safe-text.ts";
import { latestEvent, postWithKey, type Thread } from "../thread/thread.ts";
import { apply } from "./apply.ts";
import type { Binding } from "./binding.ts";
import type { Pass } from "./pass.ts";
import { portsFor } from "./ports.ts";
import { publishCheck } from "./shared-commit.ts";
import { type Proposal, submissionOf } from "./submission.ts";

/** After a merge, a verdict stands until a new `verify` or `accept`, unless it lacked evidence or its check was never completed. */
export async function hasFinalVerdict({ github, thread }: Pass, { state, head }: Pull): Promise<boolean> {
  const recorded = latestEvent(thread, verdictEvent);
  const isRecorded =
    recorded?.commit === head.commit &&
    recorded.state !== "pending" &&
    recorded.requests === requestsIn(thread) &&
    !recorded.blockers.some(({ id }) => id === "evidence");
  return state === "merged" && isRecorded && (await readCheck(github, head.commit))?.state !== "pending";
}

/** The verdict is worked out afresh from the evidence on every pass. Only the model's answers are remembered. */
export async function evaluate(pass: Pass, proposal: Proposal, bindings: readonly Binding[]): Promise<void> {
  const { pull } = proposal;
  const commit = pull.head.commit;
  const recorded = latestEvent(pass.thread, verdictEvent);
  const requests = requestsIn(pass.thread);
  const submission = await submissionOf(pass, proposal, bindings);
  const ports = await portsFor(pass, { freshTries: acknowledged(pass.thread, "verify").length });
  const { contract, acceptances } = submission;
  const key = hashOf([
    commit,
    fingerprintOf(proposal.changes),
    pull.base.branch,
    contract,
    ports.config,
    acceptances,
    requests,
  ]);
  const isNew = key !== recorded?.key;
  if (isNew && contract?.evidence.state === "found") await apply(pass, [pending(pull, "Judging")]);

  const { comment, check, review, setback } = await verdict(
    { submission, thread: pass.thread, commit, key, requests },
    ports,
  );
  if (isNew && comment && (await hasMoved(pass, pull))) return apply(pass, [{ kind: "wake", item: pull.number }]);
  await apply(pass, comment ? [comment] : []);
  await publishCheck(pass, { ...check, url: postWithKey(pass.thread, VERDICT)?.url });
  await apply(pass, review && pull.state === "open" ? [review] : []);
  pass.verdict = check;
  if (pull.state !== "open" || bindings.length === 0) return;

  const isAttempt = !(pull.isDraft && !pull.author?.isBot) && !openEscalation(pass.thread);
  const facts = {
    thread: pass.thread,
    commit,
    changes: proposal.changes,
    isGreen: check.state === "success",
    setback: isAttempt ? setback : undefined,
    mayAskModel: submission.mayAskModel,
    isAmendable:
      new Set(bindings.map(({ terms }) => terms?.folder)).size === 1 && bindings[0]?.terms?.folder !== undefined,
  };
  await apply(pass, await recover(facts, ports));
}

function requestsIn(thread: Thread): number {
  return acknowledged(thread, "verify").length + acknowledged(thread, "accept").length;
}

/** Judging takes time, and a verdict may be published only on what it was about. */
async function hasMoved(pass: Pass, pull: Pull): Promise<boolean> {
  const { base } = await pass.settings();
  const now = await readPull(pass.github, pull.number);
  const isSamePull =
    now.head.commit === pull.head.commit && now.body === pull.body && now.base.branch === pull.base.branch;
  return !isSamePull || (await tipOf(pass.github, base.branch)) !== base.commit;
}

export function pending(pull: Pull, title: string): WantedCheck {
  return {
    kind: "check",
    commit: pull.head.commit,
    state: "pending",
    title,
    summary: md`${title}. The pull request's thread says more.`,
  };
}
