import type { WantedComment } from "../core/wanted.ts";
import { hashOf } from "../thread/hash.ts";
import { appendEvents, emptyRecord, readRecord, roomBeside, writeRecord } from "../thread/record.ts";
import { within } from "../thread/safe-text.ts";
import { type Post, postWithKey, type Thread } from "../thread/thread.ts";
import { accountFrom, isOurs } from "./accounts.ts";
import type { GitHub } from "./client.ts";
import { createOnce, Overtaken, unlessMissing } from "./errors.ts";
import type { Issue } from "./issues.ts";
import { readThread } from "./read-thread.ts";

/** Creates, edits or leaves the comment with the wanted key, and returns it as it then stands. */
export async function ensureComment(
  github: GitHub,
  issue: Issue,
  thread: Thread,
  wanted: WantedComment,
): Promise<Post> {
  const { octokit, at } = github;
  const { key, events = [] } = wanted;
  const existing = postWithKey(thread, key);
  const stored = existing?.record ?? emptyRecord(key);
  const record = events.length > 0 ? appendEvents(stored, events, new Date()) : stored;
  const text = within(roomBeside(record), wanted.text ?? { markdown: existing?.text ?? "" });
  if (existing && events.length === 0 && existing.text.replaceAll("\r\n", "\n").trim() === text.trim()) return existing;

  const body = writeRecord(record, text);
  if (existing) {
    if (!existing.isJustWritten) await assertCurrent(github, existing);
    await octokit.rest.issues.updateComment({ ...at, comment_id: existing.id, body });
    return { ...existing, text, record, isEdited: true, isJustWritten: true };
  }
  return createOnce(
    async () => {
      const { data } = await octokit.rest.issues.createComment({ ...at, issue_number: issue.number, body });
      return { id: Number(data.id), url: data.html_url, text, record, isEdited: false, isJustWritten: true };
    },
    async () => postWithKey(await readThread(github, issue), key),
  );
}

/** An edit replaces the whole record, so one made from a read that lagged would erase the events since. */
async function assertCurrent({ octokit, at }: GitHub, { id, record }: Post): Promise<void> {
  const comment = await unlessMissing(octokit.rest.issues.getComment({ ...at, comment_id: id }));
  const now = readRecord(comment?.data.body ?? "");
  if (!now || hashOf(now.record) !== hashOf(record)) throw new Overtaken();
}

/** A comment with no record, for a host that acts with a person's token and in their words. */
export async function postAsPerson({ octokit, at }: GitHub, issue: Issue, body: string): Promise<void> {
  await octokit.rest.issues.createComment({ ...at, issue_number: issue.number, body });
}

export async function deleteComment({ octokit, at }: GitHub, id: number): Promise<void> {
  await unlessMissing(octokit.rest.issues.deleteComment({ ...at, comment_id: id }));
}

/** GitHub keeps one reaction of a kind for each account, so this is safe to repeat. */
export async function ensureReaction({ octokit, at }: GitHub, comment: number, content: "+1" | "eyes"): Promise<void> {
  await unlessMissing(octokit.rest.reactions.createForIssueComment({ ...at, comment_id: comment, content }));
}

export async function hasOurReaction(github: GitHub, comment: number): Promise<boolean> {
  const { octokit, at } = github;
  const query = { ...at, comment_id: comment, per_page: 100 };
  const reactions = await unlessMissing(octokit.paginate(octokit.rest.reactions.listForIssueComment, query));
  return (reactions ?? []).some(({ user }) => isOurs(github, accountFrom(user)));
}
