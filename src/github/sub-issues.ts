import type { Markdown, WantedSubIssue } from "../core/wanted.ts";
import { TASK_RECORD } from "../spec/likely-criteria.ts";
import { emptyRecord, MAX_TEXT_BYTES, writeRecord } from "../thread/record.ts";
import { hasRole } from "../thread/rights.ts";
import { within } from "../thread/safe-text.ts";
import { isOurs, roleOf } from "./accounts.ts";
import type { GitHub } from "./client.ts";
import { createOnce, unlessMissing } from "./errors.ts";
import { type Issue, issueFrom, listIssues } from "./issues.ts";

export type TaskRef = { readonly goal: number; readonly task: string };

/** A goal's sub-issues by task id. */
export type SubIssues = Map<string, Issue>;

/** A task is known by the record in its body, which holds its goal, so two goals can each have a `T-1`. */
export async function taskRefOf(github: GitHub, { author, body }: Issue): Promise<TaskRef | undefined> {
  // People add notes above it, so here the record counts anywhere in the body.
  const [, goal, task] = TASK_RECORD.exec(body) ?? [];
  const counts = task !== undefined && (isOurs(github, author) || hasRole(await roleOf(github, author), "write"));
  return counts ? { goal: Number(goal), task } : undefined;
}

export async function readSubIssues(github: GitHub, goal: Issue): Promise<SubIssues> {
  const { octokit, at } = github;
  const query = { ...at, issue_number: goal.number, per_page: 100 };
  const linked = await unlessMissing(octokit.paginate(octokit.rest.issues.listSubIssues, query));
  // Enterprise Server may have no sub-issues, and there the record alone ties a task to its goal.
  return linked ? byTask(github, goal, linked.map(issueFrom)) : createdFor(github, goal);
}

/** A goal's tasks by their records, whether or not they are linked to it. */
export async function createdFor(github: GitHub, goal: Issue, creator?: string): Promise<SubIssues> {
  const created = await listIssues(github, { creator, state: "all", since: goal.createdAt });
  return byTask(
    github,
    goal,
    created.filter(({ isDuplicate }) => !isDuplicate),
  );
}

/** Creates what is missing, in order, and links each to its goal and its blockers. */
export async function ensureSubIssues(
  github: GitHub,
  goal: Issue,
  known: SubIssues,
  wanted: readonly WantedSubIssue[],
): Promise<void> {
  const { octokit, at } = github;
  const missing = wanted.filter(({ task }) => !known.has(task));
  const unlinked = missing.length > 0 ? await createdFor(github, goal, github.bot.login) : new Map<string, Issue>();

  for (const { task, title, body: text, blockedBy } of missing) {
    const body = bodyOf(goal, task, text);
    const create = async () => issueFrom((await octokit.rest.issues.create({ ...at, title, body })).data);
    const issue =
      unlinked.get(task) ??
      (await createOnce(create, async () => (await createdFor(github, goal, github.bot.login)).get(task)));
    await ensureBlockers(
      github,
      goal,
      issue,
      blockedBy.flatMap((id) => known.get(id) ?? []),
    );
    // The link to the goal comes last, so a task that is listed under its goal is a finished one.
    await unlessMissing(
      octokit.rest.issues.addSubIssue({
        ...at,
        issue_number: goal.number,
        sub_issue_id: issue.id,
        replace_parent: true,
      }),
    );
    known.set(task, issue);
  }

  for (const { task, title, body: text, blockedBy } of wanted.filter(
    (thing) => thing.isAmended && !missing.includes(thing),
  )) {
    const issue = known.get(task);
    if (!issue) continue;
    const notes = issue.body.slice(0, issue.body.indexOf("<!-- throughline:"));
    const body = notes + bodyOf(goal, task, text);
    if (body !== issue.body || title !== issue.title)
      await octokit.rest.issues.update({ ...at, issue_number: issue.number, title, body });
    const blockers = blockedBy.flatMap((id) => known.get(id) ?? []);
    await ensureBlockers(
      github,
      goal,
      issue,
      blockers,
      [...known.values()].filter((other) => !blockers.includes(other)),
    );
  }
}

function bodyOf(goal: Issue, task: string, text: Markdown): string {
  return writeRecord(emptyRecord(`task.${goal.number}.${task}`), within(MAX_TEXT_BYTES, text));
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
async function byTask(github: GitHub, goal: Issue, issues: readonly Issue[]): Promise<SubIssues> {
  const tasks: SubIssues = new Map();
  for (const issue of issues.toSorted((a, b) => b.number - a.number)) {
    const ref = await taskRefOf(github, issue);
    if (ref?.goal === goal.number) tasks.set(ref.task, issue);
  }
  return tasks;
}
