export const SPECS_FOLDER = "specs";

export function folderFor(issue: number, title: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["goal"];
  const slug = Array.from(words.slice(0, 6).join("-")).slice(0, 48).join("");
  return `${SPECS_FOLDER}/${issue}-${slug.replace(/-$/, "")}`;
}

/** spec-kit numbers its folders in `specs/` too, and one of them may have the very name. */
export function freeFolderFor(issue: number, title: string, paths: readonly string[]): string {
  const folder = folderFor(issue, title);
  return paths.some((path) => path.startsWith(`${folder}/`)) ? `${folder}-contract` : folder;
}

export function specBranch(issue: number): string {
  return `throughline/spec-${issue}`;
}

export function amendmentBranch(issue: number): string {
  return `throughline/amend-${issue}`;
}

export function isSpecBranch(branch: string): boolean {
  return branch === specBranch(goalOfBranch(branch) ?? 0);
}

export function goalOfBranch(branch: string): number | undefined {
  const digits = /^throughline\/(?:spec|amend)-(\d+)$/.exec(branch)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

export function goalOfPath(path: string): number | undefined {
  const digits = new RegExp(`^${SPECS_FOLDER}/(\\d+)-`).exec(path)?.[1];
  return digits === undefined ? undefined : Number(digits);
}
