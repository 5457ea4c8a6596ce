import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { passthroughProvider } from "../../src/model/passthrough.ts";
import { listTree } from "../../src/sandbox/git.ts";
import { parseMarkdown, textOf } from "../../src/thread/markdown.ts";
import { sampleGoal } from "../support/goals.ts";
import { scratch } from "../support/project.ts";
import { createWorld } from "../support/world.ts";

test.each([
  ["auth", 0, "`POST /signup`"],
  ["dashboard", 0, "한국 시간 자정"],
  ["gateway", 2, "429"],
])("a capable model's answers take the %s goal to a contract in one round", async (name, subIssues, phrase) => {
  const { files, issue, reply, answers } = sampleGoal(name);
  const { root } = scratch();
  cpSync(answers, root, { recursive: true });
  const world = await createWorld({ provider: passthroughProvider(root), files });
  const goal = await world.start(issue);
  const round = parseMarkdown(world.said(goal).replace(/<\/summary>[\s\S]*/, ""))
    .root.children.map(textOf)
    .join("\n");
  expect(round.length).toBeLessThanOrEqual(1_200);

  await world.reporter.comment(goal, reply);
  expect([world.keys(goal), world.check(world.specPull(goal)).state]).toEqual([["round-1", "status"], "success"]);
  await world.admin.merge(world.specPull(goal));
  const { path } = (await listTree(world.repo, "main", true)).find((entry) => entry.path.endsWith("contract.md"));
  const contract = await world.file("main", path);
  expect([contract, contract.split("\n").length < 60]).toEqual([expect.stringContaining(phrase), true]);
  expect(world.tasks(goal).map((task) => world.issue(task).body)).toEqual(
    Array(subIssues).fill(expect.stringMatching(/Done when[\s\S]*Must not[\s\S]*Guidance/)),
  );
  await world.expectSettled();
});
