import { posix } from "node:path";

/** A path with an extension, and what may follow it as a position. */
const PATH = /[\w@./-]+\.\w+/g;
const POSITION_FIRST = /^\s*(?:\S\s+)?\d+:\d+\b/;

type Where = { readonly root: string; readonly folder: string; readonly paths: ReadonlySet<string> };

/**
 * Whether a linter or a compiler that fails on both sides has more to say about the change: a finding in a changed file
 * that the base lacks, or more findings in all.
 */
export function hasNewFindings(
  outputs: { base: string; change: string },
  changed: ReadonlySet<string>,
  where: Where,
): boolean {
  const [base, change] = [findingsIn(outputs.base, where), findingsIn(outputs.change, where)];
  const unmatched = new Map<string, number>();
  for (const { key } of base) unmatched.set(key, (unmatched.get(key) ?? 0) + 1);
  const fresh = change.filter(({ key }) => {
    const left = unmatched.get(key) ?? 0;
    unmatched.set(key, left - 1);
    return left <= 0;
  });
  return change.length > base.length || fresh.some(({ path }) => changed.has(path));
}

/** A finding is a line that names a file, or begins with a position under one that does. Its numbers move with any edit. */
function findingsIn(output: string, { root, folder, paths }: Where): { path: string; key: string }[] {
  let current: string | undefined;
  return output.split("\n").flatMap((line) => {
    const named = (line.replaceAll(`${root}/`, " /").match(PATH) ?? [])
      .map((path) => (path.startsWith("/") ? path.replace(/^\/+/, "") : posix.join(folder, path)))
      .find((path) => paths.has(path));
    current = named ?? current;
    if (current === undefined || (named === undefined && !POSITION_FIRST.test(line))) return [];
    return [{ path: current, key: `${current} ${line.replace(/[\d\s━─-]+/g, " ")}` }];
  });
}
