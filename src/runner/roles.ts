import { posix } from "node:path";
import type { Change } from "../core/change.ts";
import { type File, type Repo, readFiles } from "../core/repo.ts";
import { upwardsFrom } from "../ecosystems/folders.ts";
import { ECOSYSTEMS } from "../ecosystems/index.ts";
import { languageOf } from "../ecosystems/languages.ts";
import { escapeRegExp } from "../ecosystems/runner.ts";
import { configuredRole, isProse, testFileMatcher } from "../ecosystems/test-files.ts";
import { filesMentioning } from "./git.ts";

export type Tree = { readonly root: string; readonly paths: readonly string[]; readonly after: Repo };

const SOURCE_FOLDER = /^(?:src|lib|source|app|bin|cmd)\//;
const MAX_FILES_ASKED = 60;

/**
 * Tells the product's changed files from those of its tests by who uses them. Their names decide where nobody is
 * seen to, and for the files that have not changed. A document is prose that the product does not read.
 */
export async function rolesOf(tree: Tree & { readonly changes: readonly Change[] }, globs: readonly string[]) {
  const [hasTestName, configured] = [testFileMatcher(globs), configuredRole(globs)];
  const isTest = new Map<string, boolean>();
  const read = new Set<string>();
  const open = tree.changes.filter(({ path, isRemoved }) => !isRemoved && !configured(path) && !path.startsWith("."));
  for (const { path } of open.slice(0, MAX_FILES_ASKED)) {
    const { isShipped, isSetting } = await placeOf(path, tree);
    const isData = languageOf(path) === undefined;
    // A file that is named as a test, by more than its folder, is one.
    const isPlain = hasTestName(path)
      ? hasTestName(posix.basename(path)) || !(isData || isShipped)
      : isShipped && !isData;
    if (isPlain) continue;

    const users = await usersOf(path, tree);
    const inProduct = users.filter(
      (user) => !hasTestName(user.path) && !languageOf(user.path)?.inline?.sign.test(user.text),
    );
    if (inProduct.length > 0) read.add(path);
    if (hasTestName(path)) isTest.set(path, !(await someShips(inProduct, tree)));
    else if (!isSetting) {
      // The product may compute the name of its data, so among its files only what lies beside a test is that test's.
      const isItsTest = (user: File) =>
        hasTestName(user.path) && (!isShipped || posix.dirname(user.path) === posix.dirname(path));
      isTest.set(path, users.length > 0 && users.every(isItsTest));
    }
  }
  return {
    isTestFile: (path: string) => isTest.get(path) ?? hasTestName(path),
    isDocument: (path: string) => isProse(path) && !read.has(path),
  };
}

/** A manifest, a lock file, or the settings of a tool. */
export function isSetting(path: string): boolean {
  return isManifest(path) || /lock|^\.|config|\.(?:sum|toml|cfg|pyi)$/.test(posix.basename(path));
}

function isManifest(path: string): boolean {
  return ECOSYSTEMS.some(({ manifests }) => manifests.test(posix.basename(path)));
}

export async function productUsersOf(path: string, tree: Tree): Promise<File[]> {
  return (await usersOf(path, tree)).filter((user) => !isToolScript(user.path));
}

/** A tool's settings and a build script lie among the code too, and name whole folders. */
function isToolScript(path: string): boolean {
  return /conf|setup|file\.|^build|^\./i.test(posix.basename(path));
}

/** The source files that import or read a file, as far as their text shows it. */
async function usersOf(path: string, { root, after }: Tree) {
  const { dir, base, name } = posix.parse(path);
  const folder = posix.basename(dir);
  const isData = languageOf(path) === undefined;
  const stem = isData ? base : /^(?:index|__init__|mod)$/.test(name) ? folder : name;
  const mentioning = await filesMentioning(root, [stem, folder].filter(Boolean));
  const files = await readFiles(
    after,
    mentioning.filter((other) => other !== path && languageOf(other)),
  );
  const inAPath = (word: string) =>
    new RegExp(`(?:["'\`/]|^\\s*(?:from|import|use|(?:pub )?mod) .*\\b)${escapeRegExp(word)}(?![\\w-])`, "m");
  const wholeFolder = new RegExp(`["'\`/]${escapeRegExp(folder)}/?(?:["'\`*]|\\$?\\{)`);
  return files.filter(({ path: other, text }) => {
    const isNear = folder === "" || posix.dirname(other) === dir || inAPath(folder).test(text);
    return (
      (isNear && inAPath(stem).test(text)) || (folder !== "" && !/^tests?$/.test(folder) && wholeFolder.test(text))
    );
  });
}

/** Whether a file is the product's by its place in its package, and whether it is a setting or a README, which tests may read too. */
async function placeOf(path: string, { paths, after }: Tree) {
  const all = paths.filter(isManifest);
  const home =
    upwardsFrom(posix.dirname(path)).find((folder) => all.some((one) => posix.dirname(one) === folder)) ?? ".";
  const inner = posix.relative(home, path);
  const [top = "", ...below] = inner.split("/");
  const manifests = await readFiles(
    after,
    all.filter((one) => posix.dirname(one) === home),
  );
  const named = new RegExp(`["'](?:\\./)?${escapeRegExp(top)}["'/]`);
  const isShipped =
    (SOURCE_FOLDER.test(inner) && !/^src\/test/.test(inner)) ||
    (below.length === 0 && languageOf(path) !== undefined) ||
    !!languageOf(path)?.ships?.(path, paths) ||
    (below.length > 0 && !/test|spec/.test(top) && manifests.some(({ text }) => named.test(text)));
  return { isShipped, isSetting: isSetting(path) || (below.length === 0 && isProse(path)) };
}

async function someShips(users: readonly File[], tree: Tree): Promise<boolean> {
  const code = users.filter(({ path }) => !isToolScript(path));
  return (await Promise.all(code.map(({ path }) => placeOf(path, tree)))).some(({ isShipped }) => isShipped);
}
