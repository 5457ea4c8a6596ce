import { type Event, type EventOf, type EventType, readEvent } from "../core/events.ts";
import { type Record, tokensIn } from "./record.ts";
import type { Role } from "./rights.ts";

/** A comment of Throughline's. */
export type Post = {
  readonly id: number;
  readonly url: string;
  readonly text: string;
  readonly record: Record;
  readonly isEdited: boolean;
};

/** A comment by a participant: the item's author, an assignee, or anyone with triage rights or more. */
export type Remark = {
  readonly id: number;
  readonly url: string;
  readonly author: string;
  /** Rights bear only on commands, so this is `none` for a comment that cannot ever have held one that needs them. */
  readonly role: Role;
  readonly body: string;
  readonly createdAt: string;
  readonly isEdited: boolean;
  readonly hasReactions: boolean;
  /** It is the body of a review, which takes no reaction, and whose id does not place it among the comments. */
  readonly inReview?: { readonly afterComment: number };
};

/** A review's summary, or one of its line comments. */
export type ReviewNote = Pick<Remark, "id" | "url" | "body" | "role"> & {
  /** The id of its review. */
  readonly review: number;
  readonly place?: { readonly path: string; readonly line: number | undefined };
};

/** The comments that count, each list oldest first. Everyone else's never get this far. */
export type Thread = {
  readonly posts: readonly Post[];
  readonly remarks: readonly Remark[];
  /** Events of the running pass that wait for the next comment to be written. They count already. */
  readonly unwritten?: readonly Event[];
};

/** Of participants' comments. Strangers' are dropped as they are read, so no stranger can fill a thread. */
export const MAX_THREAD_CHARACTERS = 2_000_000;

/** The key of a goal's one status comment, which each stage after the interview rewrites. */
export const STATUS = "status";

export function postWithKey(thread: Thread, key: string): Post | undefined {
  return thread.posts.find((post) => post.record.key === key);
}

/** Oldest first. */
export function eventsIn<T extends EventType>(holder: Thread | Post, type: T): EventOf<T>[] {
  return storedIn(holder).flatMap((stored) => readEvent(type, stored) ?? []);
}

export function timedEventsIn<T extends EventType>(thread: Thread, type: T): (EventOf<T> & { at: string })[] {
  return storedIn(thread).flatMap((stored) => {
    const event = readEvent(type, stored);
    return event ? [{ ...event, at: stored.at ?? "" }] : [];
  });
}

export function latestEvent<T extends EventType>(thread: Thread, type: T): EventOf<T> | undefined {
  return eventsIn(thread, type).at(-1);
}

function storedIn(holder: Thread | Post): readonly { readonly type: string; readonly at?: string }[] {
  const { posts, unwritten = [] } = "posts" in holder ? holder : { posts: [holder] };
  return [...posts.flatMap(({ record }) => record.events).sort((a, b) => a.at.localeCompare(b.at)), ...unwritten];
}

export function ownerOf(thread: Thread): string | undefined {
  return latestEvent(thread, "started")?.owner;
}

export function tokensSpent(thread: Thread): number {
  return thread.posts.reduce((sum, { record }) => sum + record.compacted.tokens + tokensIn(record.events), 0);
}
