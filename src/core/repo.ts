import { UserError } from "./errors.ts";

/** The files of a repository at one commit. */
export type Repo = {
  paths(): Promise<readonly string[]>;
  /** Nothing for a file that is missing. One that is too large or no text counts as missing, unless it `isNeeded`. */
  read(path: string, options?: { readonly isNeeded: true }): Promise<string | undefined>;
  /** Quicker than a read for each. Where that would cost too much, it gives only the first of them. */
  readMany?(paths: readonly string[]): Promise<File[]>;
};

export type File = { readonly path: string; readonly text: string };

export const MAX_FILE_BYTES = 1_000_000;

export async function readFiles(repo: Repo, paths: readonly string[]): Promise<File[]> {
  const files: File[] = [];
  for (const path of paths) {
    const text = await repo.read(path);
    if (text !== undefined) files.push({ path, text });
  }
  return files;
}

/** Each of these once. A pull request's code wrote the report that names them, so none may lead out of the repository. */
export function readReported(repo: Repo, paths: readonly string[]): Promise<File[]> {
  return readFiles(
    repo,
    [...new Set(paths)].filter((path) => !path.split("/").includes("..")),
  );
}

export function readMany(repo: Repo, paths: readonly string[]): Promise<File[]> {
  return repo.readMany?.(paths) ?? readFiles(repo, paths);
}

/** These say most about a project's shape. */
export function shallowest(paths: readonly string[], limit: number): string[] {
  const depth = (path: string) => path.split("/").length;
  return paths
    .toSorted((a, b) => depth(a) - depth(b))
    .slice(0, limit)
    .sort();
}

export function tooLarge(path: string, maxBytes = MAX_FILE_BYTES): UserError {
  return new UserError(`${path}: is over the limit of ${maxBytes / 1_000_000} MB.`);
}
