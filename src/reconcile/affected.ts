import { holdsRules } from "../core/role.ts";
import type { GitHub } from "../github/client.ts";
import { type Push, pathsPushed } from "../github/files.ts";
import { type Issue, openGoals, readIssue } from "../github/issues.ts";
import { mentionsOf, openPullFrom, openPulls } from "../github/pulls.ts";
import { readSubIssues } from "../github/sub-issues.ts";
import { amendmentBranch, goalOfBranch, goalOfPath, specBranch } from "../spec/names.ts";
import type { Pass } from "./pass.ts";

/** New rules bear on everything that is open. A new contract bears only on its own goal. */
export async function affectedByPush(github: GitHub, push: Push): Promise<number[]> {
  const paths = await pathsPushed(github, push);
  if (!paths || paths.some(holdsRules)) return openItems(github);
  const items: number[] = [];
  for (const number of new Set(paths.flatMap((path) => goalOfPath(path) ?? []))) {
    const goal = await readIssue(github, number);
    if (goal) items.push(number, ...(await pullsUnder(github, goal)));
  }
  return items;
}

/** Pull requests come first: if the rate limit runs out, a stale verdict is the worse thing to leave. */
export async function openItems(github: GitHub): Promise<number[]> {
  const isForASpec = (branch: string) => Number(goalOfBranch(branch) !== undefined);
  const pulls = (await openPulls(github)).sort((a, b) => isForASpec(a.head.branch) - isForASpec(b.head.branch));
  return [...new Set([...pulls, ...(await openGoals(github))].map(({ number }) => number))];
}

/** For when a goal's contract has come into force, changed or gone. */
export async function wakePullsUnder({ github, wakes }: Pass, goal: Issue): Promise<void> {
  const pulls = new Set(await pullsUnder(github, goal));
  // Its own pull requests always wake it back.
  for (const branch of pulls.size > 0 ? [specBranch(goal.number), amendmentBranch(goal.number)] : []) {
    pulls.delete((await openPullFrom(github, branch))?.number ?? 0);
  }
  for (const number of pulls) wakes.add(number);
}

async function pullsUnder(github: GitHub, goal: Issue): Promise<number[]> {
  const pulls: number[] = [];
  for (const issue of [goal, ...(await readSubIssues(github, goal)).values()]) {
    const mentions = await mentionsOf(github, issue.number);
    pulls.push(...mentions.filter(({ isPull, isOpen }) => isPull && isOpen).map(({ number }) => number));
  }
  return pulls;
}
