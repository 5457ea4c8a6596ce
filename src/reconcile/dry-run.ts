import { messageOf } from "../core/errors.ts";
import { shareLeft } from "../github/client.ts";
import { ITEMS_PER_QUERY, snapshotOf } from "../github/snapshot.ts";
import { type Host, reconcile } from "./index.ts";

/**
 * Decides without applying, for these items and those that they wake, on one shared reading. That needs no lock.
 * Resolves to how the pass of each that has something to do would begin.
 */
export async function unsettled(
  host: Host,
  items: readonly number[],
  { snapshot = snapshotOf(host.github), quotaKept = 0 } = {},
) {
  const acts = new Map<number, string>();
  const waiting = new Set(items);
  for (const item of waiting) {
    if (shareLeft(host.github) < quotaKept) break;
    try {
      const queue = [...waiting];
      if (!snapshot.has(item)) await snapshot.items(queue.slice(queue.indexOf(item)).slice(0, ITEMS_PER_QUERY));
      const { wakes } = await reconcile(item, host, { snapshot, isDry: true });
      if (wakes.includes(item)) acts.set(item, "another look");
      for (const woken of wakes) waiting.add(woken);
    } catch (error) {
      // Any other error is met again by the real pass, which is where it is reported and retried.
      acts.set(item, messageOf(error));
    }
  }
  return acts;
}
