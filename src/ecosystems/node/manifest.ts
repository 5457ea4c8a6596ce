import { posix } from "node:path";
import picomatch from "picomatch";
import { z } from "zod";
import { readMapping } from "../../config/yaml.ts";
import type { Repo } from "../../core/repo.ts";
import { parseJson } from "../../evidence/json.ts";
import type { Project } from "../ecosystem.ts";
import { isWithin } from "../folders.ts";

const names = z.record(z.string(), z.string()).catch({});
const globs = z.array(z.string());

const manifestSchema = z.looseObject({
  name: z.string().optional().catch(undefined),
  version: z.string().optional().catch(undefined),
  scripts: names,
  dependencies: names,
  devDependencies: names,
  workspaces: z
    .union([globs, z.looseObject({ packages: globs })])
    .optional()
    .catch(undefined),
});

export type Manifest = z.infer<typeof manifestSchema>;
export type Member = { readonly folder: string; readonly manifest: Manifest };

/** A `package.json`. One that is missing or broken has no scripts. */
export function readManifest(text: string | undefined): Manifest {
  return parseJson(text ?? "{}", manifestSchema).value ?? manifestSchema.parse({});
}

export async function manifestIn(repo: Repo, folder: string): Promise<Manifest> {
  return readManifest(await repo.read(posix.join(folder, "package.json")));
}

/** The `test` script that `npm init` writes is none. */
export function hasScript({ scripts }: Manifest, name: string): boolean {
  return Object.hasOwn(scripts, name) && !scripts[name]?.includes("no test specified");
}

export function dependenciesOf({ dependencies, devDependencies }: Manifest): { readonly [name: string]: string } {
  return { ...dependencies, ...devDependencies };
}

/** The packages of the workspace at `folder`, each after those that it depends on. */
export async function membersOf(folder: string, { repo, paths }: Pick<Project, "repo" | "paths">): Promise<Member[]> {
  const { workspaces } = await manifestIn(repo, folder);
  const listedIn = async (name: string) =>
    globs.safeParse(readMapping((await repo.read(posix.join(folder, name))) ?? "").value?.data.packages).data;
  const own = Array.isArray(workspaces) ? workspaces : workspaces?.packages;
  const isMember = matcherOf((await listedIn("pnpm-workspace.yaml")) ?? own ?? (await listedIn("lerna.json")) ?? []);
  const folders = paths
    .filter((path) => posix.basename(path) === "package.json" && isWithin(folder, path))
    .map(posix.dirname)
    .filter((member) => member !== folder && isMember(posix.relative(folder, member)));
  const members = await Promise.all(folders.map(async (at) => ({ folder: at, manifest: await manifestIn(repo, at) })));

  const [seen, ordered] = [new Set<Member>(), [] as Member[]];
  const visit = (member: Member) => {
    if (seen.has(member)) return;
    seen.add(member);
    members.filter(({ manifest: { name = "" } }) => name in dependenciesOf(member.manifest)).forEach(visit);
    ordered.push(member);
  };
  members.forEach(visit);
  return ordered;
}

function matcherOf(patterns: readonly string[]): (path: string) => boolean {
  const tidy = (pattern: string) => pattern.replace(/^!?(?:\.\/)?|\/$/g, "") || ".";
  const ignore = patterns.filter((pattern) => pattern.startsWith("!")).map(tidy);
  return picomatch(patterns.filter((pattern) => !pattern.startsWith("!")).map(tidy), { ignore });
}
