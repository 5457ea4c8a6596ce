import type { Event } from "../core/events.ts";
import type { Item, Pull } from "../core/items.ts";
import { isRoleBranch } from "../core/role.ts";
import { isOurs, roleOf } from "../github/accounts.ts";
import { changesOf, isPullItem, openPullFrom } from "../github/pulls.ts";
import type { Snapshot } from "../github/snapshot.ts";
import { subIssuesOf, taskRefOf } from "../github/sub-issues.ts";
import { goalOfBranch, isSpecBranch, specBranch } from "../spec/names.ts";
import { sealedIn } from "../spec/spec-folder.ts";
import { issuesClosedBy } from "../thread/closing.ts";
import { unansweredCommands } from "../thread/commands.ts";
import type { Settings, Subject } from "./facts.ts";
import { stageOf } from "./goal/stage.ts";
import type { Labelling } from "./halt.ts";
import { finalVerdictOf } from "./pull/facts.ts";

/** Works out what kind of item this is. `unwritten` are the events that the pass has yet to write. */
export async function subjectOf(
  snapshot: Snapshot,
  item: Item,
  settings: Settings,
  unwritten: readonly Event[],
): Promise<Subject> {
  const { github } = snapshot;
  const thread = { ...(await snapshot.thread(item)), unwritten };
  const common = { item, thread, settings };
  if (isPullItem(item)) {
    const { pull } = item;
    const goal = await goalOfSpecPull(snapshot, pull, settings);
    const isRole = isOurs(github, pull.author) && !pull.isFork && isRoleBranch(pull.head.branch);
    const isOver =
      pull.state === "closed" ||
      (pull.state === "merged" && (isRole || goal !== undefined)) ||
      finalVerdictOf({ thread, pull });
    const isMoot = isOver && unansweredCommands(thread).length === 0;
    const proposal = { ...common, pull, changes: isMoot ? [] : await changesOf(snapshot, item.number) };
    if (isRole) return { ...proposal, kind: "role-pull" };
    if (goal !== undefined) return { ...proposal, kind: "spec-pull", goal };
    return { ...proposal, kind: "pull", closes: closedBy(snapshot, pull) };
  }
  const task = await taskRefOf(github, item);
  if (task) return { ...common, kind: "task", task };
  const hasOpenSpec = (await openPullFrom(snapshot, specBranch(item.number))) !== undefined;
  return { ...common, kind: "goal", stage: await stageOf(item, thread, settings.base.repo), hasOpenSpec };
}

/** GitHub reads keywords only in a pull request into the default branch, so the body is read too. */
export function closedBy({ github: { at } }: Snapshot, { body, linkedIssues }: Pull): number[] {
  return [...new Set([...issuesClosedBy(body, `${at.owner}/${at.repo}`), ...linkedIssues])];
}

/** A person may open the pull request for our branch, but only an amendment's can change a contract that is in force. */
async function goalOfSpecPull({ github }: Snapshot, pull: Pull, { base }: Settings): Promise<number | undefined> {
  const goal = pull.isFork ? undefined : goalOfBranch(pull.head.branch);
  if (goal === undefined || isOurs(github, pull.author) || pull.state !== "open") return goal;
  return isSpecBranch(pull.head.branch) && (await sealedIn(base.repo, goal)) ? undefined : goal;
}

/** Who last added or removed each of these labels. */
export async function labellingOf({ github }: Snapshot, item: Item, labels: readonly string[]): Promise<Labelling> {
  const labelling = [];
  for (const label of labels) {
    const change = item.labelChanges.findLast((one) => one.label === label);
    if (change) labelling.push({ ...change, role: await roleOf(github, change.by), isOurs: isOurs(github, change.by) });
  }
  return labelling;
}

/** The open pull requests that refer to a goal or to its tasks, other than its own. */
export async function pullsUnder(snapshot: Snapshot, goal: Item): Promise<number[]> {
  const own = (await snapshot.openPulls()).filter(
    ({ branch, isFork }) => !isFork && goalOfBranch(branch) === goal.number,
  );
  return [goal, ...(await subIssuesOf(snapshot, goal)).values()]
    .flatMap(({ mentions }) => mentions)
    .filter(({ branch, state, number }) => branch && state === "open" && !own.some((pull) => pull.number === number))
    .map(({ number }) => number);
}
