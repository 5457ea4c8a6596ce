import { emit } from "./events.ts";
import { MAX_BODY } from "./issues.ts";
import { commentJson, issueJson } from "./payloads/issues.ts";
import { type Comment, checkLength, commentWithId, type Issue, Refusal, type Repository, type User } from "./state.ts";

export function addComment(repo: Repository, user: User, issue: Issue, body: string): Comment {
  checkBody(body);
  const createdAt = repo.hub.now();
  const comment = { id: repo.hub.nextId(), user, body, createdAt, updatedAt: createdAt, reactions: [] };
  issue.comments.push(comment);
  announce(repo, user, issue, comment, { action: "created" });
  return comment;
}

export function editComment(repo: Repository, user: User, id: number, body: string): void {
  checkBody(body);
  const { issue, comment } = commentWithId(repo, id);
  const changes = { body: { from: comment.body } };
  comment.body = body;
  comment.updatedAt = repo.hub.now();
  comment.editedAt = comment.updatedAt;
  announce(repo, user, issue, comment, { action: "edited", changes });
}

export function deleteComment(repo: Repository, user: User, id: number): void {
  const { issue, comment } = commentWithId(repo, id);
  issue.comments = issue.comments.filter((other) => other !== comment);
  announce(repo, user, issue, comment, { action: "deleted" });
}

function announce(repo: Repository, user: User, issue: Issue, comment: Comment, details: object): void {
  issue.updatedAt = repo.hub.now();
  emit(repo, user, "issue_comment", {
    ...details,
    issue: issueJson(repo, issue),
    comment: commentJson(repo, issue, comment),
  });
}

function checkBody(body: string): void {
  if (body.trim() === "") throw new Refusal(422, "Body cannot be blank");
  checkLength("Body", body, MAX_BODY);
}
