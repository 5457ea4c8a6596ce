import type { Issue } from "../core/items.ts";
import type { WantedComment } from "../core/wanted.ts";
import { appendEvents, emptyRecord, roomBeside, writeRecord } from "../thread/record.ts";
import { within } from "../thread/safe-text.ts";
import { type Post, postWithKey } from "../thread/thread.ts";
import { accountFrom, isOurs } from "./accounts.ts";
import type { GitHub } from "./client.ts";
import { createOnce, unlessMissing } from "./errors.ts";
import { snapshotOf } from "./snapshot.ts";

export function isPosted(post: Post | undefined, { text, events = [] }: WantedComment): boolean {
  if (!post || events.length > 0) return false;
  return !text || post.text.replaceAll("\r\n", "\n").trim() === within(roomBeside(post.record), text).trim();
}

/** Edits the comment that has the wanted key, or creates it, and resolves to it as it then stands. */
export async function writeComment(
  github: GitHub,
  { number }: Issue,
  existing: Post | undefined,
  wanted: WantedComment,
): Promise<Post> {
  const { octokit, at } = github;
  const record = appendEvents(existing?.record ?? emptyRecord(wanted.key), wanted.events ?? [], new Date());
  const text = within(roomBeside(record), wanted.text ?? { markdown: existing?.text ?? "" });
  const body = writeRecord(record, text);
  if (existing) {
    await octokit.rest.issues.updateComment({ ...at, comment_id: existing.id, body });
    return { ...existing, text, record, isEdited: true };
  }
  return createOnce(
    async () => {
      const { data } = await octokit.rest.issues.createComment({ ...at, issue_number: number, body });
      return { id: Number(data.id), url: data.html_url, text, record, isEdited: false };
    },
    async () => {
      const now = snapshotOf(github, { withRelatives: false });
      const item = await now.item(number);
      return item && postWithKey(await now.thread(item), wanted.key);
    },
  );
}

/** A comment with no record, for a host that acts with a person's token and in their words. */
export async function postAsPerson({ octokit, at }: GitHub, issue: Issue, body: string): Promise<void> {
  await octokit.rest.issues.createComment({ ...at, issue_number: issue.number, body });
}

export async function deleteComment({ octokit, at }: GitHub, id: number): Promise<void> {
  await unlessMissing(octokit.rest.issues.deleteComment({ ...at, comment_id: id }));
}

/** GitHub keeps one reaction of a kind for each account, so this is safe to repeat. */
export async function writeReaction({ octokit, at }: GitHub, comment: number, content: "+1" | "eyes"): Promise<void> {
  await unlessMissing(octokit.rest.reactions.createForIssueComment({ ...at, comment_id: comment, content }));
}

export async function hasOurReaction(github: GitHub, comment: number): Promise<boolean> {
  const { octokit, at } = github;
  const query = { ...at, comment_id: comment, per_page: 100 };
  const reactions = await unlessMissing(octokit.paginate(octokit.rest.reactions.listForIssueComment, query));
  return (reactions ?? []).some(({ user }) => isOurs(github, accountFrom(user)));
}
