import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { redisQueue } from "../../src/hosts/app/queue/redis.ts";
import { freePort } from "../support/free-port.js";
import { describeQueue } from "../support/queue-contract.ts";
import { appEnvironment, serve } from "../support/serve.ts";
import { createWorld, TWO_TASK_ISSUE, VAGUE_ISSUE } from "../support/world.ts";

const GOALS = 8;

async function startRedis(port) {
  const server = execa("redis-server", ["--port", String(port), "--bind", "127.0.0.1", "--save", ""], {
    reject: false,
  });
  const kill = () => server.kill("SIGKILL") && server;
  onTestFinished(() => void kill());
  await vi.waitFor(() => execa("redis-cli", ["-h", "127.0.0.1", "-p", String(port), "ping"]), 10_000);
  return { kill, url: `redis://127.0.0.1:${port}` };
}

describe("the Redis queue", () => {
  describeQueue(async (handle) =>
    redisQueue((await startRedis(await freePort())).url, handle, { onError() {}, onReconnect() {} }),
  );
});

test("three processes end a burst right, though one is killed mid-pass and Redis comes back empty", {
  timeout: 400_000,
}, async () => {
  const world = await createWorld({ hasApp: false });
  const { sandbox, admin, reporter, repo } = world;
  const port = await freePort();
  const redis = await startRedis(port);
  const apps = [1, 2, 3].map(() => serve({ ...appEnvironment(sandbox), REDIS_URL: redis.url, SWEEP_MINUTES: "0.25" }));
  const urls = await Promise.all(apps.map(({ listening }) => listening));
  sandbox.webhooks.urls = urls;
  sandbox.webhooks.faultFor = () => "repeat";
  const eventually = (assertion) =>
    vi.waitFor(
      () => {
        sandbox.tokens.used.clear();
        return assertion();
      },
      { timeout: 150_000, interval: 250 },
    );

  // The first request to open a pull request is held while its sender is found and killed.
  let killed;
  sandbox.wire.faultFor = async ({ method, route, clientPort }) => {
    if (killed || method !== "POST" || !route.endsWith("/pulls")) return undefined;
    killed = "soon";
    const { stdout } = await execa("ss", ["--tcp", "--processes", "--no-header", `sport = :${clientPort}`]);
    killed = apps.find(({ child }) => stdout.includes(`pid=${child.pid},`));
    killed.child.kill("SIGKILL");
    return undefined;
  };
  const goals = [];
  for (let count = 0; count < GOALS; count++) goals.push(await reporter.hasty.openIssue(TWO_TASK_ISSUE));
  const vague = await reporter.hasty.openIssue(VAGUE_ISSUE);
  await Promise.all([...goals, vague].map((goal) => admin.hasty.label(goal, "throughline")));
  await eventually(() =>
    expect(goals.map((goal) => world.labels(goal).at(-1))).toEqual(Array(GOALS).fill(":spec-review")),
  );
  expect((await killed.child).signal).toBe("SIGKILL");

  let restarted;
  sandbox.wire.faultFor = async ({ method, route }) => {
    if (!restarted && method === "POST" && route.endsWith("/issues"))
      restarted = redis
        .kill()
        .then(() => sleep(1_000))
        .then(() => startRedis(port));
    return undefined;
  };
  for (const goal of goals) await admin.hasty.merge(world.specPull(goal));
  reporter.hasty.comment(vague, "3a");
  await eventually(() => expect(restarted).toBeDefined());
  await restarted;
  await eventually(() => {
    expect(goals.map((goal) => world.said(goal).split("\n")[0])).toEqual(
      Array(GOALS).fill("### Building: 0 of 2 tasks done"),
    );
    expect(world.keys(vague)).toEqual(["round-1", "round-2"]);
  });
  await sleep(5_000);

  expect(repo.issues).toHaveLength(GOALS * 4 + 1);
  for (const goal of goals) {
    const [first, second] = world.tasks(goal);
    expect([world.keys(goal), world.labels(first), world.issue(second).blockedBy.length]).toEqual([
      ["status"],
      [":ready"],
      1,
    ]);
  }
  expect(
    sandbox.wire.exchanges.filter(({ method, route }) => method === "DELETE" && route.includes("comments")),
  ).toEqual([]);
  const survivors = urls.filter((_, index) => apps[index] !== killed);
  for (const url of survivors) expect((await fetch(new URL("/readyz", url))).status).toBe(200);
});
