import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { git } from "../../src/sandbox/git.ts";
import { scratch } from "../support/project.ts";

const FIVE_MINUTES = 300_000;

/** The working tree as a repository of its own, so that uncommitted work is tested too. */
async function checkout() {
  const { root } = scratch();
  const paths = (await execa("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"])).stdout.split(
    "\0",
  );
  for (const path of paths.filter(existsSync)) cpSync(path, join(root, path));
  for (const args of [
    ["init", "--quiet"],
    ["add", "."],
    ["commit", "--quiet", "-m", "All"],
  ])
    await git(root, args);
  return root;
}

async function packed() {
  const cwd = await checkout();
  await execa("npm", ["ci", "--prefer-offline"], { cwd });
  return join(cwd, (await execa("npm", ["pack", "--silent"], { cwd })).stdout.split("\n").at(-1));
}

test.each([
  ["a tarball", packed],
  ["a git URL", async () => `git+file://${await checkout()}`],
])("installed elsewhere from %s, the demo runs", { timeout: FIVE_MINUTES }, async (_, source) => {
  const { root: cwd } = scratch({ "package.json": "{}" });
  await execa("npm", ["install", "--prefer-offline", await source()], { cwd });
  expect((await execa(join(cwd, "node_modules/.bin/throughline"), ["demo"], { cwd })).stdout).toContain(
    "Done: 3 of 3 criteria proved",
  );
  expect(existsSync(join(cwd, "node_modules/throughline/skills/planner/SKILL.md"))).toBe(true);
});
