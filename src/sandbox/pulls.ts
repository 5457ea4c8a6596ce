import { moveBranch, syncPull } from "./branches.ts";
import { emit, emitChange } from "./events.ts";
import { git, mergeBase, withMerge } from "./git.ts";
import { type IssueText, issuesClosedBy, openIssue, setState } from "./issues.ts";
import { pushedCommitJson } from "./payloads/git.ts";
import { found, isPull, type Pull, pullNumbered, Refusal, type Repository, type User } from "./state.ts";
import { runWorkflows } from "./workflows.ts";

export type PullRequest = IssueText & {
  readonly head: string;
  readonly base?: string;
  readonly from?: Repository;
  readonly isDraft?: boolean;
};

export async function openPull(repo: Repository, user: User, request: PullRequest): Promise<Pull> {
  const { head: branch, base = repo.defaultBranch, from = repo, isDraft = false } = request;
  const [headSha, baseSha] = [from.branches.get(branch), repo.branches.get(base)];
  if (headSha === undefined || baseSha === undefined) throw new Refusal(422, "Validation Failed: no such head or base");
  if (user === repo.hub.actionsBot && !repo.mayActionsOpenPulls)
    throw new Refusal(403, "GitHub Actions is not permitted to create or approve pull requests.");
  const pull = {
    id: repo.hub.nextId(),
    reviews: [],
    isDraft,
    head: { repo: from, branch, sha: headSha },
    base: { branch: base, sha: baseSha },
  };
  await syncPull(repo, pull, repo.issues.length + 1, headSha);
  if ((await mergeBase(repo, baseSha, headSha)) === headSha)
    throw new Refusal(422, `No commits between ${base} and ${branch}`);
  const isTwin = (other: Pull) =>
    other.closedAt === null &&
    other.pull.head.repo === from &&
    other.pull.head.branch === branch &&
    other.pull.base.branch === base;
  if (repo.issues.filter(isPull).some(isTwin))
    throw new Refusal(422, `A pull request already exists for ${from.owner.login}:${branch}.`);

  const opened = pullNumbered(repo, (await openIssue(repo, user, request, pull)).number);
  runWorkflows(repo, user, opened);
  return opened;
}

export async function retarget(repo: Repository, user: User, issue: Pull, branch: string): Promise<void> {
  const changes = { base: { ref: { from: issue.pull.base.branch }, sha: { from: issue.pull.base.sha } } };
  issue.pull.base = { branch, sha: found(repo.branches.get(branch)) };
  await emitChange(repo, user, issue, "edited", { changes });
}

export function markReady(repo: Repository, user: User, issue: Pull): Promise<void> {
  issue.pull.isDraft = false;
  return emitChange(repo, user, issue, "ready_for_review");
}

export async function mergePull(repo: Repository, user: User, issue: Pull): Promise<void> {
  if (issue.closedAt !== null) throw new Refusal(405, "Pull Request is not mergeable");
  const { pull } = issue;
  const base = found(repo.branches.get(pull.base.branch));
  const sha = await mergeCommit(repo, user, issue, base);
  await moveBranch(repo, user, pull.base.branch, sha);
  pull.merge = { sha, at: repo.hub.now(), by: user };
  await setState(repo, user, issue, "closed");

  for (const closed of issuesClosedBy(repo, issue)) await setState(repo, user, closed, "closed");
}

/** Puts a pull request in the merge queue, behind those that are there. Resolves to its group's commit. */
export async function enqueuePull(repo: Repository, user: User, issue: Pull): Promise<string> {
  const prefix = `gh-readonly-queue/${issue.pull.base.branch}/`;
  const ahead = [...repo.branches].findLast(([name]) => name.startsWith(prefix))?.[1];
  const base = found(ahead ?? repo.branches.get(issue.pull.base.branch));
  const sha = await mergeCommit(repo, user, issue, base);
  const branch = `${prefix}pr-${issue.number}-${base}`;
  await moveBranch(repo, user, branch, sha);
  const group = {
    head_sha: sha,
    head_ref: `refs/heads/${branch}`,
    base_sha: base,
    base_ref: `refs/heads/${issue.pull.base.branch}`,
  };
  emit(repo, user, "merge_group", {
    action: "checks_requested",
    merge_group: { ...group, head_commit: pushedCommitJson(repo, user, sha) },
  });
  return sha;
}

function mergeCommit(repo: Repository, author: User, { number, pull }: Pull, base: string): Promise<string> {
  return withMerge(
    repo,
    { base, head: pull.head.sha, author, message: `Merge pull request #${number}` },
    async (checkout) => {
      await git(checkout, ["push", "--quiet", "--force", "origin", `HEAD:refs/pull/${number}/merge`]);
      return git(checkout, ["rev-parse", "HEAD"]);
    },
  );
}
