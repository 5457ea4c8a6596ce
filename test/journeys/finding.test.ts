import { expect, test } from "vitest";
import { startRun } from "../../src/sandbox/workflows.ts";
import { underContract } from "../support/under-contract.ts";
import { createWorld, TWO_TASK_ISSUE } from "../support/world.ts";

const GOAL = 1;

test("a pull request that is linked with no keyword is held to the contract, and its goal finds it", async () => {
  const { world } = await underContract();
  const pull = await world.propose("", "push-1", "work");
  await world.implementer.link(pull, [GOAL]);
  await world.sweep();
  expect(world.check(pull)).toMatchObject({ state: "failure", title: "1 of 2 criteria proved: 1 to go" });
  expect(world.said(GOAL, "status")).toContain(`#${pull}`);

  await world.writer.comment(pull, "/tl accept contract unrelated");
  expect([world.check(pull).state, world.said(pull)]).toEqual(["failure", expect.stringContaining("sidebar")]);
  await world.implementer.link(pull, []);
  await world.writer.comment(pull, "/tl accept contract unrelated");
  expect(world.check(pull).state).toBe("neutral");
});

test("a merge queue does not inherit a pass from before the link", async () => {
  const { world } = await underContract();
  const pull = await world.propose("", "push-1");
  await world.implementer.link(pull, [GOAL]);
  const commit = await world.admin.enqueue(pull);
  expect(world.repo.checkRuns.findLast(({ sha }) => sha === commit).conclusion).toBe("failure");
});

test("a goal is finished by a pull request that its timeline does not show", async () => {
  const { world, closes } = await underContract();
  const pull = await world.propose(closes, "push-2");
  world.issue(GOAL).events.splice(0, Infinity, ...world.issue(GOAL).events.filter((event) => !("source" in event)));
  await world.admin.merge(pull);
  expect([world.labels(GOAL), world.isOpen(GOAL)]).toEqual([expect.arrayContaining([":done"]), false]);
});

test("a read that is seen to lag is not believed about the goal's tasks either", async () => {
  const world = await createWorld();
  await world.underContract(TWO_TASK_ISSUE);
  const pull = await world.propose("Closes #3", "push-1");
  let queries = 0;
  world.sandbox.wire.faultFor = ({ route }) => (route === "/graphql" && ++queries === 1 ? "lag" : undefined);
  await world.admin.comment(GOAL, "/tl abort");
  expect(world.said(GOAL, "status")).toContain(`Left open, and unmerged: #${pull}.`);
});

test("evidence is found while the search index lacks its run, and when many runs have come since", async () => {
  const { world, closes } = await underContract();
  const pull = await world.propose("", "push-2");
  const run = Object.assign(world.repo.runs.at(-1), { isUnindexed: true });
  await world.implementer.edit(pull, { body: closes });
  expect(world.check(pull).state).toBe("success");

  run.isUnindexed = false;
  for (let count = 0; count < 40; count++)
    startRun(world.repo, { ...run, head: { ...run.head, branch: "other", sha: "0".repeat(40) } });
  await world.writer.comment(pull, "/tl verify");
  expect(world.check(pull).state).toBe("success");
});

test("a run that awaits approval is named as that", async () => {
  const { world, closes } = await underContract();
  const pull = await world.propose("", "push-2");
  world.repo.runs.at(-1).conclusion = "action_required";
  await world.implementer.edit(pull, { body: closes });
  expect([world.check(pull).state, world.said(pull)]).toEqual([
    "pending",
    expect.stringContaining("Approve workflows to run"),
  ]);
});
