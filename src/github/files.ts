import { createHash } from "node:crypto";
import { unzipSync } from "fflate";
import type { Change } from "../core/change.ts";
import { UserError } from "../core/errors.ts";
import { type File, MAX_FILE_BYTES, type Repo, readFiles, readMany, tooLarge } from "../core/repo.ts";
import { kept } from "./cache.ts";
import type { GitHub } from "./client.ts";
import { statusOf, unlessMissing } from "./errors.ts";

const MAX_FILES_COMPARED = 300;

/** An archive is held in memory, and has all of a commit's files. */
const MAX_ARCHIVE_BYTES = 60_000_000;
const MAX_READ_SINGLY = 30;
/** More would push other repositories out of the cache. */
const MAX_KEPT_BYTES = 2_000_000;

type Blob = { readonly sha: string; readonly size: number };
type Fetched = { readonly sha?: string; readonly text?: string; readonly isTooLarge?: true };

export type Push = { readonly before: string; readonly after: string };

export async function defaultBranch({ octokit, at }: GitHub): Promise<string> {
  return (await octokit.rest.repos.get(at)).data.default_branch;
}

export async function tipOf({ octokit, at }: GitHub, branch: string): Promise<string | undefined> {
  try {
    return (await unlessMissing(octokit.rest.git.getRef({ ...at, ref: `heads/${branch}` })))?.data.object.sha;
  } catch (error) {
    const isEmptyRepository = statusOf(error) === 409;
    if (isEmptyRepository) return undefined;
    throw error;
  }
}

/** Of two commits. */
export async function mergeBaseOf(github: GitHub, base: string, head: string): Promise<string | undefined> {
  if (base === head) return base;
  return kept(
    github.cache,
    `merge base ${base} ${head}`,
    async () => (await compare(github, base, head))?.merge_base_commit.sha,
  );
}

/** Nothing when they cannot all be told: for a new branch, a forced push or a very large one. */
export async function pathsPushed(github: GitHub, { before, after }: Push): Promise<string[] | undefined> {
  const { status, files } = (await compare(github, before, after)) ?? {};
  if (status !== "ahead" || !files || files.length >= MAX_FILES_COMPARED) return undefined;
  return files.flatMap(({ filename, previous_filename = filename }) => [filename, previous_filename]);
}

async function compare({ octokit, at }: GitHub, base: string, head: string) {
  const comparison = await unlessMissing(
    octokit.rest.repos.compareCommitsWithBasehead({ ...at, basehead: `${base}...${head}`, per_page: 1 }),
  );
  return comparison?.data;
}

/** A commit that is given as a function is worked out when a file is first asked for. `changes` name some files' SHAs. */
export function repoAt(
  github: GitHub,
  commit: string | (() => Promise<string>),
  changes: readonly Change[] = [],
): Repo {
  let files: Promise<Repo> | undefined;
  const open = async () => {
    const sha = typeof commit === "string" ? commit : await commit();
    const own = github.filesAt?.(sha);
    // A runner may have no git, or one that is too old to fetch so little.
    return own && (await own.paths().catch(() => undefined)) ? own : throughTheApi(github, sha, changes);
  };
  const repo = () => {
    files ??= open();
    return files;
  };
  return {
    paths: async () => (await repo()).paths(),
    read: async (path, options) => (await repo()).read(path, options),
    readMany: async (paths) => readMany(await repo(), paths),
  };
}

/** So that what we have just committed is not fetched. */
export function keepFiles({ cache }: GitHub, files: readonly File[]): void {
  for (const { text } of files) cache.set(`file ${shaOf(Buffer.from(text))}`, { text });
}

/** A file is kept by its own SHA, so it is fetched once for all the commits that have it. */
function throughTheApi(github: GitHub, commit: string, changes: readonly Change[]): Repo {
  const { cache } = github;
  let tree: Promise<Map<string, Blob>> | undefined;
  const blobs = () => {
    tree ??= kept(cache, `tree ${commit}`, () => listBlobs(github, commit)).then((entries) => new Map(entries));
    return tree;
  };
  const repo: Repo = {
    paths: async () => [...(await blobs()).keys()],
    async readMany(paths) {
      const all = await blobs();
      const sizeOf = (some: readonly string[]) => some.reduce((sum, path) => sum + (all.get(path)?.size ?? 0), 0);
      const unread = paths.filter((path) => cache.get(`file ${all.get(path)?.sha}`) === undefined);
      if (unread.length <= 1) return readFiles(repo, paths);
      if (sizeOf([...all.keys()]) > MAX_ARCHIVE_BYTES) return readFiles(repo, paths.slice(0, MAX_READ_SINGLY));
      const files = await filesInArchive(github, commit, paths);
      if (sizeOf(paths) <= MAX_KEPT_BYTES) keepFiles(github, files);
      return files;
    },
    async read(path, options) {
      const blob =
        changes.find((change) => change.path === path && !change.isRemoved)?.content || (await blobs()).get(path)?.sha;
      if (blob === undefined) return undefined;
      const file = (cache.get(`file ${blob}`) as Fetched | undefined) ?? (await readFile(github, commit, path));
      // A link gives the file that it leads to, which has another SHA.
      if (file?.sha) cache.set(`file ${file.sha}`, { ...file, sha: undefined });
      if (file?.isTooLarge && options?.isNeeded) throw tooLarge(path);
      return file?.text;
    },
  };
  return repo;
}

async function listBlobs({ octokit, at }: GitHub, commit: string): Promise<[path: string, Blob][]> {
  const { data } = await octokit.rest.git.getTree({ ...at, tree_sha: commit, recursive: "1" });
  if (data.truncated)
    throw new UserError(
      "This repository has more files than GitHub lists at once (100,000), which is Throughline's limit too.",
    );
  return data.tree.filter(({ type }) => type === "blob").map(({ path, sha, size = 0 }) => [path, { sha, size }]);
}

/** One request, however many they are. */
async function filesInArchive({ octokit, at }: GitHub, ref: string, paths: readonly string[]): Promise<File[]> {
  const { data } = await octokit.rest.repos.downloadZipballArchive({ ...at, ref });
  const wanted = new Set(paths);
  const pathOf = (name: string) => name.slice(name.indexOf("/") + 1);
  const entries = unzipSync(new Uint8Array(data as ArrayBuffer), {
    filter: ({ name, originalSize }) => wanted.has(pathOf(name)) && originalSize <= MAX_FILE_BYTES,
  });
  const texts = new Map(
    Object.entries(entries).map(([name, bytes]) => [pathOf(name), new TextDecoder().decode(bytes)]),
  );
  return paths.flatMap((path) => (texts.has(path) ? [{ path, text: texts.get(path) ?? "" }] : []));
}

async function readFile({ octokit, at }: GitHub, ref: string, path: string): Promise<Fetched | undefined> {
  const data = (await unlessMissing(octokit.rest.repos.getContent({ ...at, path, ref })))?.data;
  if (data === undefined || Array.isArray(data) || data.type !== "file") return undefined;
  const bytes = Buffer.from(data.content, "base64");
  return data.size > MAX_FILE_BYTES
    ? { isTooLarge: true }
    : { sha: shaOf(bytes), text: new TextDecoder().decode(bytes) };
}

function shaOf(bytes: Buffer): string {
  return createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}
