import type { Comment, Issue, Reaction, Repository, User } from "../state.ts";
import { apiUrl, identity, links, userJson, webUrl } from "./accounts.ts";

const REACTIONS = ["+1", "-1", "laugh", "confused", "heart", "hooray", "eyes", "rocket"];
const LABEL_COLOUR = "ededed";

export function pageUrl(repo: Repository, { number, pull }: Issue): string {
  return `${webUrl(repo)}/${pull ? "pull" : "issues"}/${number}`;
}

export function labelJson(repo: Repository, name: string) {
  const url = `${apiUrl(repo)}/labels/${encodeURIComponent(name)}`;
  return {
    ...identity(repo.labelIds.get(name) ?? 0),
    url,
    name,
    color: LABEL_COLOUR,
    default: false,
    description: "",
    archived_at: null,
    archived_by: null,
  };
}

/** The fields that issues and pull requests share. */
export function threadJson(repo: Repository, issue: Issue) {
  return {
    number: issue.number,
    title: issue.title,
    body: issue.body,
    user: userJson(repo.hub, issue.user),
    state: issue.closedAt === null ? "open" : "closed",
    locked: issue.isLocked,
    active_lock_reason: null,
    labels: issue.labels.map((name) => labelJson(repo, name)),
    assignee: issue.assignees[0] ? userJson(repo.hub, issue.assignees[0]) : null,
    assignees: issue.assignees.map((user) => userJson(repo.hub, user)),
    milestone: null,
    comments: issue.comments.length,
    author_association: associationOf(repo, issue.user),
    html_url: pageUrl(repo, issue),
    created_at: issue.createdAt,
    updated_at: issue.updatedAt,
    closed_at: issue.closedAt,
  };
}

export function issueJson(repo: Repository, issue: Issue) {
  const url = `${apiUrl(repo)}/issues/${issue.number}`;
  const pullUrl = `${apiUrl(repo)}/pulls/${issue.number}`;
  const pull = issue.pull && {
    url: pullUrl,
    ...links(pullUrl, "html diff patch"),
    merged_at: issue.pull.merge?.at ?? null,
  };
  return {
    ...identity(issue.id),
    ...threadJson(repo, issue),
    ...links(url, "labels comments events"),
    url,
    repository_url: apiUrl(repo),
    state_reason: issue.stateReason,
    reactions: reactionTotals(url, []),
    pull_request: pull,
  };
}

export function commentJson(repo: Repository, issue: Issue, comment: Comment) {
  const url = `${apiUrl(repo)}/issues/comments/${comment.id}`;
  return {
    ...identity(comment.id),
    url,
    html_url: `${pageUrl(repo, issue)}#issuecomment-${comment.id}`,
    issue_url: `${apiUrl(repo)}/issues/${issue.number}`,
    body: comment.body,
    user: comment.user && userJson(repo.hub, comment.user),
    author_association: associationOf(repo, comment.user),
    performed_via_github_app: null,
    reactions: reactionTotals(url, comment.reactions),
    created_at: comment.createdAt,
    updated_at: comment.updatedAt,
  };
}

export function reactionJson({ hub }: Repository, { id, user, content, createdAt }: Reaction) {
  return { ...identity(id), user: userJson(hub, user), content, created_at: createdAt };
}

function reactionTotals(url: string, reactions: readonly Reaction[]) {
  const totals = REACTIONS.map((name) => [name, reactions.filter(({ content }) => content === name).length]);
  return { url: `${url}/reactions`, total_count: reactions.length, ...Object.fromEntries(totals) };
}

/** Everyone with a role is shown as a private member of the organization would be. */
function associationOf(repo: Repository, user: User | null): string {
  return user && repo.roles.has(user.login) ? "CONTRIBUTOR" : "NONE";
}
