import { expect, test } from "vitest";
import { git } from "../../src/sandbox/git.ts";
import { project } from "../support/project.ts";
import { BASE, CHANGE, HEAD } from "../support/sum.ts";

async function history() {
  const folder = await project(BASE);
  const commit = async (subject, files) => {
    folder.write(files);
    await git(folder.root, ["add", "--all"]);
    await git(folder.root, ["commit", "--quiet", "-m", subject]);
    return git(folder.root, ["rev-parse", "HEAD"]);
  };
  const fix = await commit("Fix sum", CHANGE);
  await commit("Write a guide", { "README.md": "", "test/notes.md": "" });
  const hollow = await commit("Tidy | sum", {
    "src/sum.js": "export const sum = (a, b) => b + a;\n",
    "test/more.test.js": `${HEAD}test("more", () => {});\n`,
  });
  folder.write({ "src/sum.js": "not committed, and not JavaScript", "test/draft.test.js": "nor this" });
  return { ...folder, fix, hollow };
}

test("each recent commit that changed code and tests gets a row, and the checkout is left alone", async () => {
  const { run, root } = await history();
  const status = await git(root, ["status", "--porcelain", "--branch"]);
  const { stdout, exitCode } = await run("replay");
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(
    /1 of 2 commits[\s\S]*Tidy \| sum +No test fails[\s\S]*Fix sum +1 test fails without this change, such as `adds`/,
  );
  expect(await git(root, ["status", "--porcelain", "--branch"])).toBe(status);
});

test("--json gives a line for each, with the fields of check, and --last counts them", async () => {
  const { run, fix, hollow } = await history();
  const lines = async (...args) =>
    (await run("replay", "--json", ...args)).stdout.split("\n").map((line) => JSON.parse(line));
  expect(await lines()).toMatchObject([
    { commit: hollow, passed: true, tests: { redToGreen: [] } },
    { commit: fix, passed: true, score: 1, criteria: [], blockers: [], tests: { redToGreen: ["adds"] } },
  ]);
  expect(await lines("--last", "1")).toMatchObject([{ commit: hollow }]);
  expect(await run("replay", "--last", "0")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("1 or more"),
  });
});

test("a history with no such commit says so", async () => {
  const { run } = await project(BASE);
  expect(await run("replay")).toMatchObject({
    exitCode: 0,
    stdout: "",
    stderr: expect.stringContaining("both code and tests"),
  });
});

test("where the checks cannot be run, the table is followed by the reason", async () => {
  const { run, write } = await history();
  write({ ".github/throughline.yml": "checks:\n  test: ./missing\n" });
  expect((await run("replay", "--last", "1")).stdout).toMatch(
    /sum +The checks could not be run[\s\S]*More on[\s\S]*not found/,
  );
});
