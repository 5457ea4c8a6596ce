import type { Wanted } from "../core/wanted.ts";
import { blocks, code, list, md } from "../thread/safe-text.ts";
import { latestEvent, postWithKey, type Thread } from "../thread/thread.ts";

export const NOTICE = "notice";

/** What keeps an item's work from going on. It `isPassing` when only the model is out of reach. */
export type Obstacle = { readonly message: string; readonly isPassing?: boolean };

/** A notice of release 0.1.0 has no event, and stands until a pass has looked at its cause. */
export function isObstructed(thread: Thread): boolean {
  return postWithKey(thread, NOTICE) !== undefined && (latestEvent(thread, "notice")?.isObstructed ?? true);
}

/** The one comment that shows an obstacle, and the parts of the config that are ignored. */
export function notice(thread: Thread, warnings: readonly string[], obstacle?: Obstacle): Wanted[] {
  const isClear = !obstacle && warnings.length === 0;
  if (isClear && !postWithKey(thread, NOTICE)) return [];
  const next = obstacle?.isPassing
    ? md`wait. It is tried again over the next minutes, then at each sweep, and whenever someone comments.`
    : md`mend that, and work goes on by itself, or on ${code("/tl status")}.`;
  const text = blocks(
    isClear && md`Throughline was held up here for a while, and is working again.`,
    obstacle && blocks(md`### Throughline cannot go on`, obstacle.message, md`**Next:** ${next} Nothing is lost.`),
    warnings.length > 0 && blocks(md`### Part of the config is ignored`, list(warnings)),
  );
  const isNews = latestEvent(thread, "notice")?.isObstructed !== !!obstacle;
  return [{ kind: "comment", key: NOTICE, text, events: isNews ? [{ type: "notice", isObstructed: !!obstacle }] : [] }];
}

/** For an item that has no more work to do, and so nothing to stand in its way. */
export function endOfNotice(thread: Thread): Wanted[] {
  return isObstructed(thread) ? notice(thread, []) : [];
}
