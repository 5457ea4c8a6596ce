import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join, posix } from "node:path";
import { z } from "zod";
import { parseJson } from "../../evidence/json.ts";
import type { RewoundSite } from "../ecosystem.ts";
import { isWithin, nearest } from "../folders.ts";
import { onlyGainsLines } from "../settings.ts";
import { UNFROZEN } from "./installed.ts";
import { LOCK_FILES, managerOf } from "./manager.ts";
import { dependenciesOf, manifestIn, membersOf } from "./manifest.ts";

type Versions = { readonly [name: string]: string | undefined };

const INSTALL: { readonly [manager: string]: string } = {
  npm: "npm install --include=dev --no-audit --no-fund --prefer-offline",
  pnpm: "pnpm install --no-frozen-lockfile --prefer-offline",
};
const INSTALLED = ["node_modules", ".pnp.cjs", ".pnp.loader.mjs", ".yarn/install-state.gz", ".yarn/unplugged"];
const lockSchema = z.object({ packages: z.record(z.string(), z.object({ version: z.string().optional() })) });

export async function installBaseVersions(own: string, site: RewoundSite): Promise<undefined> {
  const { root, before, after, changed } = site;
  const paths = await before.paths();
  const lock = nearest(paths, own, ...LOCK_FILES);
  const top = lock === undefined ? own : posix.dirname(lock);
  const isTouched = (path: string) => path === lock || (isWithin(top, path) && posix.basename(path) === "package.json");
  const isPlugAndPlay = existsSync(join(root, top, ".pnp.cjs"));
  if (!changed.some(isTouched) || !(isPlugAndPlay || existsSync(join(root, top, "node_modules")))) return;

  const folders = [top, ...(await membersOf(top, { repo: before, paths })).map(({ folder }) => folder)];
  const manifests = await Promise.all(
    folders.map(async (folder) => {
      const [was, is] = [await manifestIn(before, folder), await manifestIn(after, folder)];
      const isOutside = ([name, range]: [string, string]) =>
        !(name in dependenciesOf(was)) && !range.startsWith("workspace:");
      const added = Object.entries(dependenciesOf(is)).filter(isOutside);
      return { folder, was, added, isMoved: hasMoved(dependenciesOf(was), dependenciesOf(is)) };
    }),
  );
  const isLockMoved =
    lock !== undefined && changed.includes(lock) && hasLockMoved(await before.read(lock), await after.read(lock));
  // Plug'n'Play refuses a package that the manifest does not name, so there an added one takes an install too.
  if (!isLockMoved && !manifests.some(({ isMoved, added }) => isMoved || (isPlugAndPlay && added.length > 0))) return;

  for (const { folder, was, added } of manifests.filter(({ added }) => added.length > 0)) {
    const devDependencies = { ...was.devDependencies, ...Object.fromEntries(added) };
    await writeFile(join(root, folder, "package.json"), JSON.stringify({ ...was, devDependencies }, undefined, 2));
  }
  const { name } = await managerOf(root, top);
  await site.setAside(folders.flatMap((folder) => INSTALLED.map((entry) => posix.join(folder, entry))));
  await site.install(INSTALL[name] ?? `${name} install`, join(root, top), UNFROZEN);
}

/** npm's lock file also holds the project's own version, which a release changes. */
function hasLockMoved(was: string | undefined, is: string | undefined): boolean {
  const [old, fresh] = [was, is].map((text) => parseJson(text ?? "", lockSchema).value?.packages);
  if (!old || !fresh) return !onlyGainsLines(was, is);
  return Object.entries(old).some(
    ([path, { version }]) => path.includes("node_modules/") && fresh[path]?.version !== version,
  );
}

/** A package that the change removes counts too: the base's code still needs it. */
function hasMoved(was: Versions, is: Versions): boolean {
  return Object.entries(was).some(([name, version]) => is[name] !== version);
}
