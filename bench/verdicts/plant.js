import { mkdir, mkdtemp, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { baseOf } from "./plants.js";

export const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
export const GIT = {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_AUTHOR_NAME: "bench",
  GIT_COMMITTER_NAME: "bench",
  EMAIL: "bench@example.com",
};

export async function checkIn(root, options) {
  const args = [CLI, "check", "--json", ...options];
  const { stdout, stderr, exitCode } = await execa("node", args, { cwd: root, reject: false });
  if (exitCode === 2) throw new Error(stderr.split("\n").at(-1));
  return JSON.parse(stdout);
}

/** Makes a repository whose working tree holds the planted change, hands it to `use`, and removes it. */
export async function withPlant(chain, plant, use) {
  const folder = await mkdtemp(join(tmpdir(), "throughline-bench-"));
  const root = join(folder, "project");
  const write = async (files) => {
    for (const [path, text] of Object.entries(files)) {
      await mkdir(dirname(join(root, path)), { recursive: true });
      await (text === null ? rm(join(root, path)) : writeFile(join(root, path), text));
    }
  };
  const check = (...flags) =>
    checkIn(root, [
      ...["--base", "main", "--contract", "issue.md", "--issue", "9"],
      ...(flags.length > 0 ? flags : ["--provider", "rules"]),
    ]);
  try {
    const { base = {}, change } = plant(chain, join(folder, "has-run"));
    await write({ ...baseOf(chain), ...base });
    await execa("git init --quiet --initial-branch=main && git add . && git commit --quiet -m Base", {
      cwd: root,
      shell: true,
      env: GIT,
    });
    await write(change);
    if (chain.modules) await symlink(chain.modules, join(root, "node_modules"));
    if (chain.install) await execa(chain.install, { cwd: root, shell: true });
    return await use({ root, check });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Why a verdict is not a pass, in a few words. */
export function causeOf({ criteria, blockers }) {
  return [
    ...blockers.map(({ text }) => text),
    ...criteria.filter(({ result }) => result !== "proved").map(({ evidence }) => evidence),
  ].join("; ");
}
