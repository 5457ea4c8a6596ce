import { expect, test } from "vitest";
import { underContract } from "../support/under-contract.ts";
import { createWorld, ONE_TASK_ISSUE, TWO_TASK_ISSUE } from "../support/world.ts";

const CONFIG = ".github/throughline.yml";

test.each([
  ["is not YAML", "requireContract: ["],
  ["is too large", `# ${"a".repeat(1_100_000)}`],
])("while the config %s, no pull request is waved through, and its repair can be accepted", async (_, broken) => {
  const world = await createWorld({ config: "requireContract: true\n" });
  const pull = await world.propose("", { a: "a" });
  await world.admin.push("main", { [CONFIG]: broken });
  expect([world.check(pull).state, world.check(await world.propose("", { b: "b" })).state]).toEqual([
    "failure",
    "pending",
  ]);
  await world.expectSettled();

  const repair = await world.propose("", { [CONFIG]: "requireContract: true\n" });
  await world.admin.comment(repair, "/tl accept protected mends the config");
  expect(world.check(repair).state).toBe("neutral");
});

test("a pull request that comes under a contract and cannot be judged stops passing", async () => {
  const { world, closes } = await underContract();
  const pull = await world.propose("", "push-1");
  const { authorize } = world.sandbox.tokens;
  world.sandbox.tokens.authorize = (header, scopes, level) =>
    authorize(header, scopes.includes("actions") ? ["none"] : scopes, level);
  await world.implementer.edit(pull, { body: closes });
  expect(world.check(pull)).toMatchObject({
    state: "pending",
    summary: expect.stringContaining("lacks the permission"),
  });
});

test("a second pull request cannot pass a commit whose first is halted before any verdict", async () => {
  const { world, closes } = await underContract();
  const first = await world.propose("", "push-1", "work");
  await world.writer.label(first, "throughline:paused");
  await world.implementer.edit(first, { body: closes });
  await world.admin.push("other", { a: "a" });
  const second = await world.implementer.openPull({ title: "The same", body: "", head: "work", base: "other" });
  expect(world.check(first).state).toBe("pending");
  expect((await world.pass(first, second)).filter(({ isWrite }) => isWrite)).toEqual([]);
});

test("a pull request that is halted before any verdict stays bound when its keyword is taken out", async () => {
  const { world, closes } = await underContract();
  const pull = await world.propose("", "push-1");
  await world.writer.label(pull, "throughline:paused");
  for (const body of [closes, ""]) await world.implementer.edit(pull, { body });
  expect([world.check(pull).state, world.said(pull)]).toEqual([
    "pending",
    "### Not judged yet\n\nThis is paused. **Next:** comment `/tl start` to resume.",
  ]);
  await world.writer.comment(pull, "/tl start");
  expect([world.check(pull).state, world.keys(pull)]).toEqual(["failure", ["verdict"]]);
});

test("a locked pull request is still judged, and its commands run once, with no reaction", async () => {
  const { world, closes } = await underContract();
  const pull = await world.propose(closes, "push-1");
  world.issue(pull).isLocked = true;
  const command = await world.writer.comment(pull, "/tl accept AC-2 checked by hand");
  expect([world.check(pull).state, world.reactions(pull, command)]).toEqual(["success", []]);
  await world.expectSettled();
});

test("a locked pull request with no record runs no command, since it could not show that it had", async () => {
  const world = await createWorld();
  const pull = await world.propose("", { a: "a" });
  world.issue(pull).isLocked = true;
  await world.writer.comment(pull, "/tl verify\n/tl stop");
  expect(world.labels(pull)).toEqual([]);
  await world.expectSettled();
});

test("taking the label off a goal of the short path frees no pull request", async () => {
  const world = await createWorld();
  const goal = await world.reporter.openIssue(ONE_TASK_ISSUE);
  for (const verb of ["quick", "approve"]) await world.writer.comment(goal, `/tl ${verb}`);
  const pull = await world.propose(`Closes #${goal}`, "push-1");
  await world.triager.unlabel(goal, "throughline");
  await world.pass(pull);
  expect(world.check(pull).state).toBe("pending");
});

test("a merged pull request keeps its verdict through a broken config", async () => {
  const { world, closes } = await underContract();
  const pull = await world.propose(closes, "push-2");
  await world.admin.merge(pull);
  await world.admin.push("main", { [CONFIG]: "checks: [" });
  await world.pass(pull);
  expect(world.check(pull).state).toBe("success");
});

test("a contract broken on the base takes a task's green back, and its goal and its amendment come to rest", async () => {
  const world = await createWorld();
  const goal = await world.underContract(TWO_TASK_ISSUE);
  const pull = await world.propose(`Closes #${world.tasks(goal)[0]}`, "push-2");
  await world.writer.comment(goal, "/tl amend remove AC-3");
  await world.admin.close(goal);
  const spec = "specs/1-make-the-orders-export-safe-for/spec.md";
  await world.admin.push("main", { [spec]: (await world.file("main", spec)).replace("header", "first") });
  expect(world.check(pull).state).toBe("pending");
});

test("a number too large for any issue does not keep a pull request from being judged", async () => {
  const { world, closes } = await underContract();
  const pull = await world.propose(`${closes}, closes #3000000000`, "push-1");
  expect(world.check(pull).state).toBe("failure");
});
