import type { Issue } from "../core/items.ts";
import { readRecord, startsWithRecord } from "../thread/record.ts";
import { hasRole } from "../thread/rights.ts";
import { MAX_THREAD_CHARACTERS, type Post, type Remark, type Thread } from "../thread/thread.ts";
import { mayNeedRights } from "../thread/verbs.ts";
import { isOurs, roleOf, triagerTest } from "./accounts.ts";
import type { GitHub } from "./client.ts";
import { entriesOf } from "./graphql.ts";
import { actorFrom } from "./items.ts";
import { type ItemNode, listQuery } from "./query.ts";

export type ReadThread = Thread & {
  /** Our own later comments that repeat an earlier one's key, left by a race or a read that lagged. */
  readonly duplicates: readonly Post[];
  /** Bots other than ours that have left records, which do not count. */
  readonly otherBots: readonly string[];
  /** If so, `remarks` holds only the earlier ones. */
  readonly isTooLong: boolean;
};

export const EMPTY_THREAD: ReadThread = { posts: [], remarks: [], duplicates: [], otherBots: [], isTooLong: false };

export async function threadFrom(github: GitHub, issue: Issue, first: ItemNode["comments"]): Promise<ReadThread> {
  const isTriager = triagerTest(github);
  const posts = new Map<string, Post>();
  const remarks: Remark[] = [];
  const duplicates: Post[] = [];
  const otherBots: string[] = [];
  let characters = 0;

  const more = { text: listQuery("comments"), variables: { item0: issue.number } };
  for await (const comment of entriesOf(github, first, more, ({ item0 }) => item0?.comments)) {
    const { url, body, createdAt } = comment;
    const [id, author, isEdited] = [Number(comment.fullDatabaseId), actorFrom(comment.author), !!comment.lastEditedAt];
    if (startsWithRecord(body)) {
      const counts = isOurs(github, author) || hasRole(await roleOf(github, author), "write");
      const read = counts ? readRecord(body) : undefined;
      if (read && !posts.has(read.record.key)) posts.set(read.record.key, { id, url, isEdited, ...read });
      else if (read && isOurs(github, author)) duplicates.push({ id, url, isEdited, ...read });
      else if (!read && author?.isBot) otherBots.push(author.login);
    } else if (author && !author.isBot) {
      const role = isEdited || mayNeedRights(body) ? await roleOf(github, author) : "none";
      const isParticipant =
        author.id === issue.author?.id ||
        issue.assignees.includes(author.id) ||
        hasRole(role, "triage") ||
        (await isTriager(author));
      if (!isParticipant) continue;
      characters += body.length;
      const hasReactions = !!comment.reactionGroups?.some((group) => group.createdAt || group.viewerHasReacted);
      if (characters <= MAX_THREAD_CHARACTERS)
        remarks.push({ id, url, author: author.login, role, body, createdAt, isEdited, hasReactions });
    }
  }
  return { posts: [...posts.values()], remarks, duplicates, otherBots, isTooLong: characters > MAX_THREAD_CHARACTERS };
}
