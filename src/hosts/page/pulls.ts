import { basename } from "node:path";
import { isRoleBranch } from "../../core/role.ts";
import { type DiffEntry, MergeConflict, mergeBase, withMerge } from "../../sandbox/git.ts";
import { found, type Pull, type Repository } from "../../sandbox/state.ts";
import { goalOfBranch } from "../../spec/names.ts";

/** By the two commits, since a trial merge takes a checkout. */
const conflicts = new Map<string, MergeConflict | undefined>();

/** Whether the bot proposes a spec, an amendment or a role in it. */
export function isProposal({ pull: { head } }: Pull): boolean {
  return goalOfBranch(head.branch) !== undefined || isRoleBranch(head.branch);
}

/** The bot makes the contract from the other files. */
export function isEditable(issue: Pull, { path, status }: DiffEntry): boolean {
  return isProposal(issue) && issue.closedAt === null && status !== "removed" && basename(path) !== "contract.md";
}

/** What keeps an open pull request from merging into its base branch as that is now. */
export async function conflictOf(repo: Repository, { pull, user, closedAt }: Pull): Promise<MergeConflict | undefined> {
  const [base, head] = [found(repo.branches.get(pull.base.branch)), pull.head.sha];
  if (closedAt !== null || (await mergeBase(repo, base, head)) === base) return undefined;
  const key = `${base} ${head}`;
  if (!conflicts.has(key)) {
    const trial = withMerge(repo, { base, head, author: user, message: "Trial merge" }, async () => undefined);
    conflicts.set(key, await trial.catch((error) => (error instanceof MergeConflict ? error : Promise.reject(error))));
  }
  return conflicts.get(key);
}
