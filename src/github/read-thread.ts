import { setTimeout as sleep } from "node:timers/promises";
import { mayHoldCommand } from "../thread/command-prefix.ts";
import { readRecord, startsWithRecord } from "../thread/record.ts";
import { hasRole } from "../thread/rights.ts";
import type { Post, Remark, Thread } from "../thread/thread.ts";
import { accountFrom, isOurs, roleOf, triagerTest } from "./accounts.ts";
import type { GitHub } from "./client.ts";
import type { Issue } from "./issues.ts";

/** Of participants' comments. Strangers' are dropped as they are read, so no stranger can fill a thread. */
export const MAX_THREAD_CHARACTERS = 2_000_000;
const LAG_WAITS_MS = [100, 500];
/** GitHub stamps a new comment twice, and the second may have turned in between. */
const STAMP_SKEW_MS = 1_000;

export type ReadThread = Thread & {
  /** Our own later comments that repeat an earlier one's key, left by a race or a read that lagged. */
  readonly duplicates: readonly Post[];
  /** Bots other than ours that have left records, which do not count. */
  readonly otherBots: readonly string[];
  /** If so, `remarks` holds only the earlier ones. */
  readonly isTooLong: boolean;
  /** When a comment was last made or edited, by GitHub's clock. Empty if there is none. */
  readonly changedAt: string;
};

export const EMPTY_THREAD: ReadThread = {
  posts: [],
  remarks: [],
  duplicates: [],
  otherBots: [],
  isTooLong: false,
  changedAt: "",
};

/**
 * A list that is shorter than the issue's own count has probably lagged, and is read again. In the end it is believed,
 * since a comment may have been deleted in between, or be one that GitHub counts and does not show.
 */
export async function readThread(github: GitHub, issue: Issue): Promise<ReadThread> {
  const waits = [...LAG_WAITS_MS];
  for (;;) {
    const { thread, listed } = await listThread(github, issue);
    const wait = waits.shift();
    if (listed >= issue.commentCount || wait === undefined) return thread;
    await sleep(wait);
  }
}

async function listThread(github: GitHub, issue: Issue): Promise<{ thread: ReadThread; listed: number }> {
  const isTriager = triagerTest(github);
  const posts = new Map<string, Post>();
  const remarks: Remark[] = [];
  const duplicates: Post[] = [];
  const otherBots: string[] = [];
  let characters = 0;
  let listed = 0;
  let changedAt = "";

  for await (const { author, body, id, url, isEdited, updatedAt, ...rest } of commentsOn(github, issue)) {
    listed++;
    if (updatedAt > changedAt) changedAt = updatedAt;
    if (startsWithRecord(body)) {
      const counts = isOurs(github, author) || hasRole(await roleOf(github, author), "write");
      const read = counts ? readRecord(body) : undefined;
      if (read && !posts.has(read.record.key)) posts.set(read.record.key, { id, url, isEdited, ...read });
      else if (read && isOurs(github, author)) duplicates.push({ id, url, isEdited, ...read });
      else if (!read && author?.isBot) otherBots.push(author.login);
    } else if (author && !author.isBot) {
      const role = isEdited || mayHoldCommand(body) ? await roleOf(github, author) : "none";
      const isParticipant =
        author.id === issue.author?.id ||
        issue.assignees.includes(author.id) ||
        hasRole(role, "triage") ||
        (await isTriager(author));
      if (!isParticipant) continue;
      characters += body.length;
      if (characters <= MAX_THREAD_CHARACTERS)
        remarks.push({ ...rest, id, url, author: author.login, role, body, isEdited });
    }
  }
  const isTooLong = characters > MAX_THREAD_CHARACTERS;
  return { thread: { posts: [...posts.values()], remarks, duplicates, otherBots, isTooLong, changedAt }, listed };
}

async function* commentsOn({ octokit, at }: GitHub, issue: Issue) {
  const query = { ...at, issue_number: issue.number, per_page: 100 };
  for await (const page of octokit.paginate.iterator(octokit.rest.issues.listComments, query)) {
    yield* page.data.map(({ id, user, html_url, body = "", created_at, updated_at, reactions }) => ({
      id: Number(id),
      url: html_url,
      author: accountFrom(user),
      body,
      createdAt: created_at,
      updatedAt: updated_at,
      isEdited: Date.parse(updated_at) - Date.parse(created_at) > STAMP_SKEW_MS,
      hasReactions: (reactions?.total_count ?? 0) > 0,
    }));
  }
}
