import type { Issue } from "../core/items.ts";
import { showsOurMark } from "../core/labels.ts";
import { type GitHub, shareLeft } from "../github/client.ts";
import { openGoals, updatedSince } from "../github/issues.ts";
import { listOpenPulls } from "../github/pulls.ts";
import { GRACE_MS } from "../stages/conductor/adherence.ts";
import { SILENCE_MS } from "../stages/interview/index.ts";
import { issuesClosedBy } from "../thread/closing.ts";

/** The share of the rate limit that looking around never uses. */
export const QUOTA_KEPT = 0.3;
const ITEMS_OF_THE_REST = 12;
/** Its multiples spread evenly, so successive sweeps cover a list with no memory of where the last one stopped. */
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

export type Sweep = {
  readonly now: Date;
  /** How often sweeps run, which turns the slice, and how far back this one looks for changes. */
  readonly intervalMs: number;
  readonly lookBackMs: number;
};

/** The items that lost events and timers may have left undone: those changed lately or due, and a slice of the rest. */
export async function itemsToSweep(github: GitHub, { now, intervalMs, lookBackMs }: Sweep): Promise<number[]> {
  const recent = await updatedSince(github, new Date(now.getTime() - lookBackMs));
  if (shareLeft(github) < QUOTA_KEPT) return [];
  const [goals, pulls] = [await openGoals(github), await listOpenPulls(github)];
  const mayBeDue = ({ updatedAt }: Issue) =>
    [GRACE_MS, SILENCE_MS]
      .map((wait) => now.getTime() - Date.parse(updatedAt) - wait)
      .some((late) => late >= 0 && late <= lookBackMs);
  const pressing = new Set([...recent.filter(mayConcernUs), ...goals.filter(mayBeDue)].map(({ number }) => number));
  // A pass that dies wakes no one, so a change to a pull request, or to an issue that it closes, is a reason to look at both.
  const linked = pulls
    .map(({ number, body }) => [number, ...issuesClosedBy(body, `${github.at.owner}/${github.at.repo}`)])
    .filter((numbers) => numbers.some((number) => pressing.has(number)));

  const open = [...goals, ...pulls].map(({ number }) => number).sort((a, b) => a - b);
  const start = Math.floor(((Math.floor(now.getTime() / intervalMs) * GOLDEN_RATIO) % 1) * open.length);
  const rest = [...open.slice(start), ...open.slice(0, start)].filter((number) => !pressing.has(number));
  // Goals come last, since their tasks and pull requests wake them.
  const tracked = new Set(goals.map(({ number }) => number));
  const items = new Set([...pressing, ...linked.flat(), ...rest.slice(0, ITEMS_OF_THE_REST)]);
  return [...items].sort((a, b) => Number(tracked.has(a)) - Number(tracked.has(b)));
}

/** An untracked issue may hold a `start` whose event was lost. */
function mayConcernUs({ isPull, labels, body, commentCount }: Issue): boolean {
  return isPull || commentCount > 0 || showsOurMark([...labels], body);
}
