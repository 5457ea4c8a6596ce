import { execa } from "execa";
import { expect, test } from "vitest";
import { ACTIONS_BOT, connect } from "../../src/github/client.ts";
import { watcher } from "../../src/hosts/remote/watch.ts";
import { asUser } from "../support/as-user.ts";
import { CLI } from "../support/project.ts";
import { createWorld, TWO_TASK_ISSUE, VAGUE_ISSUE } from "../support/world.ts";

test("status, log and monitor show what the App has done, as plain text, and write nothing", async () => {
  const world = await createWorld();
  const goal = await world.underContract(TWO_TASK_ISSUE);
  await world.propose("Closes #3", "push-1");
  await world.start({ ...VAGUE_ISSUE, title: "Orders \u001b[2Jexport" });
  const { run } = await asUser(world, { THROUGHLINE_APP: "throughline" });
  const from = world.sandbox.wire.exchanges.length;

  expect((await run("status", "--line")).stdout).toBe("1 building, 1 interview");
  expect((await run("status", String(goal))).stdout).toMatchInlineSnapshot(`
    "#1 building: Make the orders export safe for spreadsheets
    Ambiguity 0.17
    T-1 #3 (ready) Make the orders export safe for spreadsheets
      └ #5 open · 1 failed · drift 0.00 · 1 of 2 criteria proved: 1 to go
    T-2 #4 (after T-1) Nice to have: totals have two decimals, so 5 is written as 5.00

    Building: 0 of 2 tasks done (details).

    Next: get a green verdict on #5."
  `);
  const events = (await run("log", String(goal), "--json")).stdout.split("\n").map((line) => JSON.parse(line));
  expect(events.map(({ item, type }) => `${item} ${type}`)).toEqual(
    expect.arrayContaining(["1 started", "1 concluded", "5 verdict", "5 attempts"]),
  );
  expect((await run("log", String(goal))).stdout).toMatch(/^\d{4}-\d\d-\d\d [\d:]{8} #1 started owner="admin"$/m);
  const { stdout } = await run("monitor", String(goal));
  expect(stdout).toMatch(
    /#6 interview: Orders \[2Jexport\n› #1 building.*Ambiguity.*1 failed · drift 0\.00.*AC-3 .*#5 verdict/s,
  );
  expect(stdout).not.toContain("\u001b");
  expect(world.sandbox.wire.exchanges.slice(from).filter(({ isWrite }) => isWrite)).toEqual([]);
});

test("a person without push access is told that it is needed", async () => {
  const world = await createWorld();
  const goal = await world.start(VAGUE_ISSUE);
  await world.writer.comment(goal, "/tl stop");
  const { run } = await asUser({ ...world, admin: world.stranger }, { THROUGHLINE_APP: "throughline" });
  expect(await run("status", String(goal))).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/^.*needs push access to example\/shop.*$/),
  });
});

test("in a terminal, monitor's arrows choose a goal, and q gives the screen back", async () => {
  const world = await createWorld();
  for (const title of ["First", "Second"]) await world.start({ ...VAGUE_ISSUE, title });
  const { root, env } = await asUser(world, { THROUGHLINE_APP: "throughline" });
  const asTerminal = `Object.assign(process.stdout, { isTTY: true, hasColors: () => false, columns: 80, rows: 24 });
    Object.assign(process.stdin, { isTTY: true, setRawMode: () => process.stdin });`;
  const monitor = execa("node", ["--import", `data:text/javascript,${asTerminal}`, CLI, "monitor"], { cwd: root, env });
  let screen = "";
  monitor.stdout.on("data", (chunk) => {
    screen += chunk;
  });
  const chosen = () => screen.match(/› #\d+ interview: \w+/g)?.at(-1);

  for (const [key, goal] of [
    ["", "Second"],
    ["\u001b[B", "First"],
    ["k", "Second"],
  ]) {
    monitor.stdin.write(key);
    await expect.poll(chosen, { timeout: 30_000 }).toContain(goal);
  }
  monitor.stdin.end("q");
  expect((await monitor).stdout.endsWith("\u001b[?25h\u001b[?1049l")).toBe(true);
});

test("run carries a goal on with a person's token, and the App takes it from there", async () => {
  const world = await createWorld({ hasApp: false });
  const goal = await world.start(TWO_TASK_ISSUE);
  const { run } = await asUser(world);
  expect(await run("run")).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("--provider rules") });
  expect((await run("run", "--dry-run", "--provider", "rules")).stdout).toMatch(
    /^#1 would begin with: a change \(comment\)$/,
  );
  expect(world.issue(goal).comments).toEqual([]);

  await run("run", "--provider", "rules");
  expect(world.status(world.specPull(goal)).state).toBe("success");
  await world.admin.merge(world.specPull(goal));
  await run("run", String(goal), "--provider", "rules");
  expect((await run("run", "--provider", "rules")).stdout).toBe("There is nothing to do.");
  await world.pass(goal);
  expect([world.tasks(goal), world.issue(goal).comments.length]).toEqual([[3, 4], 1]);
});

test("an App's thread is never mistaken for one that has not begun", async () => {
  const world = await createWorld();
  const goal = await world.start(VAGUE_ISSUE);
  const { exitCode, stderr } = await (await asUser(world)).run("run", String(goal), "--provider", "rules");
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("set THROUGHLINE_APP=throughline.")]);
});

test("watching costs one request a look while nothing changes, and none near the rate limit", async () => {
  const world = await createWorld();
  const goal = await world.start(VAGUE_ISSUE);
  const { env } = await asUser(world);
  const access = { baseUrl: env.GITHUB_API_URL, token: async () => env.GITHUB_TOKEN };
  const github = connect(
    access,
    { owner: "example", repo: "shop" },
    { ...ACTIONS_BOT, peer: world.sandbox.hub.app.bot.id },
  );
  let now = 0;
  const look = watcher(github, () => now);
  const costOfLook = async () => {
    now += 60_000;
    const from = world.sandbox.wire.exchanges.length;
    await look(goal);
    return world.sandbox.wire.exchanges.length - from;
  };
  await costOfLook();
  expect(await costOfLook()).toBe(1);
  await world.reporter.comment(goal, "defaults");
  expect(await costOfLook()).toBeGreaterThan(1);
  github.quota.left.set("core", { share: 0.2, until: Number.POSITIVE_INFINITY });
  expect([await costOfLook(), (await look(goal)).note]).toEqual([0, "Waiting for the rate limit"]);
});
