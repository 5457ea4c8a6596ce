import { expect, test } from "vitest";
import { createWorld, ONE_TASK_ISSUE, TWO_TASK_ISSUE, VAGUE_ISSUE } from "../support/world.ts";

test("a sweep catches a lost label, a lost `start` and a lost merge, and then has nothing to write", async () => {
  const world = await createWorld();
  const merged = await world.start(TWO_TASK_ISSUE);
  world.sandbox.webhooks.faultFor = () => "drop";
  await world.admin.merge(world.specPull(merged));
  const labelled = await world.start(VAGUE_ISSUE);
  const commanded = await world.reporter.openIssue(VAGUE_ISSUE);
  await world.writer.comment(commanded, "/tl start");
  await world.sweep();
  expect([world.tasks(merged).length, world.keys(labelled), world.keys(commanded)]).toEqual([
    2,
    ["round-1"],
    ["round-1"],
  ]);

  const from = world.sandbox.wire.exchanges.length;
  await world.sweep();
  expect(world.sandbox.wire.exchanges.slice(from).filter(({ isWrite }) => isWrite)).toEqual([]);
});

test("a sweep leaves the last 30% of the rate limit to events", async () => {
  const world = await createWorld();
  world.sandbox.webhooks.faultFor = () => "drop";
  const goal = await world.start(VAGUE_ISSUE);
  world.sandbox.tokens.used.set("throughline[bot] example", 3_600);
  await world.sweep();
  expect(world.keys(goal)).toEqual([]);
  await world.pass(goal);
  expect(world.keys(goal)).toEqual(["round-1"]);
});

test("a merge group inherits the verdicts of all the pull requests in it", async () => {
  const world = await createWorld();
  const goal = await world.underContract(ONE_TASK_ISSUE);
  const pulls = [
    await world.propose("", { a: "a" }),
    await world.propose(`Closes #${goal}`, "push-1"),
    await world.propose("", { b: "b" }),
  ];
  const conclusions = [];
  for (const pull of pulls) {
    const commit = await world.admin.enqueue(pull);
    conclusions.push(world.repo.checkRuns.findLast(({ sha }) => sha === commit).conclusion);
  }
  expect(conclusions).toEqual(["success", "failure", "failure"]);
});

test("the check run points at the test that proves nothing, and can be run again", async () => {
  const world = await createWorld();
  const pull = await world.propose(`Closes #${await world.underContract(ONE_TASK_ISSUE)}`, "push-1");
  const first = world.repo.checkRuns.at(-1);
  expect(first.annotations).toMatchObject([
    { path: "test/spreadsheet.test.js", start_line: 9, message: expect.stringContaining("AC-1.2") },
  ]);
  await world.writer.rerunCheck(pull);
  expect(world.repo.checkRuns.at(-1)).toMatchObject({
    id: expect.toSatisfy((id) => id > first.id),
    conclusion: "failure",
    annotations: first.annotations,
  });
});

test("a sweep reads past the first hundred changes", async () => {
  const world = await createWorld();
  world.sandbox.webhooks.faultFor = () => "drop";
  const goal = await world.reporter.openIssue(VAGUE_ISSUE);
  await world.writer.comment(goal, "/tl start");
  for (let count = 0; count < 100; count++) await world.stranger.hasty.openIssue(VAGUE_ISSUE);
  await world.sweep();
  expect(world.keys(goal)).toEqual(["round-1"]);
});

test("among many quiet goals, a sweep looks at the one whose seven days have just run out", async () => {
  const world = await createWorld();
  world.sandbox.webhooks.faultFor = () => "drop";
  for (let count = 0; count < 40; count++) await world.admin.hasty.openIssue(VAGUE_ISSUE, ["throughline"]);
  const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();
  for (const issue of world.repo.issues) issue.updatedAt = daysAgo([5, 25].includes(issue.number) ? 7.01 : 3);
  await world.sweep();
  expect([world.keys(5), world.keys(25)]).toEqual([["round-1"], ["round-1"]]);
  expect(world.repo.issues.filter(({ comments }) => comments.length > 0).length).toBeLessThan(20);
});
