import { type ZodType, z } from "zod";
import { type Record, tokensIn } from "./record.ts";
import type { Role } from "./rights.ts";

/** A comment of Throughline's. */
export type Post = {
  readonly id: number;
  readonly url: string;
  readonly text: string;
  readonly record: Record;
  readonly isEdited: boolean;
  /** Set when this pass wrote it, and so knows it better than any read could. */
  readonly isJustWritten?: true;
};

/** A comment by a participant: the item's author, an assignee, or anyone with triage rights or more. */
export type Remark = {
  readonly id: number;
  readonly url: string;
  readonly author: string;
  /** Rights bear only on commands, so this is `none` for a comment that cannot ever have held one. */
  readonly role: Role;
  readonly body: string;
  readonly createdAt: string;
  readonly isEdited: boolean;
  readonly hasReactions: boolean;
};

/** The comments that count, each list oldest first. Everyone else's never get this far. */
export type Thread = { readonly posts: readonly Post[]; readonly remarks: readonly Remark[] };

/** The key of a goal's one status comment, which each stage after the interview rewrites. */
export const STATUS = "status";

export function postWithKey(thread: Thread, key: string): Post | undefined {
  return thread.posts.find((post) => post.record.key === key);
}

/** The events that fit `schema`, oldest first. */
export function eventsIn<T>(posts: readonly Post[], schema: ZodType<T>): T[] {
  return posts
    .flatMap((post) => post.record.events)
    .sort((a, b) => a.at.localeCompare(b.at))
    .flatMap((event) => schema.safeParse(event).data ?? []);
}

export function latestEvent<T>(thread: Thread, schema: ZodType<T>): T | undefined {
  return eventsIn(thread.posts, schema).at(-1);
}

export function startOf(thread: Thread): { owner: string; isGuess?: boolean } | undefined {
  return latestEvent(
    thread,
    z.object({ type: z.literal("started"), owner: z.string(), isGuess: z.boolean().optional() }),
  );
}

export function ownerOf(thread: Thread): string | undefined {
  return startOf(thread)?.owner;
}

export function tokensSpent(thread: Thread): number {
  return thread.posts.reduce((sum, { record }) => sum + record.compacted.tokens + tokensIn(record.events), 0);
}
