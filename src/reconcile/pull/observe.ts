import type { Pull } from "../../core/items.ts";
import { LABEL } from "../../core/labels.ts";
import type { Repo } from "../../core/repo.ts";
import { roleOf } from "../../github/accounts.ts";
import { findEvidence } from "../../github/evidence.ts";
import { mergeBaseOf, repoAt } from "../../github/files.ts";
import { isPullItem } from "../../github/pulls.ts";
import type { Snapshot } from "../../github/snapshot.ts";
import { taskRefOf } from "../../github/sub-issues.ts";
import { examplesIn } from "../../spec/challenges.ts";
import { criteriaListedIn } from "../../spec/likely-criteria.ts";
import { VERDICT } from "../../spec/outcome.ts";
import { provingTestsIn } from "../../stages/conductor/progress.ts";
import { adoptedIn } from "../../stages/verdict/adoption.ts";
import { hasRole } from "../../thread/rights.ts";
import { latestEvent, ownerOf, postWithKey } from "../../thread/thread.ts";
import type { SubjectOf } from "../facts.ts";
import { contractOf } from "../goal/stage.ts";
import { haltingLabels } from "../halt.ts";
import { closedBy, labellingOf, pullsUnder } from "../subject.ts";
import {
  type Binding,
  boundIssues,
  finalVerdictOf,
  type OwnPullFacts,
  type PullFacts,
  recordedIssues,
  type SharingPull,
} from "./facts.ts";

export async function observePull(snapshot: Snapshot, subject: SubjectOf<"pull">): Promise<PullFacts> {
  const { github } = snapshot;
  const { item, thread, pull, settings } = subject;
  const bindings = pull.state === "closed" ? [] : await bindingsOf(snapshot, subject, settings.base.repo);
  const isOrdinary = bindings.length === 0 && pull.state === "open";
  const isAdopted = adoptedIn(thread).length > 0;
  const isReported = isOrdinary && !isAdopted && settings.config.pullReport !== "off";
  const isJudged = isOrdinary
    ? isAdopted
    : bindings.length > 0 && recordedIssues(thread).length > 0 && !finalVerdictOf(subject);
  const closed = isReported ? await snapshot.items(subject.closes) : [];
  const readEvidence = () => findEvidence(github, pull, settings.config.checks.workflow);
  return {
    ...subject,
    bindings,
    sharing: await othersWithItsHead(snapshot, pull, settings.base.repo),
    labelling: await labellingOf(snapshot, item, haltingLabels(subject)),
    isOutsider: pull.isFork && !hasRole(await roleOf(github, pull.author), "triage"),
    listed: closed.flatMap(({ number, body, isPull }) => (isPull ? [] : criteriaListedIn(number, body))),
    evidence: isJudged || isReported ? await snapshot.once(`evidence ${pull.number}`, readEvidence) : undefined,
    head: repoAt(github, pull.head.commit, subject.changes),
    start: repoAt(
      github,
      async () => (await mergeBaseOf(github, pull.base.commit, pull.head.commit)) ?? pull.base.commit,
    ),
  };
}

export async function observeOwnPull(
  snapshot: Snapshot,
  subject: SubjectOf<"spec-pull" | "role-pull">,
): Promise<OwnPullFacts> {
  const { pull, settings } = subject;
  const goal = subject.kind === "spec-pull" && pull.state === "merged" ? await snapshot.item(subject.goal) : undefined;
  return {
    ...subject,
    sharing: await othersWithItsHead(snapshot, pull, settings.base.repo),
    head: repoAt(snapshot.github, pull.head.commit),
    affected: goal ? await pullsUnder(snapshot, goal) : [],
  };
}

export async function pullsSharing(snapshot: Snapshot, { number, head }: Pull): Promise<number[]> {
  const open = await snapshot.openPulls();
  return open.filter((other) => other.commit === head.commit && other.number !== number).map((other) => other.number);
}

async function othersWithItsHead(snapshot: Snapshot, own: Pull, base: Repo): Promise<SharingPull[]> {
  const sharing: SharingPull[] = [];
  for (const item of (await snapshot.items(await pullsSharing(snapshot, own))).filter(isPullItem)) {
    const thread = await snapshot.thread(item);
    const latest = thread.isTooLong ? undefined : latestEvent(thread, "verdict");
    const isJudged = latest?.commit === own.head.commit && latest.state !== "neutral";
    const isBound = (await bindingsOf(snapshot, { thread, closes: closedBy(snapshot, item.pull) }, base)).length > 0;
    sharing.push({
      number: item.number,
      verdict: isJudged ? { ...latest, text: postWithKey(thread, VERDICT)?.text ?? "" } : undefined,
      isUnjudged: !isJudged && (isBound || thread.isTooLong),
    });
  }
  return sharing;
}

/** Those of its bound issues that are tasks or goals, with the criteria that each makes due. */
async function bindingsOf(snapshot: Snapshot, own: Parameters<typeof boundIssues>[0], base: Repo): Promise<Binding[]> {
  const bindings: Binding[] = [];
  const issues = await snapshot.items(boundIssues(own));
  for (const number of boundIssues(own)) {
    const issue = issues.find((one) => one.number === number);
    const wasBound = recordedIssues(own.thread).includes(number);
    if (!issue && wasBound) bindings.push({ issue: number, fault: `Issue ${number} has been transferred or deleted` });
    if (!issue || issue.isPull) continue;
    const ref = await taskRefOf(snapshot.github, issue);
    const goal = ref?.goal ?? number;
    const goalIssue = await snapshot.item(goal);
    const isTracked = ref !== undefined || issue.labels.has(LABEL.tracked);
    const thread = goalIssue && isTracked ? await snapshot.thread(goalIssue) : { posts: [], remarks: [] };
    const { inForce, merged } = await contractOf({ number: goal, title: goalIssue?.title ?? "" }, thread, base);
    if (!inForce && !merged && !isTracked && !wasBound) continue;
    const isDropped = ref && inForce && !inForce.plan.tasks.some(({ id }) => id === ref.task);
    const fault = isDropped
      ? `Task ${ref.task} is no longer in the plan of issue ${goal}`
      : merged
        ? `The contract in \`${merged.folder}\` does not match its spec and plan`
        : `Issue ${goal} has no contract in force`;
    const claim = inForce && !isDropped ? { inForce } : { fault };
    bindings.push({
      ...claim,
      issue: number,
      owner: ownerOf(thread),
      examples: examplesIn(goalIssue?.body ?? ""),
      task: ref?.task,
      earlier: provingTestsIn(thread),
    });
  }
  return bindings;
}
