import type { GitHub } from "./client.ts";
import { type Issue, readIssue } from "./issues.ts";
import { EMPTY_THREAD, type ReadThread, readThread } from "./read-thread.ts";

/** An item and its thread, each checked against the other for lag. Nothing for one that is gone, or a locked issue. */
export async function readItem(
  github: GitHub,
  number: number,
): Promise<{ item: Issue; thread: ReadThread } | undefined> {
  const first = await readIssue(github, number);
  if (!first || (first.isLocked && !first.isPull)) return undefined;

  // The count may lag. On a pull request, believing it would forget the bindings and the attempts.
  const thread = first.commentCount === 0 && !first.isPull ? EMPTY_THREAD : await readThread(github, first);
  // Old labels beside new records would read as something that a person has undone.
  const item = thread.changedAt > first.updatedAt ? await readIssue(github, number) : first;
  return item && { item, thread };
}
