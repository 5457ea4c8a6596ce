import { type DiffEntry, diff } from "../git.ts";
import type { Pull, Repository } from "../state.ts";
import { apiUrl, identity, links, repositoryJson, userJson } from "./accounts.ts";
import { threadJson } from "./issues.ts";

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
    ...{ draft: false, auto_merge: null, requested_reviewers: [], requested_teams: [] },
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

export function diffEntryJson(repo: Repository, { path, previousPath, status, sha }: DiffEntry) {
  const urls = links(`${apiUrl(repo)}/files/${sha}`, "blob raw contents");
  return {
    ...urls,
    filename: path,
    previous_filename: previousPath,
    status,
    sha,
    additions: 0,
    deletions: 0,
    changes: 0,
  };
}
