import { commitTo } from "./branches.ts";
import { addComment, deleteComment, editComment } from "./comments.ts";
import { emit } from "./events.ts";
import type { FileChanges } from "./git.ts";
import { addLabel, editIssue, type IssueText, openIssue, removeLabel, setState } from "./issues.ts";
import { checkRunJson } from "./payloads/actions.ts";
import { enqueuePull, markReady, mergePull, openPull, type PullRequest, retarget } from "./pulls.ts";
import { type ReviewRequest, submitReview } from "./reviews.ts";
import {
  commentWithId,
  found,
  issueNumbered,
  pullNumbered,
  Refusal,
  type Repository,
  type Role,
  type User,
} from "./state.ts";

const ROLES: readonly Role[] = ["read", "triage", "write", "maintain", "admin"];

/** What someone can do on a repository's pages and with git, within their role. */
export function personOn(repo: Repository, user: User) {
  const needs = (role: Role, unlessOwnedBy?: User | null, target = repo) => {
    const isAllowed = ROLES.indexOf(target.roles.get(user.login) ?? "read") >= ROLES.indexOf(role);
    if (!isAllowed && unlessOwnedBy !== user) throw new Refusal(403, `${user.login} needs the ${role} role`);
  };
  const issue = (number: number, role: Role, mayAuthor = false) => {
    const target = issueNumbered(repo, number);
    needs(role, mayAuthor ? target.user : undefined);
    return target;
  };

  return {
    user,
    /** `labels` are those of an issue template, which apply for anyone. */
    async openIssue(text: IssueText, labels: readonly string[] = []): Promise<number> {
      const opened = await openIssue(repo, user, text);
      for (const label of labels) await addLabel(repo, user, opened, label);
      return opened.number;
    },
    edit: (number: number, text: Partial<IssueText>) => editIssue(repo, user, issue(number, "write", true), text),
    close: (number: number) => setState(repo, user, issue(number, "triage", true), "closed"),
    reopen: (number: number) => setState(repo, user, issue(number, "triage", true), "open"),
    label: (number: number, label: string) => addLabel(repo, user, issue(number, "triage"), label),
    unlabel: (number: number, label: string) => removeLabel(repo, user, issue(number, "triage"), label),
    comment(number: number, body: string): number {
      return addComment(repo, user, issue(number, issueNumbered(repo, number).isLocked ? "write" : "read"), body).id;
    },
    editComment(id: number, body: string): void {
      needs("write", commentWithId(repo, id).comment.user);
      editComment(repo, user, id, body);
    },
    deleteComment(id: number): void {
      needs("write", commentWithId(repo, id).comment.user);
      deleteComment(repo, user, id);
    },
    async push(branch: string, files: FileChanges, { message = "Change files", to = repo } = {}): Promise<string> {
      needs("write", to.owner, to);
      return commitTo(to, user, branch, files, message);
    },
    openPull: async (request: PullRequest) => (await openPull(repo, user, request)).number,
    retarget: (number: number, base: string) =>
      retarget(repo, user, pullNumbered(repo, issue(number, "write", true).number), base),
    /** As in the sidebar, which raises no event. */
    link(number: number, to: readonly number[]): void {
      pullNumbered(repo, issue(number, "write").number).pull.links = to.map((other) => issueNumbered(repo, other));
    },
    markReady: (number: number) => markReady(repo, user, pullNumbered(repo, issue(number, "write", true).number)),
    review: async (number: number, request: ReviewRequest) =>
      (await submitReview(repo, user, pullNumbered(repo, number), request)).id,
    enqueue: (number: number) => enqueuePull(repo, user, pullNumbered(repo, issue(number, "write").number)),
    dispatch(file: string, inputs: { [name: string]: string } = {}): void {
      needs("write");
      emit(repo, user, "workflow_dispatch", {
        ref: `refs/heads/${repo.defaultBranch}`,
        inputs,
        workflow: `.github/workflows/${file}`,
      });
    },
    rerunCheck(number: number): void {
      const check = found(repo.checkRuns.findLast(({ sha }) => sha === issue(number, "write").pull?.head.sha));
      emit(repo, user, "check_run", { action: "rerequested", check_run: checkRunJson(repo, check) });
    },
    merge: (number: number) => mergePull(repo, user, pullNumbered(repo, issue(number, "write").number)),
  };
}
