import { deleteComment } from "../github/comments.ts";
import { VERDICT } from "../spec/outcome.ts";
import { hashOf } from "../thread/hash.ts";
import type { Post } from "../thread/thread.ts";
import { apply, flushJournal } from "./apply.ts";
import type { Pass } from "./pass.ts";

/** These describe the comment that holds them, and go with it. So does a count of attempts made without the earlier ones. */
const OF_ONE_COMMENT = ["asked", "assessed", "escalated", "chosen", "attempts"];

/** A comment posted twice may be the only record of a command or of a paid answer, so that is saved first. */
export async function removeDuplicates(pass: Pass, duplicates: readonly Post[]): Promise<void> {
  for (const { id, text, record } of duplicates) {
    const saved = new Set(pass.thread.posts.flatMap((post) => post.record.events).map(hashOf));
    const events = record.events.filter((event) => !OF_ONE_COMMENT.includes(event.type) && !saved.has(hashOf(event)));
    pass.journal.push(...events);
    // A merged pull request's verdict is never written again, so its text goes with its event.
    if (record.key === VERDICT && events.some(({ type }) => type === "verdict"))
      await apply(pass, [{ kind: "comment", key: VERDICT, text: { markdown: text } }]);
    await flushJournal(pass);
    await deleteComment(pass.github, id);
  }
}
