import type { Event } from "../core/events.ts";
import type { Wanted } from "../core/wanted.ts";
import { VERDICT } from "../spec/outcome.ts";
import { isFrozen } from "../spec/quick.ts";
import { hashOf } from "../thread/hash.ts";
import type { Post, Thread } from "../thread/thread.ts";

/** These describe the comment that holds them, and go with it. So does a count of attempts made without the earlier ones. */
const OF_ONE_COMMENT = ["asked", "assessed", "escalated", "chosen", "attempts", "notice"];

/** A comment posted twice may be the only record of a command or of a paid answer, so that is saved first. */
export function withoutDuplicates({ posts }: Thread, duplicates: readonly Post[]): Wanted[] {
  const saved = new Set(posts.flatMap(({ record }) => record.events).map(hashOf));
  const holder = posts.findLast((post) => !isFrozen(post))?.record.key;
  return duplicates.flatMap(({ id, text, record }): Wanted[] => {
    const events = record.events.filter(
      (event) => !OF_ONE_COMMENT.includes(event.type) && !saved.has(hashOf(event)),
    ) as Event[];
    for (const event of events) saved.add(hashOf(event));
    const deletion = { kind: "deletion", comment: id } as const;
    // A merged pull request's verdict is never written again, so its text goes with its event.
    if (record.key === VERDICT && events.some(({ type }) => type === "verdict"))
      return [{ kind: "comment", key: VERDICT, text: { markdown: text }, events }, deletion];
    return holder === undefined ? [deletion] : [{ kind: "comment", key: holder, events }, deletion];
  });
}
