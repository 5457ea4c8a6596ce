import { LABEL } from "../core/labels.ts";
import type { WantedCheck } from "../core/wanted.ts";
import { readCheck } from "../github/checks.ts";
import { tipOf } from "../github/files.ts";
import { changesOf, type Pull, readPull } from "../github/pulls.ts";
import { EXHAUSTED } from "../spec/attempts.ts";
import { VERDICT, verdictEvent } from "../spec/outcome.ts";
import { recover, standDown } from "../stages/recovery/index.ts";
import { accept } from "../stages/verdict/acceptance.ts";
import { fingerprintOf } from "../stages/verdict/fingerprint.ts";
import { verdict } from "../stages/verdict/index.ts";
import { acknowledged } from "../thread/commands.ts";
import { openEscalation } from "../thread/escalations.ts";
import { hashOf } from "../thread/hash.ts";
import { md } from "../thread/safe-text.ts";
import { latestEvent, postWithKey } from "../thread/thread.ts";
import { apply } from "./apply.ts";
import { type Binding, bindingsOf, boundIssues, recordedIssues } from "./binding.ts";
import { type Handlers, withCommands } from "./commands.ts";
import { isHalted } from "./halt.ts";
import type { Pass } from "./pass.ts";
import { portsFor } from "./ports.ts";
import { publishCheck, pullsSharing } from "./shared-commit.ts";
import { type Proposal, submissionOf } from "./submission.ts";
import { work } from "./work.ts";

export async function passOverPull(pass: Pass, pull: Pull & { readonly changedFiles: number }): Promise<void> {
  const { github } = pass;
  const changes = await changesOf(github, pull.number);
  const proposal = { pull, changes, isDiffComplete: changes.length >= pull.changedFiles };
  pass.owner = pull.author?.login;

  const recordsOf = () => hashOf(pass.thread.posts.map(({ record }) => record));
  const recordsBefore = recordsOf();
  // Until its bindings are read, and if it has none left, these issues lead to the goals that it concerns.
  let goals = recordedIssues(pass.thread);

  await withCommands(pass, pullHandlers(pass, proposal), async () => {
    if (pull.state !== "open") await apply(pass, standDown(pass.thread, `The pull request is ${pull.state}.`));
    if (pull.state === "closed") {
      for (const number of await pullsSharing(pass, pull.head.commit)) pass.wakes.add(number);
      return;
    }
    const { base, error } = await pass.settings();
    const bindings = await bindingsOf(github, pull, pass.thread, base.repo);
    if (bindings.length > 0) goals = bindings.map(({ goal }) => goal);
    if (bindings.length === 0) return pull.state === "open" ? evaluate(pass, proposal, bindings) : undefined;

    pass.owner = bindings[0]?.owner ?? pass.owner;
    const issues = bindings.map(({ issue }) => issue);
    if (hashOf(issues) !== hashOf(recordedIssues(pass.thread))) pass.journal.push({ type: "bound", issues });
    if ((await isHalted(pass)) && !mayStillGoGreen(pass)) return apply(pass, [pending(pull, "Waiting for a person")]);
    if (error !== undefined) await apply(pass, [pending(pull, "Waiting for a config that can be used")]);
    await work(pass, () => evaluate(pass, proposal, bindings));
  });
  // A goal wakes its open pull requests too, so one that has no news must not wake it back.
  if (pull.state !== "open" || recordsOf() !== recordsBefore) for (const goal of goals) pass.wakes.add(goal);
}

function pullHandlers(pass: Pass, { pull, changes }: Proposal): Handlers {
  return {
    // The request counts once it is recorded, and before the first verdict there is no record to hold it.
    verify: () => (pass.thread.posts.length > 0 ? [] : [{ kind: "wake", item: pull.number }]),
    accept(command) {
      const { thread, github } = pass;
      const events = accept(command, {
        thread,
        changes,
        author: pull.author?.login,
        ...boundIssues(github, pull, thread),
      });
      return typeof events === "string" ? events : [{ kind: "comment", key: VERDICT, events }];
    },
  };
}

/** The verdict is worked out afresh from the evidence on every pass. Only the model's answers are remembered. */
async function evaluate(pass: Pass, proposal: Proposal, bindings: readonly Binding[]): Promise<void> {
  const { pull } = proposal;
  const commit = pull.head.commit;
  const recorded = latestEvent(pass.thread, verdictEvent);
  const verifications = acknowledged(pass.thread, "verify").length;
  const requests = verifications + acknowledged(pass.thread, "accept").length;
  const isFinal = recorded?.commit === commit && recorded.state !== "pending" && recorded.requests === requests;
  if (pull.state === "merged" && isFinal && (await readCheck(pass.github, commit))?.state !== "pending") return;

  const submission = await submissionOf(pass, proposal, bindings);
  const ports = await portsFor(pass, verifications);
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

/** Running out of attempts stops the spending, and without a model a verdict costs nothing. */
function mayStillGoGreen({ provider, thread, item }: Pass): boolean {
  return !provider && openEscalation(thread)?.cause === EXHAUSTED && !item.labels.has(LABEL.paused);
}

/** Judging takes time, and a verdict may be published only on what it was about. */
async function hasMoved(pass: Pass, pull: Pull): Promise<boolean> {
  const { base } = await pass.settings();
  const now = await readPull(pass.github, pull.number);
  const isSamePull =
    now.head.commit === pull.head.commit && now.body === pull.body && now.base.branch === pull.base.branch;
  return !isSamePull || (await tipOf(pass.github, base.branch)) !== base.commit;
}

function pending(pull: Pull, title: string): WantedCheck {
  return {
    kind: "check",
    commit: pull.head.commit,
    state: "pending",
    title,
    summary: md`${title}. The pull request's thread says more.`,
  };
}
