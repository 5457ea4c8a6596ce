import { existsSync } from "node:fs";
import { lstat, mkdir, mkdtemp, realpath, rename, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { commitOf, git, gitPaths } from "./git.ts";
import { leftoversIn, type Snapshot } from "./snapshot.ts";

export type Rewind = {
  /** Gives these files the content that they have at `commit`, or takes them away if they are not there. */
  restore(commit: string, paths: readonly string[]): Promise<void>;
  /** Moves the submodules for which `isWanted` holds to where `commit` has them. */
  restoreSubmodules(commit: string, isWanted: (path: string) => boolean): Promise<void>;
  /** Takes these away until the end. What is made in their place stays until then too. */
  setAside(paths: readonly string[]): Promise<void>;
  /** Back to the snapshot, without what any run has left. */
  reset(): Promise<void>;
};

/**
 * Lets `work` change a checkout, starting from its snapshot, and then leaves it as it found it. Files that git rewrites
 * get fresh timestamps, which is what makes build tools notice.
 */
export async function withRewind<T>(snapshot: Snapshot, work: (rewind: Rewind) => Promise<T>): Promise<T> {
  const { root } = snapshot;
  const remove = (path: string) => rm(join(root, path), { force: true, recursive: true });
  // In git's own folder, since a rename must stay on one file system and no runner looks there.
  const shelf = await mkdtemp(resolve(root, (await git(root, "rev-parse", "--git-path", "throughline-")).trim()));
  const shelved: { path: string; isReplaced: boolean }[] = [];
  const submodules = new Map<string, string>();

  const shelve = async (paths: readonly string[], isReplaced: boolean) => {
    for (const path of paths) {
      const place = join(shelf, `${shelved.length}`);
      if (await lstat(join(root, path)).catch(() => undefined)) await rename(join(root, path), place);
      shelved.push({ path, isReplaced });
    }
  };
  const reset = async () => {
    for (const [path, commit] of submodules) await git(join(root, path), "checkout", "--quiet", "--force", commit);
    submodules.clear();
    const staying = shelved.filter(({ isReplaced }) => isReplaced).map(({ path }) => path);
    for (const path of await leftoversIn(snapshot)) if (!staying.includes(path)) await remove(path);
    await snapshot.git(["checkout-index", "--all", "--force", "--index"]);
  };

  try {
    const edited = await snapshot.git(["diff-files", "-z", "--name-only", "--ignore-submodules"]);
    await shelve([...(await leftoversIn(snapshot)), ...edited.split("\0").filter(Boolean)], false);
    if (edited !== "") await reset();
    return await work({
      reset,
      setAside: (paths) => shelve(paths, true),
      async restore(commit, paths) {
        const there = new Set(await gitPaths(root, "ls-tree", "-r", "--name-only", commit));
        // What lies beyond a link is another path's file.
        for (const path of paths.toSorted()) if (await isRealFolder(dirname(join(root, path)))) await remove(path);
        const input = paths.filter((path) => there.has(path)).join("\0");
        const args = ["restore", "--worktree", `--source=${commit}`, "--pathspec-from-file=-", "--pathspec-file-nul"];
        if (input !== "") await snapshot.git(args, input);
      },
      async restoreSubmodules(commit, isWanted) {
        if (!existsSync(join(root, ".gitmodules"))) return;
        for (const entry of await gitPaths(root, "ls-tree", "-r", commit)) {
          const [, wanted, path = ""] = /^160000 commit (\w+)\t(.*)$/s.exec(entry) ?? [];
          const at = join(root, path);
          const current = wanted && isWanted(path) && existsSync(join(at, ".git")) && (await commitOf(at, "HEAD"));
          if (!current || current === wanted) continue;
          submodules.set(path, current);
          await commitOf(at, wanted).catch(() => git(at, "fetch", "--quiet", "--depth=1", "origin", wanted));
          await git(at, "checkout", "--quiet", "--force", wanted);
        }
      },
    });
  } finally {
    await reset();
    for (const [index, { path }] of [...shelved.entries()].reverse()) {
      await remove(path);
      if (!(await lstat(join(shelf, `${index}`)).catch(() => undefined))) continue;
      await mkdir(dirname(join(root, path)), { recursive: true });
      await rename(join(shelf, `${index}`), join(root, path));
    }
    await rm(shelf, { recursive: true });
  }
}

async function isRealFolder(path: string): Promise<boolean> {
  return (await realpath(path).catch(() => undefined)) === path;
}
