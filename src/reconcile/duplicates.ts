import { deleteComment } from "../github/comments.ts";
import { hashOf } from "../thread/hash.ts";
import type { Post } from "../thread/thread.ts";
import { flushJournal } from "./apply.ts";
import type { Pass } from "./pass.ts";

/** These describe the comment that holds them, and go with it. */
const OF_ONE_COMMENT = ["asked", "assessed", "escalated", "chosen"];

/** A comment posted twice may be the only record of a command or of a paid answer, so that is saved first. */
export async function removeDuplicates(pass: Pass, duplicates: readonly Post[]): Promise<void> {
  if (duplicates.length === 0) return;
  const eventsOf = (posts: readonly Post[]) => posts.flatMap(({ record }) => record.events);
  const saved = new Set(eventsOf(pass.thread.posts).map(hashOf));
  pass.journal.push(
    ...eventsOf(duplicates).filter((event) => !OF_ONE_COMMENT.includes(event.type) && !saved.has(hashOf(event))),
  );
  await flushJournal(pass);
  for (const { id } of duplicates) await deleteComment(pass.github, id);
}
