import { LABEL } from "../../core/labels.ts";
import { AGAIN, type Wanted } from "../../core/wanted.ts";
import { languageOf } from "../../ecosystems/languages.ts";
import { readProposed, type Sealed } from "../../spec/spec-folder.ts";
import { abort, adoptedAborts, dropTask, pendingAborts } from "../../stages/conductor/abort.ts";
import { noticeOfChangedSpecs } from "../../stages/conductor/changed-specs.ts";
import { answerAtGate } from "../../stages/conductor/gate.ts";
import { triage } from "../../stages/conductor/incidents.ts";
import { conduct } from "../../stages/conductor/index.ts";
import { isNewlyAmended, subIssues } from "../../stages/conductor/sub-issues.ts";
import { amend } from "../../stages/planning/amend.ts";
import { feedbackIn, feedbackOn } from "../../stages/planning/feedback.ts";
import { commentsThatRan } from "../../thread/commands.ts";
import { ownerOf } from "../../thread/thread.ts";
import type { Means } from "../facts.ts";
import type { GoalFacts, OwnPull } from "./facts.ts";
import type { Stage } from "./stage.ts";

export async function build(
  facts: GoalFacts,
  { inForce, merged }: Extract<Stage, { at: "building" }>,
  means: Means,
): Promise<Wanted[]> {
  const { item, thread, tasks, incidents, finishedTasks } = facts;
  const { repo } = facts.settings.base;
  const overtaken = merged || item.labels.has(LABEL.building) ? [] : closing(facts.spec);
  const urgent = triage(item.number, thread, incidents);
  if (urgent.length > 0) return [...overtaken, ...urgent];

  const planned = inForce.plan.tasks.flatMap(({ files }) => files.map(({ path }) => path));
  const paths = planned.some(languageOf) || !item.isOpen ? planned : await repo.paths();
  const isAmended = isNewlyAmended(inForce, thread);
  const issues =
    item.isOpen || isAmended ? subIssues(inForce, thread, [...facts.subIssues.keys()], { paths, finishedTasks }) : [];
  const missing = issues.filter(({ task }) => !facts.subIssues.has(task));
  if (missing.length > 0) return [...missing, AGAIN];

  const pulls = tasks.flatMap((state) => state.pulls);
  const adopted = adoptedAborts(
    thread,
    pulls.flatMap(({ aborts }) => aborts),
  );
  if (adopted.length > 0) return [{ kind: "record", events: adopted }, AGAIN];
  const dropped = [...facts.subIssues].filter(([id]) => !inForce.plan.tasks.some((task) => task.id === id));
  const upkeep: Wanted[] = [
    ...overtaken,
    ...issues,
    ...(isAmended ? dropped.flatMap(([, { number }]) => dropTask(number)) : []),
    ...(item.isOpen ? await noticeOfChangedSpecs(inForce.contract, repo) : []),
  ];
  const hasWork = tasks.some(({ deliveries, awaited }) => deliveries.length + awaited.length > 0);
  const wasClosedByHand = !item.isOpen && !answerAtGate(thread).isWaived && !hasWork;
  if (wasClosedByHand) return upkeep;

  const amendment = merged ? await amending(facts, merged, means) : [];
  if (amendment.length > 0) return [...amendment, AGAIN];
  const progress = { inForce, thread, tasks, incidents, paths, amendment: merged && facts.amendment?.pull.number };
  return [...upkeep, ...conduct(progress, means.ports())];
}

/** Brings the goal's one amendment up to date with all that has been asked of it. */
async function amending(
  { item, thread, tasks, amendment, settings }: GoalFacts,
  inForce: Sealed,
  means: Means,
): Promise<Wanted[]> {
  const requests = [
    ...(await feedbackIn(commentsThatRan(thread, "amend"))),
    ...tasks.flatMap(({ pulls }) => pulls).flatMap(({ amendments }) => amendments),
    ...(amendment ? await feedbackOn(amendment, thread) : []),
  ];
  const open = amendment && {
    head: amendment.pull.head.commit,
    specFolder: await readProposed(item.number, amendment.files, settings.base.repo, inForce),
  };
  return amend({ owner: ownerOf(thread) ?? "", thread, inForce, open, requests }, means.ports());
}

/** Nothing unless one of the requests is still to be carried out. The record comes last, so an abort that is cut short is taken up again. */
export function aborting(
  { item, thread, inForce, tasks, spec, amendment }: GoalFacts,
  requests: readonly number[],
): Wanted[] | undefined {
  const events = pendingAborts(thread, requests);
  if (events.length === 0) return undefined;
  return [
    ...closing(spec),
    ...closing(amendment),
    ...abort(item.number, thread, inForce?.contract, tasks),
    { kind: "record", events },
  ];
}

function closing(own: OwnPull | undefined): Wanted[] {
  return own ? [{ kind: "state", issue: own.pull.number, state: "closed" }] : [];
}
