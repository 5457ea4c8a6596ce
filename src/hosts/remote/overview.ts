import type { Issue, Item } from "../../core/items.ts";
import type { Snapshot } from "../../github/snapshot.ts";
import { subIssuesOf } from "../../github/sub-issues.ts";
import { contractOf } from "../../reconcile/goal/stage.ts";
import { recordedIssues } from "../../reconcile/pull/facts.ts";
import { settingsOf } from "../../reconcile/settings.ts";
import { roundsIn } from "../../spec/rounds.ts";
import { inWorkOrder } from "../../spec/task-graph.ts";
import type { Contract, Task } from "../../spec/types.ts";
import { REVISION } from "../../stages/planning/index.ts";
import type { StoredEvent } from "../../thread/record.ts";
import { latestEvent, type Thread } from "../../thread/thread.ts";

export type PullView = {
  readonly number: number;
  readonly state: "open" | "merged" | "closed";
  readonly verdict?: string;
  readonly attempts: number;
  readonly drift?: number;
};

/** A goal as it stands, for people to look at. Reading it writes nothing. */
export type Overview = {
  /** After each round of the interview, and at its end. */
  readonly ambiguity: readonly number[];
  readonly contract?: Contract;
  readonly tasks: readonly { readonly task: Task; readonly issue: Issue; readonly pulls: readonly PullView[] }[];
  /** From its own thread and its pull requests', oldest first. */
  readonly events: readonly (StoredEvent & { readonly item: number })[];
};

export async function readOverview(snapshot: Snapshot, goal: Item): Promise<Overview> {
  const [thread, { base }] = [await snapshot.thread(goal), await settingsOf(snapshot, {})];
  const { inForce } = await contractOf(goal, thread, base.repo);
  const subIssues = await subIssuesOf(snapshot, goal);

  const pulls = new Map<number, { view: PullView; thread: Thread; bound: readonly number[] }>();
  for (const issue of [goal, ...subIssues.values()]) {
    for (const mention of await snapshot.items(
      issue.mentions.filter(({ branch }) => branch).map(({ number }) => number),
    )) {
      if (!mention.pull || mention.commentCount === 0 || pulls.has(mention.number)) continue;
      const own = await snapshot.thread(mention);
      const { title: verdict, drift } = latestEvent(own, "verdict") ?? {};
      const { state } = mention.pull;
      const view = {
        number: mention.number,
        state,
        verdict,
        drift,
        attempts: latestEvent(own, "attempts")?.total ?? 0,
      } as const;
      const bound = recordedIssues(own);
      const isOwn = bound.includes(issue.number) || own.posts.some(({ record }) => record.key.startsWith(REVISION));
      if (isOwn) pulls.set(mention.number, { view, thread: own, bound });
    }
  }

  const tasks = inWorkOrder(inForce?.plan.tasks ?? []).map((task) => {
    const issue = subIssues.get(task.id) ?? goal;
    const own = [...pulls.values()].filter(({ bound }) => bound.includes(issue.number) || bound.includes(goal.number));
    return { task, issue, pulls: own.map(({ view }) => view) };
  });
  const events = [
    eventsOf(goal.number, thread),
    ...Array.from(pulls, ([number, pull]) => eventsOf(number, pull.thread)),
  ];
  return {
    ambiguity: ambiguityIn(thread),
    contract: inForce?.contract,
    tasks,
    events: events.flat().sort((a, b) => a.at.localeCompare(b.at)),
  };
}

function ambiguityIn(thread: Thread): number[] {
  const rounds = roundsIn(thread).flatMap(({ ambiguity }) => ambiguity ?? []);
  const latest = latestEvent(thread, "assessed")?.ambiguity;
  return latest === undefined || latest === rounds.at(-1) ? rounds : [...rounds, latest];
}

/** What compaction has folded away is shown as one event, so that a gap in the history is never silent. */
function eventsOf(item: number, { posts }: Thread): Overview["events"] {
  return posts.flatMap(({ record: { events, compacted } }) => [
    ...(compacted.events > 0 ? [{ item, type: "compacted", at: events[0]?.at ?? "", ...compacted }] : []),
    ...events.map((event) => ({ ...event, item })),
  ]);
}
