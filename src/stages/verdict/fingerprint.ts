import type { Change } from "../../core/change.ts";
import { hashOf } from "../../thread/hash.ts";

/** Names a set of changes by content, so that a re-run or an empty commit leaves it the same. */
export function fingerprintOf(changes: readonly Change[]): string {
  return hashOf(
    changes.map(({ path, previousPath, isRemoved, content }) => [path, previousPath, isRemoved, content]).sort(),
  );
}
