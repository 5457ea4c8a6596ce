import type { Issue, Item, TaskRef } from "../core/items.ts";
import type { Markdown, WantedSubIssue } from "../core/wanted.ts";
import { TASK_RECORD } from "../spec/likely-criteria.ts";
import { emptyRecord, MAX_TEXT_BYTES, writeRecord } from "../thread/record.ts";
import { hasRole } from "../thread/rights.ts";
import { within } from "../thread/safe-text.ts";
import { isOurs, roleOf } from "./accounts.ts";
import type { GitHub } from "./client.ts";
import { createOnce, unlessMissing } from "./errors.ts";
import { issueFrom, listIssues } from "./issues.ts";
import type { Snapshot } from "./snapshot.ts";

/** A task is known by the record in its body, which holds its goal, so two goals can each have a `T-1`. */
export async function taskRefOf(github: GitHub, { author, body }: Issue): Promise<TaskRef | undefined> {
  // People add notes above it, so here the record counts anywhere in the body.
  const [, goal, task] = TASK_RECORD.exec(body) ?? [];
  const counts = task !== undefined && (isOurs(github, author) || hasRole(await roleOf(github, author), "write"));
  return counts ? { goal: Number(goal), task } : undefined;
}

/** A goal's sub-issues by task id. `withUnlinked` adds those whose creation was cut short. */
export async function subIssuesOf(
  snapshot: Snapshot,
  goal: Item,
  { withUnlinked = false } = {},
): Promise<Map<string, Item>> {
  const { github } = snapshot;
  // Enterprise Server may have no sub-issues, and there the record alone ties a task to its goal.
  const creator = goal.subIssues && github.bot.login;
  const created =
    withUnlinked || !goal.subIssues
      ? await snapshot.once(`created ${goal.number}`, () => createdFor(github, goal, creator))
      : [];
  const unlinked = await snapshot.items(Array.from(created.values(), ({ number }) => number));
  const linked = await snapshot.items(goal.subIssues ?? []);
  return new Map([...(await byTask(github, goal, unlinked)), ...(await byTask(github, goal, linked))]);
}

/** The latest hundred at most, of goals other than this one. */
export function finishedTasks({ github: { octokit, at, bot }, once }: Snapshot, goal: Issue): Promise<Issue[]> {
  return once(`finished tasks ${goal.number}`, async () => {
    const { data } = await octokit.rest.issues.listForRepo({
      ...at,
      creator: bot.login,
      state: "closed",
      per_page: 100,
    });
    const isAnothers = ({ body }: Issue) => Number(TASK_RECORD.exec(body)?.[1] ?? goal.number) !== goal.number;
    return data
      .filter(({ state_reason }) => state_reason === "completed")
      .map(issueFrom)
      .filter(isAnothers);
  });
}

/** A goal's tasks by their records, whether or not they are linked to it. */
async function createdFor(github: GitHub, goal: Issue, creator?: string): Promise<Map<string, Issue>> {
  return byTask(github, goal, await listIssues(github, { creator, state: "all", since: goal.createdAt }));
}

/** Creates a task's issue and links it to its goal and its blockers, or brings the one that it has up to date. */
export async function writeSubIssue(snapshot: Snapshot, goal: Item, wanted: WantedSubIssue): Promise<void> {
  const { github } = snapshot;
  const { octokit, at } = github;
  const { task, title, blockedBy } = wanted;
  const known = await subIssuesOf(snapshot, goal);
  const blockers = blockedBy.flatMap((id) => known.get(id) ?? []);
  const bodyFor = (number?: number) => bodyOf(goal, task, wanted.body, number);
  const update = async (issue: Issue) => {
    const body = issue.body.slice(0, issue.body.indexOf("<!-- throughline:")) + bodyFor(issue.number);
    if (body !== issue.body || title !== issue.title)
      await octokit.rest.issues.update({ ...at, issue_number: issue.number, title, body });
    return { title, body };
  };
  const existing = known.get(task);
  if (existing) {
    await update(existing);
    const others = [...known.values()].filter((other) => !blockers.includes(other));
    return ensureBlockers(github, goal, existing, blockers, others);
  }

  const unlinked = await subIssuesOf(snapshot, goal, { withUnlinked: true });
  const create = async () => issueFrom((await octokit.rest.issues.create({ ...at, title, body: bodyFor() })).data);
  const find = async () => (await createdFor(github, goal, github.bot.login)).get(task);
  const made = unlinked.get(task) ?? { ...(await createOnce(create, find)), mentions: [], labelChanges: [] };
  const issue = { ...made, ...(await update(made)) };
  await ensureBlockers(github, goal, issue, blockers);
  // The link to the goal comes last, so a task that is listed under its goal is a finished one.
  const link = { ...at, issue_number: goal.number, sub_issue_id: issue.id, replace_parent: true };
  await unlessMissing(octokit.rest.issues.addSubIssue(link));
  snapshot.noteItem(issue);
  snapshot.noteItem({ ...goal, subIssues: [...Array.from(known.values(), ({ number }) => number), issue.number] });
}

/** An issue's number is known only once it has been created. */
function bodyOf(goal: Issue, task: string, text: Markdown, number: number | undefined): string {
  const next = number === undefined ? "" : `\n\n**Next:** open a pull request whose body says \`Closes #${number}\`.`;
  return writeRecord(emptyRecord(`task.${goal.number}.${task}`), within(MAX_TEXT_BYTES, text) + next);
}

async function ensureBlockers(
  { octokit, at }: GitHub,
  goal: Issue,
  issue: Issue,
  blockers: readonly Issue[],
  unwanted: readonly Issue[] = [],
): Promise<void> {
  if (blockers.length + unwanted.length === 0) return;
  const target = { ...at, issue_number: issue.number };
  const blockersOf = ({ number }: Issue) =>
    octokit.paginate(octokit.rest.issues.listDependenciesBlockedBy, { ...at, issue_number: number, per_page: 100 });
  // A 404 may mean a server without dependencies, or only that the issue is very new. The goal is not.
  const linked = await blockersOf(issue).catch(async (error) =>
    (await unlessMissing(blockersOf(goal))) ? Promise.reject(error) : undefined,
  );
  if (!linked) return;
  const isLinked = ({ id }: Issue) => linked.some((other) => Number(other.id) === id);
  for (const { id } of unwanted.filter(isLinked))
    await octokit.rest.issues.removeDependencyBlockedBy({ ...target, issue_id: id });
  for (const { id } of blockers.filter((blocker) => !isLinked(blocker))) {
    await octokit.rest.issues.addBlockedByDependency({ ...target, issue_id: id });
  }
}

/** Of two issues for one task, the older counts. */
async function byTask<T extends Issue>(github: GitHub, goal: Issue, issues: readonly T[]): Promise<Map<string, T>> {
  const tasks = new Map<string, T>();
  for (const issue of issues.toSorted((a, b) => b.number - a.number)) {
    const ref = await taskRefOf(github, issue);
    if (ref?.goal === goal.number) tasks.set(ref.task, issue);
  }
  return tasks;
}
