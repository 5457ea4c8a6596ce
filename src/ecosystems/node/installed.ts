import { existsSync } from "node:fs";
import { copyFile, cp, mkdir, readdir, realpath, rm, symlink } from "node:fs/promises";
import { basename, isAbsolute, join, posix, relative } from "node:path";
import type { Activation, Copy, Site } from "../ecosystem.ts";
import { upwardsFrom } from "../folders.ts";

/** Where package managers keep what the installed packages need. Other hidden folders are caches. */
const STORES = [".pnpm", ".store", ".bun"];
/** A build writes into these, so they are copied. */
const GENERATED = /node_modules\/(?:\.prisma|@prisma\/client)$/;

/**
 * Links each installed package, and not their folder, for two reasons: caches written there stay in the copy, and a
 * workspace link leads to the copy's code and not to the user's.
 */
export const installed = { isOne: (folder: string) => basename(folder) === "node_modules", lend: linkEach };

async function linkEach(folder: string, copy: Copy): Promise<void> {
  const { origin, root } = copy;
  await mkdir(join(root, folder), { recursive: true });
  const entries = await readdir(join(origin, folder), { withFileTypes: true }).catch(() => []);
  const links = entries.map(async (entry) => {
    const path = join(folder, entry.name);
    if (entry.name === ".bin" || (entry.name.startsWith("@") && basename(folder) === "node_modules"))
      return linkEach(path, copy);
    if (GENERATED.test(path)) return cp(join(origin, path), join(root, path), { recursive: true });
    if (entry.isFile()) return copyFile(join(origin, path), join(root, path));
    const real = await realpath(join(origin, path)).catch(() => undefined);
    if (real === undefined || (entry.name.startsWith(".") && !STORES.includes(entry.name))) return;
    const inOrigin = relative(origin, real);
    const isOwnCode = !inOrigin.startsWith("..") && !isAbsolute(inOrigin) && !inOrigin.includes("node_modules");
    await rm(join(root, path), { force: true, recursive: true });
    await symlink(isOwnCode ? join(root, inOrigin) : real, join(root, path), "junction");
  });
  await Promise.all(links);
}

/** What a package manager gives a script. */
export async function activate(folder: string, { root, origin, run }: Site): Promise<Activation> {
  const plugAndPlay = upwardsFrom(folder).find((at) => existsSync(join(root, at, ".pnp.cjs")));
  // Its map leads to Yarn's cache by relative paths, so a copy needs its own.
  if (plugAndPlay !== undefined && root !== origin) await run("yarn install", join(root, plugAndPlay), UNFROZEN);
  return {
    searchPaths: (cwd) => ({
      PATH: upwardsFrom(posix.relative(root, cwd) || ".").map((at) => join(root, at, "node_modules/.bin")),
    }),
    // pnpm would take the copy's links for a stale install, and replace what they lead to.
    variables: {
      npm_config_update_notifier: "false",
      npm_config_verify_deps_before_run: "false",
      pnpm_config_verify_deps_before_run: "false",
    },
    wrapper: plugAndPlay === undefined ? undefined : "yarn exec",
  };
}

/** In CI, Yarn refuses to change its lock file. */
export const UNFROZEN = { YARN_ENABLE_IMMUTABLE_INSTALLS: "false" };
