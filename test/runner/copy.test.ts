import { readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { git } from "../../src/sandbox/git.ts";
import { CLI, project, scratch } from "../support/project.ts";
import { BASE, CHANGE, config, FIX, manifest, PROVED, testOf } from "../support/sum.ts";

const checkIn = async (cwd, env = {}) =>
  JSON.parse((await execa("node", [CLI, "check", "--base", "main", "--json"], { cwd, env, reject: false })).stdout);
const commitAll = async (root) => {
  await git(root, ["add", "--all"]);
  await git(root, ["commit", "--quiet", "-m", "More"]);
};

test("from a hook in a linked worktree, the user's HEAD and index stay as they are", async () => {
  const { root } = await project({ ...BASE, ...config('lint: test -z "$GIT_DIR$GIT_INDEX_FILE"') });
  const linked = scratch();
  await git(root, ["worktree", "add", "--quiet", "-b", "work", linked.root]);
  linked.write(CHANGE);
  const GIT_DIR = await git(linked.root, ["rev-parse", "--absolute-git-dir"]);
  const state = () => ["HEAD", "index"].map((name) => readFileSync(join(GIT_DIR, name), "base64"));
  const before = state();
  expect(await checkIn(linked.root, { GIT_DIR, GIT_INDEX_FILE: join(GIT_DIR, "index") })).toMatchObject({
    ...PROVED,
    warnings: [],
  });
  expect(state()).toEqual(before);
});

test("the copy has ignored files, tags and remotes, and what a test writes stays in it", async () => {
  const lint = "test -f made/table && git describe --tags && git remote get-url origin && echo more >> made/table";
  const { root, check } = await project(
    { ...BASE, ...config(`lint: ${lint}`), ".gitignore": "made\n", "made/table": "" },
    CHANGE,
  );
  await git(root, ["tag", "v1"]);
  await git(root, ["remote", "add", "origin", "../elsewhere"]);
  expect(await check()).toMatchObject({ ...PROVED, warnings: [] });
  expect(readFileSync(join(root, "made/table"), "utf8")).toBe("");
});

test("a partial clone fetches the base's files as it needs them", async () => {
  const source = await project(BASE);
  await git(source.root, ["config", "uploadpack.allowFilter", "true"]);
  await git(source.root, ["checkout", "--quiet", "-b", "work"]);
  source.write(CHANGE);
  await commitAll(source.root);
  const { root } = scratch();
  await git(root, ["clone", "--quiet", "--filter=blob:none", `file://${source.root}`, "."]);
  await git(root, ["branch", "main", "origin/main"]);
  expect(await checkIn(root)).toMatchObject(PROVED);
});

test("a submodule is there, and in the before run it is at the base's commit", async () => {
  const library = await project({ "sum.mjs": BASE["src/sum.js"] });
  const { root, write, check } = await project({ ...BASE, "src/sum.js": 'export * from "../lib/sum.mjs";\n' });
  await git(root, ["-c", "protocol.file.allow=always", "submodule", "--quiet", "add", library.root, "lib"]);
  await commitAll(root);
  write({ ...testOf('test("adds", () => assert.equal(sum(1, 2), 3));'), "lib/sum.mjs": FIX["src/sum.js"] });
  await commitAll(join(root, "lib"));
  expect(await check()).toMatchObject(PROVED);
});

test("a folder that becomes a link is a folder again in the before run", async () => {
  const { root, write, check } = await project({ ...BASE, "issue.md": "## Acceptance criteria\n- `sum` adds\n" });
  rmSync(join(root, "src"), { recursive: true });
  write({ "lib/sum.js": FIX["src/sum.js"], ...testOf('test("AC-1 adds", () => assert.equal(sum(1, 2), 3));') });
  symlinkSync("lib", join(root, "src"));
  expect(await check("--contract", "issue.md")).toMatchObject({ passed: true });
});

test("what the after run leaves in an ignored folder fakes no failure", async () => {
  const leaving = testOf('test("adds", async () => (await import("node:fs")).mkdirSync("tmp/once"));');
  const { check } = await project({ ...BASE, ".gitignore": "tmp\n", "tmp/keep": "" }, { ...FIX, ...leaving });
  expect(await check()).toMatchObject({ passed: true, tests: { redToGreen: [] } });
});

test("a lock file over 1 MB that the change leaves alone starts no install", async () => {
  const packages = Object.fromEntries(
    Array.from({ length: 30_000 }, (_, n) => [`node_modules/p${n}`, { version: "1.0.0" }]),
  );
  const { run } = await project(
    {
      ...BASE,
      "package-lock.json": JSON.stringify({ packages }),
      ".gitignore": "node_modules\n",
      "node_modules/p0/index.js": "",
    },
    { ...CHANGE, ...manifest({ test: "node --test" }, { version: "2.0.0" }) },
  );
  expect(await run("check", "--base", "main")).toMatchObject({
    exitCode: 0,
    stderr: expect.not.stringContaining("install"),
  });
});
