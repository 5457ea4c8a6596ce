import { expect, test } from "vitest";
import { finishRun } from "../../src/sandbox/workflows.ts";
import { underContract } from "../support/under-contract.ts";
import { createWorld, ONE_TASK_ISSUE, TWO_TASK_ISSUE } from "../support/world.ts";

async function dispatched() {
  const world = await createWorld({ config: "implementer: agent.yml\n", files: { ".github/workflows/agent.yml": "" } });
  const goal = await world.underContract(TWO_TASK_ISSUE);
  const runs = () => world.repo.runs.filter(({ file }) => file === "agent.yml");
  const end = (conclusion, createdAt = runs().at(-1).createdAt) => {
    finishRun(world.repo, Object.assign(runs().at(-1), { createdAt }), conclusion, {});
    return world.settle();
  };
  return { world, goal, runs, end };
}

test("a run that fails with no pull request is asked about, and can be dispatched again", async () => {
  const { world, goal, runs, end } = await dispatched();
  await end("failure");
  expect(world.said(goal)).toMatch(/did not succeed, and no open pull request.*actions\/runs.*1\. Dispatch it again/s);
  await world.admin.comment(goal, "/tl choose 1");
  expect([runs().length, world.labels(goal)]).toEqual([2, ["throughline", ":building"]]);
  await end("failure");
  await world.admin.comment(goal, "/tl choose 2");
  expect([runs().length, world.labels(goal)]).toEqual([2, ["throughline", ":building"]]);
  await world.expectSettled();
});

test("a run that succeeds is given a quarter of an hour for its pull request", async () => {
  const { world, goal, end } = await dispatched();
  await end("success");
  expect(world.keys(goal)).toEqual(["status"]);
  await end("success", new Date(Date.now() - 16 * 60_000).toISOString());
  expect(world.said(goal)).toContain("has ended, and no open pull request");
});

test("a run that fails after it has opened its pull request is not asked about", async () => {
  const { world, goal, end } = await dispatched();
  await world.propose(`Closes #${world.tasks(goal)[0]}`, "push-2");
  await end("failure");
  expect(world.keys(goal)).toEqual(["status"]);
});

test("a sub-issue says how to close it, and names finished tasks on its files", async () => {
  const world = await createWorld();
  const [first] = world.tasks(await world.underContract(TWO_TASK_ISSUE));
  await world.admin.merge(await world.propose(`Closes #${first}`, "push-2"));
  const [later] = world.tasks(await world.underContract(TWO_TASK_ISSUE));
  expect(world.issue(later).body).toMatch(
    new RegExp(`### Verify.*### Direction.*on the same files\n\n- #${first} .*\`Closes #${later}\`\\.$`, "s"),
  );
});

test("a command in a review is run once, with its author's rights", async () => {
  const { world, closes } = await underContract();
  const pull = await world.propose(closes, "push-1");
  await world.triager.review(pull, { state: "COMMENTED", body: "/tl accept AC-2 fine by me" });
  expect([world.check(pull).state, world.said(pull)]).toEqual(["failure", expect.stringContaining("needs write")]);
  await world.admin.review(pull, { state: "APPROVED", body: "Good.\r\n\r\n/tl accept AC-2 checked by hand" });
  expect([world.check(pull).state, world.said(pull)]).toEqual(["success", expect.stringMatching(/^Done, as/)]);
  await world.expectSettled();
});

test("a goal wakes a pull request that was linked to it with no event", async () => {
  const world = await createWorld();
  const goal = await world.underContract(ONE_TASK_ISSUE);
  const pull = await world.propose("", "push-1");
  await world.admin.link(pull, [goal]);
  await world.pass(goal);
  expect(world.check(pull).state).toBe("failure");
});
