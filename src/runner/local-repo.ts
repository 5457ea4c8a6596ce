import { existsSync } from "node:fs";
import { readlink } from "node:fs/promises";
import { join, posix } from "node:path";
import { execa } from "execa";
import type { Change } from "../core/change.ts";
import { UserError } from "../core/errors.ts";
import { MAX_FILE_BYTES, type Repo } from "../core/repo.ts";
import { ECOSYSTEMS } from "../ecosystems/index.ts";
import { filesInBatch } from "./cat-file.ts";
import { environmentWithoutGit, git, gitPaths } from "./git.ts";
import { readText } from "./read-text.ts";

export async function rootOf(folder: string): Promise<string> {
  return (await git(folder, "rev-parse", "--show-toplevel")).trim();
}

/** Tracked files, and untracked ones that are not ignored. */
export function workingTree(root: string, maxBytes = MAX_FILE_BYTES): Repo {
  let paths: Promise<string[]> | undefined;
  return {
    paths() {
      paths ??= gitPaths(root, "ls-files", "--cached", "--others", "--exclude-standard").then((all) =>
        withoutForeign(root, [...new Set(all)]).filter((path) => existsSync(join(root, path))),
      );
      return paths;
    },
    read: (path, options) =>
      readText(join(root, path), maxBytes).catch((error) =>
        options?.isNeeded && existsSync(join(root, path))
          ? Promise.reject(error)
          : // To git, the text of a link to a folder is where it leads.
            readlink(join(root, path)).catch(() => undefined),
      ),
  };
}

export function repoAt(root: string, commit: string): Repo {
  let listing: Promise<string[]> | undefined;
  const paths = () => {
    listing ??= gitPaths(root, "ls-tree", "-r", "--name-only", commit);
    return listing;
  };
  const texts = new Map<string, Promise<string | undefined>>();
  return {
    paths,
    async read(path) {
      if (!(await paths()).includes(path)) return undefined;
      const text = texts.get(path) ?? git(root, "cat-file", "blob", `${commit}:${path}`).catch(() => undefined);
      texts.set(path, text);
      return text;
    },
    async readMany(wanted) {
      const plain = wanted.filter((path) => !path.includes("\n"));
      const input = plain.map((path) => `${commit}:${path}\n`).join("");
      const options = {
        cwd: root,
        env: environmentWithoutGit(),
        extendEnv: false,
        input,
        encoding: "buffer",
        maxBuffer: Infinity,
        stripFinalNewline: false,
      } as const;
      return filesInBatch(Buffer.from((await execa("git", ["cat-file", "--batch"], options)).stdout), plain);
    },
  };
}

export async function mergeBase(root: string, ref: string): Promise<string> {
  try {
    return (await git(root, "merge-base", "--end-of-options", ref, "HEAD")).trim();
  } catch {
    throw new UserError(`HEAD and ${ref} have no commit in common. In a shallow clone, run \`git fetch --unshallow\`.`);
  }
}

/** How the working tree, or `head`, differs from a commit. A rename is a removal and an addition. */
export async function changesSince(root: string, commit: string, head?: string): Promise<Change[]> {
  const diff = ["--name-status", "--no-renames", "--ignore-submodules", commit, ...(head ? [head] : []), "--"];
  const [tracked, others] = await Promise.all([
    gitPaths(root, "diff", ...diff),
    head ? [] : gitPaths(root, "ls-files", "--others", "--exclude-standard"),
  ]);
  const isRemoved = new Map(
    tracked.flatMap((status, index) => (index % 2 === 0 ? [[tracked[index + 1] ?? "", status === "D"]] : [])),
  );
  for (const path of withoutForeign(root, others)) if (!path.endsWith("/")) isRemoved.set(path, false);
  return [...isRemoved.keys()]
    .sort()
    .map((path) => ({ path, isRemoved: !!isRemoved.get(path), content: "working tree" }));
}

export function isInstalled(root: string, folder: string): boolean {
  return ECOSYSTEMS.some(({ installed }) => installed?.isOne(join(root, folder)));
}

/** Leaves out installed packages and our own interview threads, whether or not the repository ignores them. */
function withoutForeign(root: string, paths: readonly string[]): string[] {
  const known = new Map([[".", false]]);
  const isForeign = (path: string): boolean => {
    if (!known.has(path)) known.set(path, isForeign(posix.dirname(path)) || isInstalled(root, path));
    return !!known.get(path);
  };
  // A link may stand for such a folder. Its name has no extension, unlike nearly every file's.
  return paths.filter(
    (path) => !path.endsWith(".thread.json") && !isForeign(posix.extname(path) ? posix.dirname(path) : path),
  );
}

/** The branch that `origin` calls its default or, in a repository that was not cloned, the usual one. */
export async function defaultBranchOf(root: string): Promise<string> {
  const remote = await git(root, "symbolic-ref", "--short", "refs/remotes/origin/HEAD").catch(() => undefined);
  if (remote !== undefined) return remote.trim().replace(/^origin\//, "");
  const [usual] = (await git(root, "branch", "--list", "--format=%(refname:short)", "main", "master")).split("\n");
  return usual || (await git(root, "branch", "--show-current")).trim() || "main";
}
