import type { Event } from "../../core/events.ts";
import { commentsThatRan } from "../../thread/commands.ts";
import { eventsIn, type Remark, type Thread, timedEventsIn } from "../../thread/thread.ts";
import type { Due } from "./types.ts";

/** The record of an `approve` on a pull request, or why it is refused. It binds what the report showed, whatever the issue says by now. */
export function adopt(remark: Remark, thread: Thread): Event[] | string {
  const offer = timedEventsIn(thread, "offered").at(-1);
  if (adoptedIn(thread).length > 0) return "The criteria are approved already.";
  if (!offer?.criteria.length)
    return "No criteria await approval here. They are shown once this closes an issue that lists some.";
  // GitHub gives times to the second.
  if (offer.at.slice(0, 19) > remark.createdAt.slice(0, 19))
    return "The criteria have changed since you saw them. Read the report, then approve again.";
  return [{ type: "adopted", criteria: offer.criteria, comment: remark.id }];
}

/** The criteria of an ordinary issue that a writer has made binding on a pull request, and not released it from. */
export function adoptedIn(thread: Thread): readonly Due[] {
  const approvals = [...commentsThatRan(thread, "approve"), ...commentsThatRan(thread, "accept")].map(({ id }) => id);
  return eventsIn(thread, "adopted").findLast(({ comment }) => approvals.includes(comment))?.criteria ?? [];
}
