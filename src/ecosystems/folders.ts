import { posix } from "node:path";

export function isWithin(folder: string, path: string): boolean {
  return folder === "." || path === folder || path.startsWith(`${folder}/`);
}

/** Those that lie in no other. */
export function outermost(folders: readonly string[]): string[] {
  return folders.filter((folder) => !folders.some((other) => other !== folder && isWithin(other, folder)));
}

/** A folder and those around it, up to the repository's root. */
export function upwardsFrom(folder: string): string[] {
  return folder === "." || folder.startsWith("..") ? ["."] : [folder, ...upwardsFrom(posix.dirname(folder))];
}

/** The nearest file with one of these names, in a folder or above it. */
export function nearest(paths: readonly string[], folder: string, ...names: string[]): string | undefined {
  return upwardsFrom(folder)
    .flatMap((at) => names.map((name) => posix.join(at, name)))
    .find((path) => paths.includes(path));
}

/** A workflow's step that runs a command in a folder. */
export function runIn(folder: string, run: string) {
  return folder === "." ? { run } : { run, "working-directory": folder };
}
