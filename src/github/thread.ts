import type { Account, Issue } from "../core/items.ts";
import { mayHoldCommand } from "../thread/command-prefix.ts";
import { readRecord, startsWithRecord } from "../thread/record.ts";
import { hasRole } from "../thread/rights.ts";
import { MAX_THREAD_CHARACTERS, type Post, type Remark, type Thread } from "../thread/thread.ts";
import { mayNeedRights } from "../thread/verbs.ts";
import { isOurs, roleOf, triagerTest } from "./accounts.ts";
import type { GitHub } from "./client.ts";
import { entriesOf, nodesOf } from "./graphql.ts";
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

export async function threadFrom(github: GitHub, issue: Issue, node: ItemNode): Promise<ReadThread> {
  const isTriager = triagerTest(github);
  const posts = new Map<string, Post>();
  const remarks: Remark[] = [];
  const duplicates: Post[] = [];
  const otherBots: string[] = [];
  let characters = 0;

  async function hear(author: Account | undefined, said: Omit<Remark, "author" | "role">): Promise<void> {
    if (!author || author.isBot) return;
    const role = said.isEdited || mayNeedRights(said.body) ? await roleOf(github, author) : "none";
    const isParticipant =
      author.id === issue.author?.id ||
      issue.assignees.includes(author.id) ||
      hasRole(role, "triage") ||
      (await isTriager(author));
    if (!isParticipant) return;
    characters += said.body.length;
    if (characters <= MAX_THREAD_CHARACTERS) remarks.push({ ...said, author: author.login, role });
  }

  const timeline: { id: number; createdAt: string }[] = [];
  const more = { text: listQuery("comments"), variables: { item0: issue.number } };
  for await (const comment of entriesOf(github, node.comments, more, ({ item0 }) => item0?.comments)) {
    const { url, body, createdAt } = comment;
    const [id, author, isEdited] = [Number(comment.fullDatabaseId), actorFrom(comment.author), !!comment.lastEditedAt];
    timeline.push({ id, createdAt });
    if (startsWithRecord(body)) {
      const counts = isOurs(github, author) || hasRole(await roleOf(github, author), "write");
      const read = counts ? readRecord(body) : undefined;
      if (read && !posts.has(read.record.key)) posts.set(read.record.key, { id, url, isEdited, ...read });
      else if (read && isOurs(github, author)) duplicates.push({ id, url, isEdited, ...read });
      else if (!read && author?.isBot) otherBots.push(author.login);
    } else {
      const hasReactions = !!comment.reactionGroups?.some((group) => group.createdAt || group.viewerHasReacted);
      await hear(author, { id, url, body, createdAt, isEdited, hasReactions });
    }
  }
  for (const review of node.__typename === "PullRequest" ? nodesOf(node.reviews) : []) {
    const { url, body, submittedAt: createdAt } = review;
    if (createdAt === null || !mayHoldCommand(body)) continue;
    const afterComment = timeline.findLast((comment) => comment.createdAt <= createdAt)?.id ?? 0;
    const said = { id: Number(review.fullDatabaseId), url, body, createdAt, isEdited: !!review.lastEditedAt };
    await hear(actorFrom(review.author), { ...said, hasReactions: false, inReview: { afterComment } });
  }
  remarks.sort((a, b) => a.createdAt.localeCompare(b.createdAt));
  return { posts: [...posts.values()], remarks, duplicates, otherBots, isTooLong: characters > MAX_THREAD_CHARACTERS };
}
