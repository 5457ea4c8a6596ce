import type { Item } from "../../core/items.ts";
import { INCIDENT_LABEL, LABEL, URGENT_LABELS } from "../../core/labels.ts";
import { repoAt, tipOf } from "../../github/files.ts";
import { isPullItem, openPullFrom, type PullItem, pullFromBranch } from "../../github/pulls.ts";
import { readReviewNotes } from "../../github/reviews.ts";
import type { Snapshot } from "../../github/snapshot.ts";
import { finishedTasks, subIssuesOf } from "../../github/sub-issues.ts";
import { tasksWithIssues } from "../../spec/added-tasks.ts";
import { amendmentBranch, specBranch } from "../../spec/names.ts";
import { abortsIn, pendingAborts } from "../../stages/conductor/abort.ts";
import type { Incident } from "../../stages/conductor/incidents.ts";
import { isNewlyAmended } from "../../stages/conductor/sub-issues.ts";
import { hasRole } from "../../thread/rights.ts";
import { latestEvent, ownerOf } from "../../thread/thread.ts";
import type { SubjectOf } from "../facts.ts";
import { haltingLabels } from "../halt.ts";
import { labellingOf, pullsUnder } from "../subject.ts";
import type { GoalFacts, OwnPull } from "./facts.ts";
import { observeTasks } from "./observe-tasks.ts";
import { contractOf } from "./stage.ts";

export async function observeGoal(snapshot: Snapshot, goal: SubjectOf<"goal">): Promise<GoalFacts> {
  const { item, thread, stage, settings } = goal;
  const labels = [...haltingLabels(goal), ...(ownerOf(thread) === undefined ? [LABEL.tracked] : [])];
  const little = {
    incidents: [],
    subIssues: new Map(),
    finishedTasks: [],
    tasks: [],
    openPulls: [],
    awaitsOpening: false,
  };
  const facts = { ...goal, ...little, labelling: await labellingOf(snapshot, item, labels) };
  if (stage.at === "done") return { ...facts, incidents: await incidentsOf(snapshot, item) };

  const isAborted = pendingAborts(thread, abortsIn(thread)).length > 0;
  if (stage.at === "building" || isAborted) {
    const { inForce } = stage.at === "building" ? stage : await contractOf(item, thread, settings.base.repo);
    // No later pass looks at the tasks of an aborted goal, so one that is not linked yet must not be missed.
    const subIssues = await subIssuesOf(snapshot, item, { withUnlinked: isAborted });
    const isWriting =
      inForce &&
      (isNewlyAmended(inForce, thread) ||
        (item.isOpen && tasksWithIssues(inForce).some(({ id }) => !subIssues.has(id))));
    return {
      ...{ ...facts, inForce, subIssues },
      finishedTasks: isWriting ? await finishedTasks(snapshot, item) : [],
      incidents: await incidentsOf(snapshot, item),
      tasks: inForce ? await observeTasks(snapshot, goal, inForce, subIssues) : [],
      openPulls: await pullsUnder(snapshot, item),
      spec: await ownPull(snapshot, await openPullFrom(snapshot, specBranch(item.number))),
      amendment: await ownPull(snapshot, await openPullFrom(snapshot, amendmentBranch(item.number))),
    };
  }
  const openPulls = item.labels.has(LABEL.building) ? await pullsUnder(snapshot, item) : [];
  return { ...facts, openPulls, ...(stage.at === "planning" && (await specPullOf(snapshot, goal))) };
}

async function specPullOf(snapshot: Snapshot, { item, thread, settings: { base } }: SubjectOf<"goal">) {
  const { github, once } = snapshot;
  const branch = specBranch(item.number);
  const open = await openPullFrom(snapshot, branch);
  if (open) return { spec: await ownPull(snapshot, open) };

  const past = await once(`pull from ${branch}`, () => pullFromBranch(github, branch));
  const late = past?.state === "open" ? await snapshot.item(past.number) : undefined;
  if (isPullItem(late) && late.isOpen) return { spec: await ownPull(snapshot, late) };
  const pushed = latestEvent(thread, "pushed");
  return {
    pastSpec: past && {
      ...past,
      isJustMerged:
        past.state !== "closed" && (past.state === "open" || (await tipOf(github, base.branch)) !== base.commit),
    },
    awaitsOpening: !!pushed && pushed.afterPull === past?.number && (await tipOf(github, branch)) !== undefined,
  };
}

async function ownPull(snapshot: Snapshot, item: PullItem | undefined): Promise<OwnPull | undefined> {
  if (!item) return undefined;
  const { pull, createdAt } = item;
  const reviews = await snapshot.once(`reviews ${pull.number}`, () => readReviewNotes(snapshot.github, pull));
  return {
    pull,
    createdAt,
    reviews,
    thread: await snapshot.thread(item),
    files: repoAt(snapshot.github, pull.head.commit),
  };
}

async function incidentsOf(snapshot: Snapshot, goal: Item): Promise<Incident[]> {
  const open = goal.mentions.filter(({ branch, state }) => !branch && state === "open").map(({ number }) => number);
  const incidents: Incident[] = [];
  for (const issue of (await snapshot.items(open)).filter(({ labels }) => labels.has(INCIDENT_LABEL))) {
    // An issue template can apply a label for anyone, and an urgent incident halts the goal.
    const [urgency] = await labellingOf(
      snapshot,
      issue,
      URGENT_LABELS.filter((label) => issue.labels.has(label)),
    );
    incidents.push({ ...issue, isUrgent: !!urgency && hasRole(urgency.role, "triage") });
  }
  return incidents;
}
