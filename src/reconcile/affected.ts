import { holdsRules } from "../core/role.ts";
import { type Push, pathsPushed } from "../github/files.ts";
import { openGoals } from "../github/issues.ts";
import type { Snapshot } from "../github/snapshot.ts";
import { goalOfBranch, goalOfPath } from "../spec/names.ts";
import { pullsUnder } from "./subject.ts";

/** New rules bear on everything that is open. A new contract bears only on its own goal. */
export async function affectedByPush(snapshot: Snapshot, push: Push): Promise<number[]> {
  const paths = await pathsPushed(snapshot.github, push);
  if (!paths || paths.some(holdsRules)) return openItems(snapshot);
  const items: number[] = [];
  for (const goal of await snapshot.items(paths.flatMap((path) => goalOfPath(path) ?? []))) {
    const own = (await snapshot.openPulls()).filter(({ branch }) => goalOfBranch(branch) === goal.number);
    items.push(goal.number, ...(await pullsUnder(snapshot, goal)), ...own.map(({ number }) => number));
  }
  return items;
}

/** Pull requests come first: if the rate limit runs out, a stale verdict is the worse thing to leave. */
export async function openItems(snapshot: Snapshot): Promise<number[]> {
  const isForASpec = (branch: string) => Number(goalOfBranch(branch) !== undefined);
  const pulls = (await snapshot.openPulls()).toSorted((a, b) => isForASpec(a.branch) - isForASpec(b.branch));
  return [...new Set([...pulls, ...(await openGoals(snapshot.github))].map(({ number }) => number))];
}
