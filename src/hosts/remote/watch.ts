import type { Issue } from "../../core/items.ts";
import { type GitHub, shareLeft } from "../../github/client.ts";
import { lastUpdate, openGoals } from "../../github/issues.ts";
import { QUOTA_KEPT } from "../../reconcile/sweep.ts";
import { readKnownItem } from "./host.ts";
import { type Overview, readOverview } from "./overview.ts";

const MAX_AGE_MS = 300_000;
/** A goal is read at most so often that watching it costs under a third of a token's 5,000 requests an hour. */
const MS_PER_REQUEST = 2_400;

export type View = {
  readonly goals: readonly Issue[];
  readonly chosen?: { readonly goal: Issue; readonly overview: Overview };
  readonly note?: string;
};

/** Returns a function that looks at the repository. While nothing changes, a look costs one request. */
export function watcher(github: GitHub, now = Date.now): (wanted: number | undefined) => Promise<View> {
  let last: { view: View; wanted: number | undefined; newest: string; at: number; cost: number } | undefined;
  let requests = 0;
  github.octokit.hook.before("request", () => void requests++);

  return async (wanted) => {
    const age = now() - (last?.at ?? 0);
    if (last && shareLeft(github) < QUOTA_KEPT && age < MAX_AGE_MS)
      return { ...last.view, note: "Waiting for the rate limit" };
    const isSameGoal = last?.wanted === wanted;
    if (last && isSameGoal && age < last.cost * MS_PER_REQUEST) return last.view;

    requests = 0;
    const newest = (await lastUpdate(github)) ?? "";
    if (last && shareLeft(github) < QUOTA_KEPT) {
      last.at = now();
      return { ...last.view, note: "Waiting for the rate limit" };
    }
    if (last && isSameGoal && newest === last.newest && age < MAX_AGE_MS) return last.view;

    const goals = await openGoals(github);
    const number = wanted ?? goals[0]?.number;
    const read = number === undefined ? undefined : await readKnownItem(github, number);
    const chosen = read && { goal: read.item, overview: await readOverview(read.snapshot, read.item) };
    last = { view: { goals, chosen }, wanted, newest, at: now(), cost: requests };
    return last.view;
  };
}
