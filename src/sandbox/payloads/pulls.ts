import { type DiffEntry, diff } from "../git.ts";
import type { LineComment, Pull, Repository, Review } from "../state.ts";
import { apiUrl, identity, links, repositoryJson, userJson } from "./accounts.ts";
import { pageUrl, threadJson } from "./issues.ts";

export function pullSummaryJson(repo: Repository, issue: Pull) {
  const { id, head, base, merge } = issue.pull;
  const url = `${apiUrl(repo)}/pulls/${issue.number}`;
  const side = (holder: Repository, { branch, sha }: typeof base) => ({
    label: `${holder.owner.login}:${branch}`,
    ref: branch,
    sha,
    user: userJson(repo.hub, holder.owner),
    repo: repositoryJson(holder),
  });
  const related = ["self", "html", "issue", "comments", "review_comments", "review_comment", "commits", "statuses"];
  return {
    ...identity(id),
    ...threadJson(repo, issue),
    ...links(url, "diff patch issue commits review_comments review_comment comments statuses"),
    _links: Object.fromEntries(related.map((name) => [name, { href: `${url}/${name}` }])),
    url,
    head: side(head.repo, head),
    base: side(repo, base),
    merged_at: merge?.at ?? null,
    merge_commit_sha: merge?.sha ?? null,
    ...{ draft: issue.pull.isDraft, auto_merge: null, requested_reviewers: [], requested_teams: [] },
  };
}

export async function pullJson(repo: Repository, issue: Pull) {
  const { head, base, merge } = issue.pull;
  return {
    ...pullSummaryJson(repo, issue),
    changed_files: (await diff(repo, base.sha, head.sha)).length,
    merged: merge !== undefined,
    merged_by: merge ? userJson(repo.hub, merge.by) : null,
    ...{ mergeable: null, mergeable_state: "unknown", maintainer_can_modify: false },
    ...{ additions: 0, deletions: 0, commits: 1, review_comments: 0 },
  };
}

export function diffEntryJson(
  repo: Repository,
  { path, previousPath, status, sha }: DiffEntry,
  patch: string | undefined,
) {
  const urls = links(`${apiUrl(repo)}/files/${sha}`, "blob raw contents");
  return {
    ...urls,
    filename: path,
    previous_filename: previousPath,
    status,
    sha,
    patch,
    additions: 0,
    deletions: 0,
    changes: 0,
  };
}

export function reviewJson(repo: Repository, pull: Pull, { id, user, state, body, commit, submittedAt }: Review) {
  const html_url = `${pageUrl(repo, pull)}#pullrequestreview-${id}`;
  const pull_request_url = `${apiUrl(repo)}/pulls/${pull.number}`;
  const _links = { html: { href: html_url }, pull_request: { href: pull_request_url } };
  return {
    ...identity(id),
    user: userJson(repo.hub, user),
    state,
    body,
    html_url,
    pull_request_url,
    _links,
    commit_id: commit,
    submitted_at: submittedAt,
    author_association: "NONE",
  };
}

export function lineCommentJson(repo: Repository, pull: Pull, review: Review, { id, path, line, body }: LineComment) {
  const { user, pull_request_url, _links, commit_id, submitted_at, author_association } = reviewJson(
    repo,
    pull,
    review,
  );
  const url = `${apiUrl(repo)}/pulls/comments/${id}`;
  return {
    ...identity(id),
    ...{ url, path, line, body, user, pull_request_url, commit_id, author_association },
    pull_request_review_id: review.id,
    html_url: `${pageUrl(repo, pull)}#discussion_r${id}`,
    _links: { ..._links, self: { href: url } },
    ...{ diff_hunk: "", original_commit_id: commit_id, created_at: submitted_at, updated_at: submitted_at },
  };
}
