import { appendFile, copyFile, mkdir, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { git, gitWith } from "./git.ts";

/** Whatever the user's settings say, these hold in a copy. */
const OVERRIDES =
  "[core]\nbare = false\nhooksPath = /dev/null\nfsmonitor = false\nsparseCheckout = false\nsplitIndex = false\n";

/**
 * Makes `target` a repository with the history, tags, remotes and settings of the one at `source`, whose objects it
 * only reads. A clone would lose the remotes, and fails where `source` is itself a partial clone.
 */
export async function borrowRepository(source: string, target: string): Promise<void> {
  const [facts, refs] = await Promise.all([
    git(source, "rev-parse", "--git-common-dir", "--show-object-format", "--verify", "--quiet", "HEAD"),
    git(source, "for-each-ref", "--format=%(objectname) %(refname)"),
  ]);
  const [common = "", hash = "", head = ""] = facts.split("\n");
  const theirs = (name: string) => resolve(source, common, name);
  const ours = (name: string) => join(target, ".git", name);
  const environment = { GIT_DEFAULT_HASH: hash, GIT_DEFAULT_REF_FORMAT: "files" };
  await gitWith({ environment }, target, "init", "--quiet", "--template=");
  await mkdir(ours("info"), { recursive: true });
  await Promise.all([
    writeFile(ours("objects/info/alternates"), `${theirs("objects")}\n`),
    writeFile(ours("packed-refs"), refs),
    writeFile(ours("HEAD"), `${head}\n`),
    appendFile(ours("config"), `[include]\npath = ${JSON.stringify(theirs("config"))}\n${OVERRIDES}`),
    ...["shallow", "info/exclude"].map((name) => copyFile(theirs(name), ours(name)).catch(() => {})),
  ]);
  await git(target, "read-tree", "HEAD");
}
