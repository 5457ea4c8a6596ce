import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { Refusal, type Repository, type User } from "./state.ts";

/** A file's new text, or `null` to delete it. */
export type FileChanges = { readonly [path: string]: string | null };

export type DiffEntry = {
  readonly path: string;
  readonly previousPath?: string;
  readonly status: "added" | "removed" | "modified" | "renamed";
  readonly sha: string;
};

const MAX_PATCH_BYTES = 500_000;

type Options = { readonly input?: string; readonly author?: User; readonly index?: string };

/** Runs git with none of the user's settings, hooks or signing keys. */
export async function git(
  cwd: string,
  args: readonly string[],
  { input, author, index }: Options = {},
): Promise<string> {
  const name = author?.login ?? "sandbox";
  const email = `${name.replace(/\W/g, "")}@sandbox.invalid`;
  const env = {
    PATH: process.env.PATH,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CONFIG_GLOBAL: "/dev/null",
    GIT_CONFIG_PARAMETERS: "'maintenance.auto=false' 'receive.autogc=false'",
    GIT_INDEX_FILE: index,
    GIT_AUTHOR_NAME: name,
    GIT_AUTHOR_EMAIL: email,
    GIT_COMMITTER_NAME: name,
    GIT_COMMITTER_EMAIL: email,
  };
  return (
    await execa("git", args, {
      cwd,
      env,
      extendEnv: false,
      input: input ?? "",
      stripFinalNewline: args[0] !== "cat-file",
    })
  ).stdout;
}

/** Asks git about objects, each named by a branch or an id. Resolves to nothing when there is no such object. */
function ask(repo: Repository, args: readonly string[]): Promise<string | undefined> {
  const { gitAnswers } = repo.hub;
  const key = JSON.stringify([repo.id, args]);
  const answer = gitAnswers.get(key) ?? git(repo.gitDir, args).catch(() => void gitAnswers.delete(key));
  gitAnswers.set(key, answer);
  return answer;
}

function idOf({ branches }: Repository, revision: string): string {
  return branches.get(revision) ?? (/^[0-9a-f]{40}$/.test(revision) ? revision : "0".repeat(40));
}

export async function resolve(repo: Repository, revision: string, type = "commit"): Promise<string | undefined> {
  if (type === "commit" && [...repo.branches.values()].includes(idOf(repo, revision))) return idOf(repo, revision);
  return ask(repo, ["rev-parse", "--verify", "--quiet", `${idOf(repo, revision)}^{${type}}`]);
}

export function mergeBase(repo: Repository, a: string, b: string): Promise<string | undefined> {
  return ask(repo, ["merge-base", idOf(repo, a), idOf(repo, b)]);
}

/** How many commits each side has that the other lacks. */
export async function divergence(repo: Repository, base: string, head: string): Promise<number[]> {
  return ((await ask(repo, ["rev-list", "--left-right", "--count", `${base}...${head}`])) ?? "")
    .split("\t")
    .map(Number);
}

export async function listTree(repo: Repository, revision: string, isRecursive: boolean) {
  const listing = await ask(repo, [
    "ls-tree",
    "-z",
    "--long",
    ...(isRecursive ? ["-r", "-t"] : []),
    idOf(repo, revision),
  ]);
  return (listing ?? "")
    .split("\0")
    .filter(Boolean)
    .map((line) => {
      const [mode = "", type = "", sha = "", size = ""] = line.slice(0, line.indexOf("\t")).split(/ +/);
      return { path: line.slice(line.indexOf("\t") + 1), mode, type, sha, size: Number(size) || 0 };
    });
}

export async function readFile(repo: Repository, revision: string, path: string): Promise<string | undefined> {
  const entry = (await listTree(repo, revision, true)).find((candidate) => candidate.path === path);
  return entry && ask(repo, ["cat-file", "blob", entry.sha]);
}

export async function describeCommit(repo: Repository, sha: string) {
  const shown = await ask(repo, ["show", "--no-patch", "--format=%T%n%P%n%an%n%ae%n%aI%n%B", sha]);
  const [tree = "", parents = "", name, email, date, ...message] = (shown ?? "").split("\n");
  return {
    tree,
    parents: parents.split(" ").filter(Boolean),
    person: { name, email, date },
    message: message.join("\n").trim(),
  };
}

/** The commits that `head` has and `base` lacks, oldest first. */
export async function commitsBetween(repo: Repository, base: string, head: string) {
  const log = await ask(repo, ["log", "--reverse", "--format=%H%x00%an%x00%s", `${base}..${head}`]);
  return (log ?? "")
    .split("\n")
    .filter(Boolean)
    .map((line) => {
      const [sha = "", author = "", subject = ""] = line.split("\0");
      return { sha, author, subject };
    });
}

export async function writeTree(repo: Repository, baseTree: string | undefined, files: FileChanges): Promise<string> {
  return inScratch(repo, async (folder) => {
    const index = join(folder, "index");
    if (baseTree !== undefined) await git(repo.gitDir, ["read-tree", baseTree], { index });
    const entries = Object.entries(files).map(([path, text], place) => ({
      path,
      text,
      file: join(folder, String(place)),
    }));
    for (const { file, text } of entries) await writeFile(file, text ?? "");
    const blobs = (
      await git(repo.gitDir, ["hash-object", "-w", "--no-filters", "--stdin-paths"], {
        input: entries.map(({ file }) => file).join("\n"),
      })
    ).split("\n");
    const input = entries
      .map(({ path, text }, place) => `${text === null ? 0 : 100644} ${blobs[place]}\t${path}\0`)
      .join("");
    await git(repo.gitDir, ["update-index", "-z", "--index-info"], { index, input });
    return git(repo.gitDir, ["write-tree"], { index });
  });
}

export function writeCommit(
  repo: Repository,
  author: User,
  tree: string,
  parents: readonly string[],
  message: string,
): Promise<string> {
  return git(repo.gitDir, ["commit-tree", tree, ...parents.flatMap((parent) => ["-p", parent])], {
    author,
    input: message,
  });
}

/** What `head` changes since it parted from `base`, as a pull request lists it. */
export async function diff(repo: Repository, base: string, head: string): Promise<DiffEntry[]> {
  const fields = (
    (await ask(repo, ["diff", "--raw", "-z", "--no-abbrev", "--find-renames", `${base}...${head}`])) ?? ""
  ).split("\0");
  const entries: DiffEntry[] = [];
  while (fields.length > 1) {
    const [, , before = "", after = "", letter = ""] = fields.shift()?.split(" ") ?? [];
    const previousPath = letter.startsWith("R") ? fields.shift() : undefined;
    const status = previousPath ? "renamed" : letter === "A" ? "added" : letter === "D" ? "removed" : "modified";
    entries.push({ path: fields.shift() ?? "", previousPath, status, sha: status === "removed" ? before : after });
  }
  return entries;
}

/** The hunks of each entry of `diff`, in the same order. GitHub gives none for a binary or a very large file. */
export async function patchesOf(repo: Repository, base: string, head: string): Promise<(string | undefined)[]> {
  const whole = (await ask(repo, ["diff", "--find-renames", `${base}...${head}`])) ?? "";
  return whole
    .split(/^diff --git /m)
    .slice(1)
    .map((part) => (part.length <= MAX_PATCH_BYTES ? /^@@ [\s\S]*/m.exec(part)?.[0].replace(/\n$/, "") : undefined));
}

export class MergeConflict extends Refusal {
  readonly paths: readonly string[];

  constructor(paths: readonly string[]) {
    super(405, "Pull Request is not mergeable");
    this.paths = paths;
  }
}

/** Checks out the merge of `head` into `base`, whose first parent is `base`. */
export function withMerge<T>(
  repo: Repository,
  merge: { base: string; head: string; author: User; message: string },
  use: (checkout: string) => Promise<T>,
): Promise<T> {
  return inScratch(repo, async (checkout) => {
    await git(checkout, ["clone", "--quiet", "--shared", "--template=", "--no-checkout", repo.gitDir, "."]);
    await git(checkout, ["checkout", "--quiet", "--detach", merge.base]);
    await git(checkout, ["merge", "--quiet", "--no-ff", "-m", merge.message, merge.head], {
      author: merge.author,
    }).catch(async () => {
      const unmerged = await git(checkout, ["diff", "--name-only", "-z", "--diff-filter=U"]);
      throw new MergeConflict(unmerged.split("\0").filter(Boolean));
    });
    return use(checkout);
  });
}

async function inScratch<T>({ hub }: Repository, use: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(hub.folder, "scratch-"));
  try {
    return await use(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
