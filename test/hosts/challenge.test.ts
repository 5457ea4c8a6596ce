import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DEFAULT_CONFIG } from "../../src/config/read.ts";
import { sampleFiles } from "../../src/hosts/demo/sample.ts";
import { gatherEvidence } from "../../src/runner/gather.ts";
import { git } from "../../src/sandbox/git.ts";
import { CHALLENGING, fitted, ORDERS } from "../support/challenges.ts";
import { project, scratch } from "../support/project.ts";
import { scriptedModel } from "../support/scripted-model.js";
import { ONE_TASK_ISSUE } from "../support/world.ts";

/** Answers each step until there is a verdict, and gives that with what each run printed. */
async function answered(...flags) {
  const base = {
    ...(await sampleFiles("shop")),
    "package.json": '{ "type": "module", "scripts": { "test": "node --test" } }',
  };
  const { run, write } = await project({ ...base, "issue.md": ONE_TASK_ISSUE.body }, await fitted());
  const [answers, model, logs] = [scratch(), scriptedModel(CHALLENGING), []];
  const check = () =>
    run(
      "check",
      "--base",
      "main",
      "--contract",
      "issue.md",
      "--issue",
      "1",
      "--json",
      "--answers",
      answers.root,
      ...flags,
    );
  for (;;) {
    const { stdout, stderr } = await check();
    logs.push(stderr);
    const [, name, skill] = /Read \S+\/(([a-z-]+)-\w{8})\.prompt\.md/.exec(stderr) ?? [];
    if (!name) return { verdict: JSON.parse(stdout), skills: model.skills(), logs, check, write };
    const [, prompt] = readFileSync(join(answers.root, `${name}.prompt.md`), "utf8").split("\n\n---\n\n");
    answers.write({ [`${name}.json`]: (await model({ skill, prompt })).text });
  }
}

test("on a person's machine no challenge is written or run unasked", async () => {
  const { verdict, skills } = await answered();
  expect([verdict.passed, verdict.challenges, skills]).toEqual([true, undefined, ["reviewer"]]);
});

test("`--challenge` with no criteria is refused before anything runs", async () => {
  const { run } = await project({ "a.txt": "" }, { "a.txt": "b" });
  const { exitCode, stderr } = await run("check", "--base", "main", "--challenge");
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/^[^\n]*give an issue or a contract file/)]);
});

test("`--challenge` finds the counterexample, and each run is made once while the tree stays the same", async () => {
  const { verdict, logs, check, write } = await answered("--challenge");
  expect(verdict).toMatchObject({ passed: false, challenges: { failed: [{ tag: "AC-1.1", expected: "it quoted" }] } });
  expect(
    ["Running node --test", "Running the challenges"].map((step) => logs.filter((log) => log.includes(step)).length),
  ).toEqual([1, 1]);
  write(await sampleFiles("push-2"));
  expect((await check()).stderr).toContain("Running node --test");
});

test("a challenge cannot change a committed file, nor be put into one outside the checkout", async () => {
  const { root, write } = await project({
    ...(await sampleFiles("shop")),
    "package.json": '{ "type": "module", "scripts": { "test": "node --test" } }',
  });
  const outside = scratch({ "a.test.js": "" });
  write(await sampleFiles("push-2"));
  for (const args of [
    ["add", "."],
    ["commit", "--quiet", "-m", "Work"],
  ])
    await git(root, args);
  const [head, before] = [await git(root, ["rev-parse", "HEAD"]), await git(root, ["rev-parse", "HEAD^"])];
  const code = `test("challenge 1", async () => {
    const { rmSync, writeFileSync } = await import("node:fs");
    writeFileSync("${ORDERS}", ""); writeFileSync("new.js", ""); rmSync("README.md");
  });`;
  const challenges = ["test/orders.test.js", join("../../..", outside.root, "a.test.js")].map((path) => ({
    id: path,
    number: 1,
    path,
    code,
  }));
  const config = { ...DEFAULT_CONFIG, checks: { ...DEFAULT_CONFIG.checks, mutants: 0 } };
  const evidence = await gatherEvidence({ root, where: "in-place", commits: { head, before }, config, challenges });
  expect(evidence.challenges.map(({ outcome }) => outcome)).toEqual(["passed", "unloaded"]);
  expect([await git(root, ["status", "--porcelain"]), existsSync(join(root, "new.js"))]).toEqual(["", false]);
  expect(readFileSync(join(outside.root, "a.test.js"), "utf8")).toBe("");
});
