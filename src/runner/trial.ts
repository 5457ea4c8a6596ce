import { join, posix } from "node:path";
import { type Change, pathsOf } from "../core/change.ts";
import { type File, type Repo, readFiles } from "../core/repo.ts";
import { splitRust } from "../evidence/rust-tests.ts";
import { tagsIn } from "../spec/tags.ts";
import { isWithin, type Package } from "./detect.ts";
import type { Shell } from "./shell.ts";

/** One change, in a checkout that may be run in. */
export type Trial = {
  readonly root: string;
  readonly beforeCommit: string;
  readonly before: Repo;
  /** Reads the change's own files, even while the checkout is rewound. */
  readonly after: Repo;
  readonly changes: readonly Change[];
  readonly shell: Omit<Shell, "cwd">;
  isTestFile(path: string): boolean;
  onProgress(step: string): void;
};

/** A package's tests that matter to this change. Paths are relative to the package. */
export type Focus = {
  /** Changed files that hold tests, with their new text. */
  readonly changed: readonly File[];
  /** Unchanged ones that carry a tag. */
  readonly tagged: readonly File[];
  /** The files other than tests that the base lacks, anywhere in the repository. */
  readonly addedSources: readonly string[];
  /** Whether running those files alone is enough. It is not when a helper or a data file has changed, or no test has. */
  readonly isSelectable: boolean;
};

export function shellIn({ root, shell }: Trial, { path }: Package): Shell {
  return { ...shell, cwd: join(root, path) };
}

export async function focusOf(trial: Trial, { path: folder, test }: Package): Promise<Focus> {
  const holdsTests = ({ path, text }: File) =>
    trial.isTestFile(path) || (path.endsWith(".rs") && splitRust(text).tests !== "");
  const read = async (paths: readonly string[]) => {
    const candidates = paths.filter(
      (path) => isWithin(folder, path) && (trial.isTestFile(path) || path.endsWith(".rs")),
    );
    const files = (await readFiles(trial.after, candidates)).filter(holdsTests);
    return files.map(({ path, text }) => ({ path: posix.relative(folder, path), text }));
  };
  const touched = new Set(pathsOf(trial.changes));
  const atBase = new Set(await trial.before.paths());
  const isRunnable = (path: string) => test?.runner?.testFile.test(path) ?? false;
  const changed = await read([...touched]);
  const others = await read((await trial.after.paths()).filter((path) => !touched.has(path) && isRunnable(path)));
  return {
    changed,
    tagged: others.filter(({ text }) => tagsIn(text).length > 0),
    addedSources: [...touched].filter((path) => !atBase.has(path) && !trial.isTestFile(path)),
    isSelectable: changed.length > 0 && changed.every(({ path }) => isRunnable(path)),
  };
}
