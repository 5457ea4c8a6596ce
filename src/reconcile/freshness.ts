import type { Environment } from "../config/read.ts";
import type { Wanted } from "../core/wanted.ts";
import { Overtaken } from "../github/errors.ts";
import { type Snapshot, snapshotOf } from "../github/snapshot.ts";
import { hashOf } from "../thread/hash.ts";
import { passes } from "./pull/check.ts";
import { pullsSharing } from "./pull/observe.ts";
import { settingsOf } from "./settings.ts";

/**
 * Where much is at stake, a pass reads its item once more, and gives way if that has changed. It does so before its first
 * write to an item that has records, since an edit made from a read that lagged would erase the events since. And it does
 * so before a check passes, and after each wait for the model, since a verdict may be published only on what it was about.
 */
export function freshnessOf(snapshot: Snapshot, number: number, environment: Environment) {
  let [hasWritten, isConfirmed, hasAged] = [false, false, false];

  async function stateIn(seen: Snapshot): Promise<string> {
    const item = await seen.item(number);
    const { pull } = item ?? {};
    // A read may lag behind our own writes, so what they change is compared only before them.
    const own = item &&
      !hasWritten && [
        item.isOpen,
        [...item.labels].sort(),
        (await seen.thread(item)).posts.map(({ record }) => record),
        pull?.check,
      ];
    if (!pull) return hashOf([own]);
    const { base } = await settingsOf(seen, environment);
    return hashOf([own, pull.head.commit, pull.body, pull.base.branch, base.commit, await pullsSharing(seen, pull)]);
  }

  return {
    async confirm(wanted: Wanted): Promise<void> {
      const item = await snapshot.item(number);
      const hasRecords = !!item && (await snapshot.thread(item)).posts.length > 0;
      const isAtStake =
        (hasRecords && !hasWritten) || (item?.isPull && (hasAged || (wanted.kind === "check" && passes(wanted))));
      if (isAtStake && !isConfirmed) {
        if ((await stateIn(snapshotOf(snapshot.github, { withRelatives: false }))) !== (await stateIn(snapshot)))
          throw new Overtaken();
        isConfirmed = true;
      }
      hasWritten = true;
    },
    /** A reading confirms only the decision that it follows. */
    lapse(): void {
      isConfirmed = false;
    },
    expire(): void {
      [isConfirmed, hasAged] = [false, true];
    },
    hasAged: () => hasAged,
  };
}
