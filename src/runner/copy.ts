import { cp, mkdir, readdir, realpath, rm, symlink } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative } from "node:path";
import type { Change } from "../core/change.ts";
import { git, gitPaths } from "./git.ts";

/** Makes `target` a checkout of `commit` with the working tree's changes laid over it. */
export async function makeCopy(
  root: string,
  target: string,
  commit: string,
  changes: readonly Change[],
): Promise<void> {
  await git(root, "clone", "--quiet", "--shared", "--template=", "--no-checkout", root, target);
  await git(target, "-c", "core.hooksPath=/dev/null", "checkout", "--quiet", "--detach", commit);
  for (const { path } of changes) await rm(join(target, path), { force: true, recursive: true });
  for (const { path } of changes.filter(({ isRemoved }) => !isRemoved)) {
    await cp(join(root, path), join(target, path), { recursive: true, verbatimSymlinks: true });
  }
  await git(target, "add", "--all", "--force");
  await linkInstalled(root, target);
}

/** Lets a checkout of the same project use the packages that are installed at `root`. */
export async function linkInstalled(root: string, target: string): Promise<void> {
  for (const folder of await installedFolders(root)) await linkPackages(root, target, folder);
}

async function installedFolders(root: string): Promise<string[]> {
  const manifests = await gitPaths(
    root,
    "ls-files",
    "--cached",
    "--others",
    "--exclude-standard",
    "--",
    "package.json",
    "*/package.json",
  );
  return manifests.filter((path) => !path.includes("node_modules/")).map((path) => join(dirname(path), "node_modules"));
}

/**
 * Links each installed package, and not their folder, for two reasons: caches written there stay in the copy, and a
 * workspace link leads to the copy's code and not to the user's.
 */
async function linkPackages(root: string, target: string, folder: string): Promise<void> {
  const names = await readdir(join(root, folder)).catch(() => []);
  if (names.length > 0) await mkdir(join(target, folder), { recursive: true });
  const link = async (name: string) => {
    const path = join(folder, name);
    if (name === ".bin" || (name.startsWith("@") && basename(folder) === "node_modules")) {
      await linkPackages(root, target, path);
    } else if (!name.startsWith(".")) {
      const real = await realpath(join(root, path)).catch(() => undefined);
      if (real === undefined) return;
      const inRoot = relative(root, real);
      const isOwnCode = !inRoot.startsWith("..") && !isAbsolute(inRoot) && !inRoot.includes("node_modules");
      await rm(join(target, path), { force: true, recursive: true });
      await symlink(isOwnCode ? join(target, inRoot) : real, join(target, path), "junction");
    }
  };
  await Promise.all(names.map(link));
}
