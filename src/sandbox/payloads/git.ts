import { type DiffEntry, describeCommit } from "../git.ts";
import type { Repository, User } from "../state.ts";
import { apiUrl, webUrl } from "./accounts.ts";

export function refJson(repo: Repository, branch: string, sha: string) {
  const url = `${apiUrl(repo)}/git/refs/heads/${branch}`;
  return {
    ref: `refs/heads/${branch}`,
    node_id: `R_${sha}`,
    url,
    object: { type: "commit", ...objectLinks(repo, sha) },
  };
}

export async function gitCommitJson(repo: Repository, sha: string) {
  const { tree, parents, person, message } = await describeCommit(repo, sha);
  return {
    ...objectLinks(repo, sha),
    node_id: `C_${sha}`,
    author: person,
    committer: person,
    message,
    tree: objectLinks(repo, tree),
    parents: parents.map((parent) => objectLinks(repo, parent)),
    verification: { verified: false, reason: "unsigned", signature: null, payload: null, verified_at: null },
  };
}

export async function commitJson(repo: Repository, sha: string) {
  const { node_id, url, html_url, parents, author, committer, message, tree } = await gitCommitJson(repo, sha);
  const commit = { url, author, committer, message, tree, comment_count: 0 };
  return {
    sha,
    node_id,
    url,
    html_url,
    comments_url: `${url}/comments`,
    parents,
    commit,
    author: null,
    committer: null,
  };
}

type Push = {
  branch: string;
  before: string | undefined;
  after: string;
  changes: readonly DiffEntry[];
  isForced: boolean;
};

export function pushJson(repo: Repository, user: User, { branch, before, after, changes, isForced }: Push) {
  const paths = (...statuses: string[]) =>
    changes.filter(({ status }) => statuses.includes(status)).map(({ path }) => path);
  const commit = {
    ...pushedCommitJson(repo, user, after),
    distinct: true,
    url: objectLinks(repo, after).html_url,
    added: paths("added", "renamed"),
    removed: paths("removed"),
    modified: paths("modified"),
  };
  return {
    ref: `refs/heads/${branch}`,
    before: before ?? "0".repeat(40),
    after,
    created: before === undefined,
    deleted: false,
    forced: isForced,
    base_ref: null,
    compare: `${webUrl(repo)}/compare/${after}`,
    commits: [commit],
    head_commit: commit,
    pusher: { name: user.login },
  };
}

export function pushedCommitJson({ hub }: Repository, { login }: User, sha: string) {
  const person = { name: login, email: "someone@sandbox.invalid" };
  return { id: sha, tree_id: sha, message: "", timestamp: hub.now(), author: person, committer: person };
}

function objectLinks(repo: Repository, sha: string) {
  return { sha, url: `${apiUrl(repo)}/git/objects/${sha}`, html_url: `${webUrl(repo)}/commit/${sha}` };
}
