import { existsSync } from "node:fs";
import { mkdir, rename, rm, rmdir, writeFile } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import { z } from "zod";
import type { Repo } from "../core/repo.ts";
import { parseJson } from "../evidence/json.ts";
import { type Manifest, readManifest } from "./manifest.ts";
import { runCommand, type Shell } from "./shell.ts";

const RESOLVED_ON_BUILD = /(?:^|\/)(?:go\.(?:mod|sum)|Cargo\.(?:toml|lock)|pom\.xml)$/;
const lockSchema = z.object({ packages: z.record(z.string(), z.object({ version: z.string().optional() })) });

/** Go, cargo and Maven fetch what their manifest names. One that only gains lines keeps the base's versions. */
export async function onlyAddsDependencies(path: string, before: Repo, after: Repo): Promise<boolean> {
  if (!RESOLVED_ON_BUILD.test(path)) return false;
  const [was, is] = [await before.read(path), await after.read(path)];
  const lines = new Set(is?.split("\n").map((line) => line.trim()));
  return was?.split("\n").every((line) => lines.has(line.trim())) ?? false;
}

/**
 * When the change moves an npm dependency to another version, that may be the fix. So `work` gets the base's versions,
 * and the packages that the change adds. If they cannot be installed it is not run, since every test would fail.
 */
export async function withBaseModules<T>(
  folder: string,
  repos: { before: Repo; after: Repo },
  shell: Shell,
  work: () => Promise<T>,
): Promise<T | undefined> {
  const at = (name: string) => posix.join(folder, name);
  const [was, is] = [
    readManifest(await repos.before.read(at("package.json"))),
    readManifest(await repos.after.read(at("package.json"))),
  ];
  const [lockWas, lockIs] = [
    await lockedIn(repos.before, at("package-lock.json")),
    await lockedIn(repos.after, at("package-lock.json")),
  ];
  const modules = join(shell.cwd, "node_modules");
  const isNpm = !(await repos.after.paths()).some((path) => /(?:^|\/)(?:pnpm-lock\.yaml|yarn\.lock)$/.test(path));
  if (!isNpm || !existsSync(modules) || !(hasMoved(versionsIn(was), versionsIn(is)) || hasMoved(lockWas, lockIs)))
    return work();

  const added = Object.entries(versionsIn(is)).filter(([name]) => !(name in versionsIn(was)));
  const manifest = { ...was, devDependencies: { ...was.devDependencies, ...Object.fromEntries(added) } };
  await writeFile(join(shell.cwd, "package.json"), JSON.stringify(manifest));
  const aside = join(shell.cwd, ".throughline-aside", "node_modules");
  await mkdir(dirname(aside));
  await rename(modules, aside);
  try {
    const { failure } = await runCommand("npm install --include=dev --no-audit --no-fund", shell);
    return failure === undefined ? await work() : undefined;
  } finally {
    await rm(modules, { recursive: true, force: true });
    await rename(aside, modules);
    await rmdir(dirname(aside));
  }
}

type Versions = { readonly [name: string]: string | undefined };

function versionsIn({ dependencies, devDependencies }: Manifest): Versions {
  return { ...dependencies, ...devDependencies };
}

async function lockedIn(repo: Repo, path: string): Promise<Versions> {
  const packages = parseJson((await repo.read(path)) ?? "", lockSchema).value?.packages ?? {};
  return Object.fromEntries(
    Object.entries(packages)
      .filter(([name]) => name.includes("node_modules/"))
      .map(([name, { version }]) => [name, version]),
  );
}

/** A package that the change removes counts too: the base's code still needs it. */
function hasMoved(was: Versions, is: Versions): boolean {
  return Object.entries(was).some(([name, version]) => is[name] !== version);
}
