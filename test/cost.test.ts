import { expect, test } from "vitest";
import { interviewRounds, sweepOf } from "../bench/speed/requests.js";
import { createWorld, ONE_TASK_ISSUE, VAGUE_ISSUE } from "./support/world.ts";

test.each([
  ["a round of the interview", interviewRounds],
  ["a sweep of quiet goals", () => sweepOf(30)],
])("%s keeps to its number of requests", async (_, measure) => {
  const rows = await measure();
  expect(rows).not.toEqual([]);
  expect(rows.filter(({ figure, limit }) => figure > limit)).toEqual([]);
});

test("the merge of a spec reads no other goal", async () => {
  const world = await createWorld();
  await world.start(VAGUE_ISSUE);
  const goal = await world.start(ONE_TASK_ISSUE);
  const { exchanges } = world.sandbox.wire;
  exchanges.length = 0;
  await world.admin.merge(world.specPull(goal));
  expect(world.labels(goal)).toContain(":building");
  expect(exchanges.filter(({ response }) => JSON.stringify(response ?? "").includes(VAGUE_ISSUE.body))).toEqual([]);
});

test("a crowd of strangers costs a few requests, and a maintainer among them is still heard", async () => {
  const world = await createWorld();
  const goal = await world.start(VAGUE_ISSUE);
  world.sandbox.webhooks.faultFor = () => "drop";
  for (let count = 0; count < 150; count++) world.sandbox.person(world.repo, `stranger-${count}`).comment(goal, "+1");
  await world.triager.comment(goal, ONE_TASK_ISSUE.body);
  const requests = await world.pass(goal);
  expect(requests.filter(({ route }) => route.includes("/collaborators")).length).toBeLessThan(30);
  expect(world.keys(goal)).toHaveLength(2);
});
