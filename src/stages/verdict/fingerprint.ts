import type { Change } from "../../core/change.ts";
import { hashOf } from "../../thread/hash.ts";
import { inBackticks } from "../../thread/markdown.ts";

/** Names a set of changes by content, so that a re-run or an empty commit leaves it the same. */
export function fingerprintOf(changes: readonly Change[]): string {
  return hashOf(
    changes.map(({ path, previousPath, isRemoved, content }) => [path, previousPath, isRemoved, content]).sort(),
  );
}

export function namesOf(files: readonly { readonly path: string }[]): string {
  const names = files.slice(0, 5).map(({ path }) => inBackticks(path));
  return `${names.join(", ")}${files.length > names.length ? ` and ${files.length - names.length} more` : ""}`;
}
