import { mkdtemp, writeFile } from "node:fs/promises";
import { join, posix } from "node:path";
import type { Node } from "@vscode/tree-sitter-wasm";
import { glob } from "tinyglobby";
import { z } from "zod";
import type { Repo } from "../../core/repo.ts";
import type { Activation, RewoundSite } from "../ecosystem.ts";
import { isWithin, nearest } from "../folders.ts";
import { quoted } from "../script.ts";
import { readToml } from "../settings.ts";
import { descendantsOf, nameIn, withTree } from "../syntax.ts";
import { iniSection, pyprojectIn, REQUIREMENTS } from "./manifest.ts";

const lockSchema = z.object({
  package: z.array(
    z.object({
      name: z.string(),
      version: z.string().optional(),
      source: z.record(z.string(), z.unknown()).optional(),
    }),
  ),
});
/** Requirements that the tests do not run with. */
const UNRELATED = /doc|lint|typ|style|release|build/i;

/** The base's versions go into a folder of their own, ahead of the environment, which has what the change adds. */
export async function installBaseVersions(folder: string, site: RewoundSite): Promise<Activation | undefined> {
  const lock = nearest(await site.before.paths(), folder, "uv.lock", "poetry.lock");
  const packages = await (lock === undefined ? fromRequirements(folder, site) : fromLock(lock, site));
  return packages === undefined ? undefined : { searchPaths: () => ({ PYTHONPATH: [packages] }) };
}

async function fromLock(lock: string, { root, scratch, before, after, changed, install }: RewoundSite) {
  if (!changed.includes(lock)) return undefined;
  const [was, is] = [await lockedIn(before, lock), await lockedIn(after, lock)];
  if (was.every((entry) => is.includes(entry))) return undefined;
  const environment = await mkdtemp(join(scratch, "python-"));
  const cwd = join(root, posix.dirname(lock));
  await install(`python3 -m venv --without-pip ${quoted(environment)}`, cwd);
  const sync = lock.endsWith("uv.lock")
    ? "uv sync --frozen --all-packages --no-install-workspace"
    : "poetry install --no-root";
  // Extras may exclude each other.
  await install(`${sync} --all-extras || ${sync}`, cwd, {
    VIRTUAL_ENV: environment,
    UV_PROJECT_ENVIRONMENT: environment,
  });
  const [packages] = await glob("lib/*/site-packages", { cwd: environment, onlyDirectories: true, absolute: true });
  return packages;
}

async function lockedIn(repo: Repo, lock: string): Promise<string[]> {
  return (readToml(await repo.read(lock), lockSchema)?.package ?? [])
    .filter(({ source }) => !source?.editable && !source?.virtual)
    .map(({ name, version }) => `${name} ${version}`);
}

async function fromRequirements(folder: string, { root, scratch, before, after, changed, install }: RewoundSite) {
  const touched = changed.filter((path) => isWithin(folder, path));
  const [was, is] = [await requiredIn(before, folder, touched), await requiredIn(after, folder, touched)];
  const moved = was.filter((line) => !is.includes(line) && !line.startsWith("-"));
  if (moved.length === 0) return undefined;
  const target = await mkdtemp(join(scratch, "python-"));
  const sources = was.filter((line) => /^(?:-[if]|--(?:no-index|(?:extra-)?index-url|find-links))\b/.test(line));
  // What the moved packages depend on goes into the same folder, and must keep the versions that are pinned.
  const pins = [...was, ...(await requiredIn(before, folder, [posix.join(folder, "requirements.txt")]))].filter(
    (line) => /^[\w.-]+ *==/.test(line),
  );
  await writeFile(`${target}.pins`, pins.join("\n"));
  await writeFile(`${target}.txt`, [...sources, `-c ${target}.pins`, ...moved].join("\n"));
  const options = `install --target ${quoted(target)} -r ${quoted(`${target}.txt`)}`;
  // An environment that uv made has no pip.
  await install(
    `if python3 -m pip --version; then python3 -m pip ${options}; else uv pip ${options}; fi`,
    join(root, folder),
  );
  return target;
}

/** The requirements in those of the files that can hold any. */
async function requiredIn(repo: Repo, folder: string, files: readonly string[]): Promise<string[]> {
  const lines: string[] = [];
  for (const path of files) {
    const name = posix.relative(folder, path);
    if (REQUIREMENTS.test(name) && !UNRELATED.test(name))
      lines.push(...((await repo.read(path)) ?? "").replace(/\\\r?\n/g, " ").split("\n"));
    if (name === "setup.cfg") lines.push(...(iniSection(await repo.read(path), "options").install_requires ?? []));
    if (name === "setup.py")
      lines.push(...(await withTree("python", (await repo.read(path)) ?? "", installRequiresIn)));
    if (name !== "pyproject.toml") continue;
    const { project, "dependency-groups": groups } = await pyprojectIn(repo, folder);
    const extras = Object.entries({ ...groups, ...project?.["optional-dependencies"] }).filter(
      ([extra]) => !UNRELATED.test(extra),
    );
    lines.push(...(project?.dependencies ?? []), ...extras.flatMap(([, list]) => list));
  }
  return lines.map((line) => line.replace(/(?:^|\s)(?:#.*|--hash=\S+)/g, "").trim()).filter(Boolean);
}

function installRequiresIn(script: Node): string[] {
  return descendantsOf(script, "keyword_argument")
    .filter((argument) => nameIn(argument) === "install_requires")
    .flatMap((argument) => descendantsOf(argument, "string_content").map(({ text }) => text));
}
