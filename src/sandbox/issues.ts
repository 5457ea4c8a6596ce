import { emitChange } from "./events.ts";
import { labelJson } from "./payloads/issues.ts";
import { checkLength, type Issue, type PullDetails, Refusal, type Repository, type User } from "./state.ts";

export const MAX_BODY = 65_536;
const MAX_TITLE = 256;
const MAX_SUB_ISSUES = 100;
const MAX_BLOCKERS = 50;

export type IssueText = { readonly title: string; readonly body?: string | null };

export async function openIssue(
  repo: Repository,
  user: User,
  { title, body = null }: IssueText,
  pull?: PullDetails,
): Promise<Issue> {
  checkText({ title, body });
  const createdAt = repo.hub.now();
  const issue: Issue = {
    id: repo.hub.nextId(),
    number: repo.issues.length + 1,
    user,
    title,
    body,
    pull,
    createdAt,
    updatedAt: createdAt,
    closedAt: null,
    stateReason: null,
    isLocked: false,
    labels: [],
    assignees: [],
    comments: [],
    events: [],
    blockedBy: [],
  };
  repo.issues.push(issue);
  crossReference(repo, user, issue);
  await emitChange(repo, user, issue, "opened");
  return issue;
}

export async function editIssue(
  repo: Repository,
  user: User,
  issue: Issue,
  { title, body }: Partial<IssueText>,
): Promise<void> {
  if (title === undefined && body === undefined) return;
  checkText({ title: title ?? issue.title, body });
  const changes = {
    ...(title !== undefined && { title: { from: issue.title } }),
    ...(body !== undefined && { body: { from: issue.body ?? "" } }),
  };
  issue.title = title ?? issue.title;
  if (body !== undefined) issue.body = body;
  crossReference(repo, user, issue);
  await emitChange(repo, user, issue, "edited", { changes });
}

export async function setState(
  repo: Repository,
  actor: User,
  issue: Issue,
  state: "open" | "closed",
  reason = "completed",
): Promise<void> {
  if ((issue.closedAt === null) === (state === "open")) return;
  const event = state === "open" ? "reopened" : "closed";
  const createdAt = repo.hub.now();
  issue.closedAt = state === "open" ? null : createdAt;
  issue.stateReason = state === "open" ? "reopened" : reason;
  issue.events.push({ id: repo.hub.nextId(), actor, createdAt, event });
  await emitChange(repo, actor, issue, event);
}

export async function addLabel(repo: Repository, actor: User, issue: Issue, label: string): Promise<void> {
  checkLength("name", label, 50);
  if (issue.labels.includes(label)) return;
  if (!repo.labelIds.has(label)) repo.labelIds.set(label, repo.hub.nextId());
  issue.labels.push(label);
  await labelChanged(repo, actor, issue, label, "labeled");
}

export async function removeLabel(repo: Repository, actor: User, issue: Issue, label: string): Promise<void> {
  if (!issue.labels.includes(label)) throw new Refusal(404, "Label does not exist");
  issue.labels = issue.labels.filter((other) => other !== label);
  await labelChanged(repo, actor, issue, label, "unlabeled");
}

export function addSubIssue(repo: Repository, parent: Issue, child: Issue, mayReplace: boolean): void {
  const isCycle = (ancestor: Issue | undefined): boolean =>
    ancestor !== undefined && (ancestor === child || isCycle(ancestor.parent));
  if (child.parent === parent) throw new Refusal(422, "Issue may not contain duplicate sub-issues");
  if (child.parent && !mayReplace) throw new Refusal(422, "Sub issue may only have one parent");
  if (isCycle(parent)) throw new Refusal(422, "Sub issue may not create a circular relationship");
  if (repo.issues.filter((issue) => issue.parent === parent).length >= MAX_SUB_ISSUES) {
    throw new Refusal(422, `Parent cannot have more than ${MAX_SUB_ISSUES} sub-issues`);
  }
  child.parent = parent;
}

export function addBlocker(issue: Issue, blocker: Issue): void {
  const waitsOnIssue = (other: Issue): boolean => other === issue || other.blockedBy.some(waitsOnIssue);
  if (issue.blockedBy.includes(blocker)) throw new Refusal(422, "Target issue has already been taken");
  if (waitsOnIssue(blocker)) throw new Refusal(422, "This dependency would create a cycle");
  if (issue.blockedBy.length >= MAX_BLOCKERS)
    throw new Refusal(422, `An issue can be blocked by at most ${MAX_BLOCKERS}`);
  issue.blockedBy.push(blocker);
}

async function labelChanged(
  repo: Repository,
  actor: User,
  issue: Issue,
  label: string,
  event: "labeled" | "unlabeled",
) {
  issue.events.push({ id: repo.hub.nextId(), actor, createdAt: repo.hub.now(), event, label });
  await emitChange(repo, actor, issue, event, { label: labelJson(repo, label) });
}

function checkText({ title, body }: IssueText): void {
  if (title.trim() === "") throw new Refusal(422, "title can't be blank");
  checkLength("title", title, MAX_TITLE);
  checkLength("body", body, MAX_BODY);
}

/** Keywords link a pull request only where it targets the default branch. */
export function issuesClosedBy(repo: Repository, issue: Issue): Issue[] {
  if (issue.pull?.base.branch !== repo.defaultBranch) return [];
  const keywords = linkableText(issue).matchAll(/\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? #(\d+)\b/gi);
  const named = Array.from(keywords, ([, number]) => repo.issues[Number(number) - 1] ?? []).flat();
  return [...new Set([...named, ...(issue.pull.links ?? [])])].filter(
    ({ pull, transferredTo }) => !pull && !transferredTo,
  );
}

/** A body as GitHub reads it for references: without code and comments. */
function linkableText({ body }: Issue): string {
  return (body ?? "").replace(/```[\s\S]*?```|`[^`\n]*`|<!--[\s\S]*?-->/g, " ");
}

function crossReference(repo: Repository, actor: User, source: Issue): void {
  for (const [, number] of linkableText(source).matchAll(/(?:#|\/issues\/|\bGH-)(\d+)\b/gi)) {
    const target = repo.issues[Number(number) - 1];
    if (!target || target === source || target.events.some((event) => "source" in event && event.source === source))
      continue;
    target.events.push({ id: repo.hub.nextId(), actor, createdAt: repo.hub.now(), event: "cross-referenced", source });
  }
}
