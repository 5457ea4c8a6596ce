import { expect, test } from "vitest";
import { createWorld, ONE_TASK_ISSUE, TWO_TASK_ISSUE, VAGUE_ISSUE } from "../support/world.ts";

/** Runs passes until one ends without an error, as the queue's retries would. */
async function recover(world) {
  for (let tries = 0; tries < 40; tries++) {
    if (await world.pass().catch(() => undefined)) return;
  }
  throw new Error("The passes never succeeded.");
}

test("repeated and reordered deliveries make one of each thing", async () => {
  const world = await createWorld();
  const { webhooks } = world.sandbox;
  webhooks.faultFor = () => "repeat";
  const goal = await world.start(TWO_TASK_ISSUE);
  webhooks.faultFor = () => "hold";
  await world.admin.merge(world.specPull(goal));
  webhooks.faultFor = () => "repeat";
  webhooks.release();
  await world.settle();
  expect([world.repo.issues.length, world.keys(goal)]).toEqual([4, ["status"]]);
});

test.each(["fail", "fail-after"])(
  "when every write meets a 502 once (%s), the goal still ends with one of each thing",
  async (fault) => {
    const world = await createWorld();
    const seen = new Set();
    world.sandbox.wire.faultFor = ({ method, route, body }) => {
      const write = JSON.stringify([method, route, body?.title ?? body?.labels ?? body?.sub_issue_id]);
      if (method === "GET" || route.startsWith("/app") || seen.has(write)) return undefined;
      seen.add(write);
      return fault;
    };
    const goal = await world.reporter.openIssue(TWO_TASK_ISSUE);
    await world.admin.hasty.label(goal, "throughline");
    await recover(world);
    await world.admin.hasty.merge(world.specPull(goal));
    await recover(world);

    expect(seen.size).toBeGreaterThan(10);
    expect([world.repo.issues.length, world.tasks(goal), world.keys(goal)]).toEqual([4, [3, 4], ["status"]]);
    expect([world.issue(4).blockedBy.length, world.labels(3), world.labels(goal)]).toEqual([
      1,
      [":ready"],
      ["throughline", ":building"],
    ]);
    await world.expectSettled();
  },
);

test("a comment repeated because a read lagged is taken away again", async () => {
  const world = await createWorld();
  const goal = await world.start(VAGUE_ISSUE);
  world.sandbox.wire.faultFor = ({ method, route }) =>
    method === "GET" && route.endsWith("/comments") ? "lag" : undefined;
  await world.pass(goal);
  world.sandbox.wire.faultFor = () => undefined;
  await world.pass(goal);
  expect(world.keys(goal)).toEqual(["round-1"]);
});

test("with its records deleted, a goal resumes from what GitHub shows, and runs no command again", async () => {
  const world = await createWorld();
  const goal = await world.underContract(TWO_TASK_ISSUE);
  await world.writer.comment(goal, "/tl stop");
  await world.writer.unlabel(goal, "throughline:paused");
  const before = world.said(goal, "status");
  await world.admin.deleteComment(world.posts(goal)[0].id);
  expect([world.said(goal, "status"), world.labels(goal), world.repo.issues.length]).toEqual([
    before,
    ["throughline", ":building"],
    4,
  ]);
});

test("an answer on the second page of a thread is read", async () => {
  const world = await createWorld();
  const goal = await world.start(VAGUE_ISSUE);
  world.sandbox.webhooks.faultFor = () => "drop";
  for (let count = 0; count < 120; count++) world.stranger.hasty.comment(goal, "+1");
  world.sandbox.webhooks.faultFor = () => undefined;
  await world.reporter.comment(goal, ONE_TASK_ISSUE.body);
  expect(world.keys(goal)).toHaveLength(2);
});

test("a delivery with a bad signature is refused", async () => {
  const { app } = await createWorld();
  const headers = {
    "content-type": "application/json",
    "x-github-event": "issues",
    "x-github-delivery": "1",
    "x-hub-signature-256": `sha256=${"0".repeat(64)}`,
  };
  expect((await fetch(app.webhookUrl, { method: "POST", headers, body: "{}" })).status).toBe(400);
});
