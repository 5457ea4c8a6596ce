import { posix } from "node:path";
import { type Repo, readFiles } from "../core/repo.ts";
import type { Transcript } from "./brief.ts";
import { markedKind, obstacleIn } from "./outline.ts";
import { listingIn } from "./reader/index.ts";
import { treeOf } from "./reader/tree.ts";

const SPEC_FILE = /(?:^|\/)(?<!checklists\/)(?:spec|requirements)\.md$/;
const TOOLS_FOLDER = /(?:^|\/)(?:specs|openspec\/changes)\/[^/]/;
const OPENSPEC_CHANGE = /^(.*openspec\/changes\/.+?)\/specs\//;

/** The spec-kit, Kiro and OpenSpec files that a text names by path, by folder or by link. */
export async function specsNamedIn(text: string, repo: Repo): Promise<Transcript["namedSpecs"]> {
  const names = namesIn(text);
  const candidates = (await repo.paths()).filter((path) => SPEC_FILE.test(path));
  const named = await readFiles(
    repo,
    candidates.filter((path) => namesOf(path).some((name) => names.has(name))),
  );
  const foreign = named.filter((file) => markedKind(file.text) === undefined);
  const files = foreign.filter(({ path, text }) => {
    const { listed, claim } = listingIn(obstacleIn(text) ? [] : treeOf(text));
    return listed.length > 0 && (claim === "own-id" || TOOLS_FOLDER.test(path));
  });
  const missing = [...names].filter(
    (name) => SPEC_FILE.test(name) && TOOLS_FOLDER.test(name) && !name.startsWith("/") && !candidates.includes(name),
  );
  const unread = [
    ...missing.map((path) => `\`${path}\` is not on the base branch, so no criteria are taken from it.`),
    ...foreign
      .filter((file) => !files.includes(file) && TOOLS_FOLDER.test(file.path))
      .map(({ path, text }) => `\`${path}\` gives no criteria: ${obstacleIn(text)?.message ?? "it lists none"}.`),
  ];
  return { files, unread };
}

/** OpenSpec keeps one list of tasks for all the specs of a change. */
export function tasksFileOf(specPath: string): string {
  return posix.join(folderOf(specPath), "tasks.md");
}

function folderOf(path: string): string {
  return OPENSPEC_CHANGE.exec(path)?.[1] ?? posix.dirname(path);
}

function namesOf(path: string): string[] {
  const folders = [posix.dirname(path), folderOf(path)].filter((folder) => TOOLS_FOLDER.test(folder));
  return [path, ...folders, `${folderOf(path)}/proposal.md`].flatMap((name) => [name, encodeURI(name)]);
}

/** Chinese and Japanese put no space around a path, and yet a path may be in those scripts. */
function namesIn(text: string): Set<string> {
  const words = text.split(/\s+/).filter((word) => word.length < 1_000);
  const found = words.flatMap((word) => [
    ...(word.match(/[\w.%/-]+/g) ?? []),
    ...(word.match(/[\p{L}\p{N}_./-]+/gu) ?? []),
  ]);
  return new Set(found.map((name) => name.replace(/^.*\/(?:blob|tree)\/[^/]+\/|^(?:\.\.?\/)+|^\/(?!\/)|[./]+$/g, "")));
}
