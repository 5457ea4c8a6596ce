import { resolve } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { git } from "../../src/sandbox/git.ts";
import { project, scratch } from "../support/project.ts";

test("a release puts the bundle on its tags, and on no branch, and cannot be made twice", async () => {
  const { root, write } = await project(
    { "package.json": '{ "version": "1.2.3" }', ".gitignore": "dist/\n" },
    { "action/dist/index.mjs": "bundle" },
  );
  const origin = scratch().root;
  await git(origin, ["init", "--quiet", "--bare"]);
  await git(root, ["remote", "add", "origin", origin]);
  const release = () =>
    execa(resolve("scripts/tag-release.sh"), { cwd: root, env: { GIT_CONFIG_GLOBAL: "/dev/null" } });
  await release();
  for (const tag of ["v1.2.3", "v1"])
    expect(await git(origin, ["show", `${tag}:action/dist/index.mjs`])).toBe("bundle");
  expect(await git(root, ["ls-tree", "--name-only", "main"])).not.toContain("action");

  write({ "action/dist/index.mjs": "other" });
  await expect(release()).rejects.toThrow(/already exists/);
});
