import { constants, existsSync } from "node:fs";
import { appendFile, copyFile, mkdir, readdir, readlink, stat, symlink, utimes } from "node:fs/promises";
import { dirname, isAbsolute, join, posix, relative, resolve } from "node:path";
import type { Copy } from "../ecosystems/ecosystem.ts";
import { upwardsFrom } from "../ecosystems/folders.ts";
import { ECOSYSTEMS } from "../ecosystems/index.ts";
import { borrowRepository } from "./borrow-repository.ts";
import { git, gitPaths } from "./git.ts";

/** A larger untracked file is an archive or a disk image, and is left out. A link would let a test write to it. */
const MAX_COPIED_BYTES = 500_000_000;

/**
 * Copies a checkout as it stands, with its ignored files, submodules and links. Installed packages are lent and not
 * copied, and caches are left out. With a `commit`, the files that git tracks are then that commit's.
 */
export async function makeCopy(origin: string, root: string, commit?: string): Promise<void> {
  await copyRepository(".", { origin, root });
  if (commit === undefined) return;
  await git(root, "checkout", "--quiet", "--force", "--detach", commit);
  if (existsSync(join(root, ".gitmodules")))
    await git(root, "submodule", "update", "--force", "--no-fetch").catch(() => {});
}

/** Lets another checkout of the same project use the packages that are installed at `origin`. */
export async function lendInstalled(origin: string, root: string): Promise<void> {
  for (const path of await gitPaths(origin, "ls-files", "--others", "--directory")) {
    const folder = path.replace(/\/$/, "");
    if (existsSync(dirname(join(root, folder)))) await lend(folder, { origin, root });
  }
}

/** Tools mark a folder that they can make again, by the Cache Directory Tagging Specification. */
export function isCache(folder: string): boolean {
  return existsSync(join(folder, "CACHEDIR.TAG"));
}

async function lend(folder: string, copy: Copy): Promise<boolean> {
  const owner = ECOSYSTEMS.find(({ installed }) => installed?.isOne(join(copy.origin, folder)));
  await owner?.installed?.lend(folder, copy);
  return owner !== undefined;
}

async function copyRepository(top: string, copy: Copy): Promise<void> {
  const { origin, root } = copy;
  const tracked = new Set(
    (await gitPaths(join(origin, top), "ls-files")).flatMap((path) => upwardsFrom(posix.join(top, path))),
  );
  const lent: string[] = [];

  const copyFolder = async (folder: string): Promise<void> => {
    await mkdir(join(root, folder), { recursive: true });
    const entries = await readdir(join(origin, folder), { withFileTypes: true }).catch(() => []);
    const copies = entries.map(async (entry) => {
      const path = posix.join(folder, entry.name);
      const [from, isTracked] = [join(origin, path), tracked.has(path)];
      if (entry.name === ".git") return;
      if (entry.isFile()) return copyOne(from, join(root, path), isTracked);
      if (!isTracked && (await lend(path, copy))) return void lent.push(`/${posix.relative(top, path)}`);
      if (entry.isSymbolicLink()) return copyLink(path, copy);
      if (
        !entry.isDirectory() ||
        (!isTracked && (isCache(from) || ECOSYSTEMS.some(({ outputs }) => outputs?.test(path))))
      )
        return;
      // A repository with no commit, or a stale worktree, is only files.
      return existsSync(join(from, ".git"))
        ? copyRepository(path, copy).catch(() => copyFolder(path))
        : copyFolder(path);
    });
    await Promise.all(copies);
  };

  await mkdir(join(root, top), { recursive: true });
  await borrowRepository(join(origin, top), join(root, top));
  await copyFolder(top);
  await appendFile(join(root, top, ".git/info/exclude"), `\n${lent.join("\n")}\n`);
  await git(join(root, top), "add", "--all", "--ignore-errors").catch(() => {});
}

/** Build tools compare timestamps, so a file keeps its own. One that only a container may read is left out. */
async function copyOne(from: string, to: string, isTracked: boolean): Promise<void> {
  try {
    const { size, atime, mtime } = await stat(from);
    if (!isTracked && size > MAX_COPIED_BYTES) return;
    await copyFile(from, to, constants.COPYFILE_FICLONE);
    await utimes(to, atime, mtime);
  } catch (error) {
    if (isTracked) throw error;
  }
}

/** A link into the checkout leads into the copy, and one out of it leads where it did. */
async function copyLink(path: string, { origin, root }: Copy): Promise<void> {
  const written = await readlink(join(origin, path));
  const target = resolve(origin, dirname(path), written);
  const inside = relative(origin, target);
  await symlink(
    inside.startsWith("..") ? target : isAbsolute(written) ? join(root, inside) : written,
    join(root, path),
  );
}
