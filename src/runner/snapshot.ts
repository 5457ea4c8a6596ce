import { copyFile, lstat, readdir } from "node:fs/promises";
import { join, posix, resolve } from "node:path";
import { isCache } from "./copy.ts";
import { git, gitWith } from "./git.ts";
import { isInstalled } from "./local-repo.ts";

/** A checkout as it was before anything ran in it. */
export type Snapshot = {
  readonly root: string;
  readonly present: ReadonlySet<string>;
  /** Runs git on an index of the tracked files as they were. */
  git(args: readonly string[], input?: string): Promise<string>;
};

export async function snapshotOf(root: string, scratch: string): Promise<Snapshot> {
  const environment = { GIT_INDEX_FILE: join(scratch, "index"), GIT_LITERAL_PATHSPECS: "1" };
  const inSnapshot: Snapshot["git"] = (args, input) => gitWith({ environment, input }, root, ...args);
  await copyFile(
    resolve(root, (await git(root, "rev-parse", "--git-path", "index")).trim()),
    environment.GIT_INDEX_FILE,
  );
  const [present] = await Promise.all([entriesIn(root), inSnapshot(["add", "--update"])]);
  return { root, present: new Set(present), git: inSnapshot };
}

/** The outermost files and folders that were not there. */
export async function leftoversIn({ root, present }: Snapshot): Promise<string[]> {
  return (await entriesIn(root, (folder) => present.has(folder))).filter((path) => !present.has(path));
}

/** Resolves to a function that lists the files that have been written since. */
export async function watchForWrites(root: string): Promise<() => Promise<string[]>> {
  const stamps = async () => {
    const all = (await entriesIn(root)).map(async (path) => {
      const found = await lstat(join(root, path)).catch(() => undefined);
      return found?.isFile() ? [[path, `${found.ctimeMs} ${found.size}`] as const] : [];
    });
    return (await Promise.all(all)).flat();
  };
  const before = new Map(await stamps());
  return async () => (await stamps()).flatMap(([path, stamp]) => (before.get(path) === stamp ? [] : [path]));
}

/** Caches and installed packages are not looked into. Both runs share them, since each tool knows when its own is stale. */
async function entriesIn(root: string, mayEnter = (_: string) => true, folder = "."): Promise<string[]> {
  const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(() => []);
  const lists = entries.map(async (entry) => {
    const path = posix.join(folder, entry.name);
    if (!entry.isDirectory()) return [path];
    if (entry.name === ".git" || isInstalled(root, path) || isCache(join(root, path))) return [];
    return [path, ...(mayEnter(path) ? await entriesIn(root, mayEnter, path) : [])];
  });
  return (await Promise.all(lists)).flat();
}
