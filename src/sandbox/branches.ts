import { emit, emitChange } from "./events.ts";
import { diff, type FileChanges, git, mergeBase, writeCommit, writeTree } from "./git.ts";
import { pushJson } from "./payloads/git.ts";
import { isPull, type Pull, Refusal, type Repository, type User } from "./state.ts";
import { runWorkflows } from "./workflows.ts";

/** A new branch starts from the default one. */
export async function commitTo(
  repo: Repository,
  user: User,
  branch: string,
  files: FileChanges,
  message: string,
): Promise<string> {
  const parent = repo.branches.get(branch) ?? repo.branches.get(repo.defaultBranch);
  const sha = await writeCommit(repo, user, await writeTree(repo, parent, files), parent ? [parent] : [], message);
  await moveBranch(repo, user, branch, sha);
  return sha;
}

export async function moveBranch(
  repo: Repository,
  user: User,
  branch: string,
  sha: string,
  isForced = false,
): Promise<void> {
  const before = repo.branches.get(branch);
  const isFastForward = before === undefined || (await mergeBase(repo, before, sha)) === before;
  if (!isFastForward && !isForced) throw new Refusal(422, "Update is not a fast forward");
  await git(repo.gitDir, ["update-ref", `refs/heads/${branch}`, sha, before ?? ""]).catch(() => {
    throw new Refusal(422, "Reference cannot be updated");
  });
  repo.branches.set(branch, sha);
  const changes = before === undefined ? [] : await diff(repo, before, sha);
  emit(repo, user, "push", pushJson(repo, user, { branch, before, after: sha, changes, isForced: !isFastForward }));

  for (const target of repo.hub.repositories) {
    for (const issue of target.issues.filter(isPull)) {
      const { head } = issue.pull;
      if (issue.closedAt !== null || head.repo !== repo || head.branch !== branch || head.sha === sha) continue;
      const previous = head.sha;
      await syncPull(target, issue.pull, issue.number, sha);
      await emitChange(target, user, issue, "synchronize", { before: previous, after: sha });
      runWorkflows(target, user, issue);
    }
  }
}

/** As on GitHub, a pull request's commits can be read from the base repository, also when they come from a fork. */
export async function syncPull(repo: Repository, pull: Pull["pull"], number: number, sha: string): Promise<void> {
  const ref = `refs/pull/${number}/head`;
  if (pull.head.repo === repo) await git(repo.gitDir, ["update-ref", ref, sha]);
  else await git(pull.head.repo.gitDir, ["push", "--quiet", "--force", repo.gitDir, `${sha}:${ref}`]);
  pull.base = { branch: pull.base.branch, sha: repo.branches.get(pull.base.branch) ?? pull.base.sha };
  pull.head.sha = sha;
}
