import { createHash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Evidence, isBlocking, readEvidence } from "../../evidence/evidence.ts";
import { makeAnswersFolder } from "../../model/passthrough.ts";
import { git } from "../../runner/git.ts";
import { changesSince } from "../../runner/local-repo.ts";
import type { Gathering } from "../../runner/trial.ts";
import { hashOf } from "../../thread/hash.ts";

/** Where evidence waits while the caller answers the model's steps, so that each answer does not cost all the runs again. */
export type Shelf = {
  get(key: string): Promise<Evidence | undefined>;
  set(key: string, evidence: Evidence): Promise<unknown>;
};

export function shelfInMemory(): Shelf {
  let last: { key: string; evidence: Evidence } | undefined;
  return {
    get: async (key) => (last?.key === key ? last.evidence : undefined),
    async set(key, evidence) {
      last = { key, evidence };
    },
  };
}

export function shelfIn(folder: string): Shelf {
  const pathOf = (key: string) => join(folder, `evidence-${key.slice(0, 8)}.json`);
  return {
    get: async (key) => readEvidence(await readFile(pathOf(key), "utf8").catch(() => "")).value,
    set: (key, evidence) => makeAnswersFolder(folder).then(() => writeFile(pathOf(key), JSON.stringify(evidence))),
  };
}

/** Names all that the runs depend on, but for what git ignores. So a failure, which an install may mend, is never kept. */
export async function keyOf({ root, commits, config, criteria }: Gathering): Promise<string> {
  const contents = [];
  for (const { path } of await changesSince(root, commits.before)) {
    const bytes = await readFile(join(root, path)).catch(() => "");
    contents.push([path, createHash("sha256").update(bytes).digest("hex")]);
  }
  // The list of changes leaves submodules out.
  const submodules = await git(root, "diff", "--no-ext-diff", "--submodule=diff", "--diff-filter=M", "HEAD");
  return hashOf([commits, config, criteria, contents, submodules]);
}

export function isWorthKeeping({ checks, tools, tests }: Evidence): boolean {
  const hasFailed = checks.some((check) => isBlocking(check) || check.failsAtBase || check.remedy);
  return !hasFailed && !tools.some(({ failure }) => failure) && !tests.some(({ isFlaky }) => isFlaky);
}
