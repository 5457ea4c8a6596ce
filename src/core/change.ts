export type Change = {
  readonly path: string;
  /** Where the file was before a rename. */
  readonly previousPath?: string;
  readonly isAdded?: boolean;
  readonly isRemoved: boolean;
  /** Its hunks, where GitHub gives them. */
  readonly patch?: string;
  /** Names the file's new content. */
  readonly content: string;
};

export function pathsOf(changes: readonly Change[]): string[] {
  return changes.flatMap(({ path, previousPath }) => (previousPath === undefined ? [path] : [path, previousPath]));
}
