import { copyFile, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { git, gitPaths, gitWith } from "./git.ts";

export type Rewind = {
  /** Gives these files the content that they have at `commit`, or takes them away if they are not there. */
  restore(commit: string, paths: readonly string[]): Promise<void>;
};

/**
 * Lets `work` change a checkout, and then puts back its tracked files and removes all that is new. Files that git
 * rewrites get fresh timestamps, which is what makes build tools notice. `mayStay` spares a cache that is safe to share.
 */
export async function withRewind<T>(
  root: string,
  scratch: string,
  mayStay: (path: string) => boolean,
  work: (rewind: Rewind) => Promise<T>,
): Promise<T> {
  const environment = { GIT_INDEX_FILE: join(scratch, "index"), GIT_LITERAL_PATHSPECS: "1" };
  const inSnapshot = (...args: string[]) => gitWith({ environment }, root, ...args);
  const untracked = async () =>
    (await inSnapshot("ls-files", "-z", "--others", "--directory")).split("\0").filter(Boolean);

  await copyFile(
    resolve(root, (await git(root, "rev-parse", "--git-path", "index")).trim()),
    environment.GIT_INDEX_FILE,
  );
  await inSnapshot("add", "--update");
  const present = new Set(await untracked());
  try {
    return await work({
      async restore(commit, paths) {
        const there = new Set(await gitPaths(root, "ls-tree", "-r", "--name-only", commit));
        for (const path of paths) await rm(join(root, path), { force: true, recursive: true });
        const input = paths.filter((path) => there.has(path)).join("\0");
        if (input === "") return;
        await gitWith(
          { environment, input },
          root,
          "restore",
          "--worktree",
          `--source=${commit}`,
          "--pathspec-from-file=-",
          "--pathspec-file-nul",
        );
      },
    });
  } finally {
    for (const path of await untracked()) {
      if (!present.has(path) && !mayStay(path)) await rm(join(root, path), { force: true, recursive: true });
    }
    await inSnapshot("checkout-index", "--all", "--force");
  }
}
