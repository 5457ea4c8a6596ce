import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { git } from "../../src/sandbox/git.ts";

export const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

/** A folder that is removed after the test, with the built command line to run in it. */
export function scratch(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "throughline-test-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const write = (changes) => {
    for (const [path, text] of Object.entries(changes)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      if (text === null) rmSync(join(root, path));
      else writeFileSync(join(root, path), text);
    }
  };
  write(files);
  return { root, write, run: (...args) => execa("node", [CLI, ...args], { cwd: root, reject: false }) };
}

/** A git repository with `base` committed on `main`, and `change` in its working tree. */
export async function project(base, change = {}) {
  const folder = scratch(base);
  for (const args of [
    ["init", "--quiet", "--initial-branch=main"],
    ["add", "."],
    ["commit", "--quiet", "-m", "Base"],
  ])
    await git(folder.root, args);
  folder.write(change);
  const check = async (...args) => {
    const { stdout, stderr, exitCode } = await folder.run("check", "--base", "main", "--json", ...args);
    if (exitCode === 2) throw new Error(stderr);
    return { ...JSON.parse(stdout), exitCode };
  };
  return { ...folder, check };
}
