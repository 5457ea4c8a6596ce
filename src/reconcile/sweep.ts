import { showsOurMark } from "../core/labels.ts";
import type { GitHub } from "../github/client.ts";
import { type Issue, openGoals, updatedSince } from "../github/issues.ts";
import { openPulls, type Pull } from "../github/pulls.ts";
import { GRACE_MS } from "../stages/conductor/adherence.ts";
import { SILENCE_MS } from "../stages/interview/index.ts";
import { issuesClosedBy } from "../thread/closing.ts";
import { dryRun } from "./dry-run.ts";
import type { Host } from "./pass.ts";

/** The share of the rate limit that looking around never uses. */
export const QUOTA_KEPT = 0.3;
/** Once it has spent this many on items that have not changed, a sweep begins no other. */
const REQUESTS_FOR_THE_REST = 24;
/** Its multiples spread evenly, so successive sweeps cover a list with no memory of where the last one stopped. */
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

export type Sweep = {
  readonly now: Date;
  /** How often sweeps run, which turns the slice, and how far back this one looks for changes. */
  readonly intervalMs: number;
  readonly lookBackMs: number;
};

/** Finds what lost events and timers have left undone: among items changed lately or due, and a slice of the rest. */
export async function sweep(host: Host, { now, intervalMs, lookBackMs }: Sweep): Promise<number[]> {
  const { github } = host;
  const recent = await updatedSince(github, new Date(now.getTime() - lookBackMs));
  if (github.quota.left < QUOTA_KEPT) return [];
  const goals = await openGoals(github);
  const mayBeDue = ({ updatedAt }: Issue) =>
    [GRACE_MS, SILENCE_MS]
      .map((wait) => now.getTime() - Date.parse(updatedAt) - wait)
      .some((late) => late >= 0 && late <= lookBackMs);

  const pulls = await openPulls(github);
  const pressing = [...recent.filter(mayConcernUs), ...goals.filter(mayBeDue)].map(({ number }) => number);
  const run = dryRun(host, QUOTA_KEPT);
  await run.visit([...pressing, ...linkedTo(new Set(pressing), pulls, github)]);

  const open = [...goals, ...pulls].map(({ number }) => number).sort((a, b) => a - b);
  const start = Math.floor(((Math.floor(now.getTime() / intervalMs) * GOLDEN_RATIO) % 1) * open.length);
  const allowed = run.requests + REQUESTS_FOR_THE_REST;
  for (const item of [...open.slice(start), ...open.slice(0, start)]) {
    if (run.requests < allowed) await run.visit([item]);
  }
  return [...run.acts.keys()];
}

/** A pass that dies wakes no one, so a change to a pull request, or to an issue that it closes, is a reason to look at both. */
function linkedTo(changed: ReadonlySet<number>, pulls: readonly Pull[], { at }: GitHub): number[] {
  return pulls
    .map(({ number, body }) => [number, ...issuesClosedBy(body, `${at.owner}/${at.repo}`)])
    .filter((linked) => linked.some((number) => changed.has(number)))
    .flat();
}

/** An untracked issue may hold a `start` whose event was lost. */
function mayConcernUs({ isPull, labels, body, commentCount }: Issue): boolean {
  return isPull || commentCount > 0 || showsOurMark([...labels], body);
}
