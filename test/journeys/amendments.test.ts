import { expect, test } from "vitest";
import { createWorld, ONE_TASK_ISSUE, TWO_TASK_ISSUE } from "../support/world.ts";

const BRANCH = "throughline/amend-1";
const SPEC = "specs/1-make-the-orders-export-safe-for/spec.md";

async function building() {
  const world = await createWorld();
  const goal = await world.underContract(TWO_TASK_ISSUE);
  const amend = async (text) => {
    await world.writer.comment(goal, `/tl amend ${text}`);
    return world.repo.issues.findLast(({ pull }) => pull?.head.branch === BRANCH)?.number;
  };
  return { world, goal, amend, tasks: world.tasks(goal) };
}

test("an amendment shows what it weakens, and on its merge an open pull request is judged again", async () => {
  const { world, goal, amend, tasks } = await building();
  const pull = await world.propose(`Closes #${tasks[0]}`, "push-1");
  const amendment = await amend("remove AC-2");
  expect(world.issue(amendment).body).toMatchInlineSnapshot(`
    "Version 2 of the contract for #1.

    **It weakens, or may weaken:**

    - AC-2 is removed: \`exportOrders([])\` returns only the header line.

    **Next:** @admin, merge to put it in force, or close it to keep version 1. On a merge, the tasks that it affects are updated, and open pull requests are judged again."
  `);
  expect(world.check(amendment)).toMatchObject({
    state: "success",
    title: "The amendment is valid, and weakens the contract",
  });
  expect(world.said(goal, "status")).toContain(`merge or close the amendment #${amendment}`);
  expect(world.check(pull).state).toBe("failure");
  await world.expectSettled();

  await world.admin.merge(amendment);
  expect(world.check(pull).state).toBe("success");
  expect(await world.file("main", SPEC.replace("spec.md", "contract.md"))).toContain("Version: 2");
  await world.expectSettled();
});

test("only the task that is affected is rewritten and reopened, and notes above it stay", async () => {
  const { world, amend, tasks } = await building();
  const [first, second] = tasks;
  await world.admin.merge(await world.propose(`Closes #${first}`, "push-2"));
  await world.writer.edit(first, { body: `Ask accounting.\n\n${world.issue(first).body}` });
  const untouched = world.issue(second).body;

  await world.admin.merge(await amend("AC-2: `exportOrders([])` returns the header and a line break."));
  expect([world.isOpen(first), world.labels(first), world.issue(second).body]).toEqual([true, [":ready"], untouched]);
  expect(world.issue(first).body).toMatch(/^Ask accounting\..*the header and a line break/s);
  await world.expectSettled();
});

test("a task that is dropped is closed as not planned, and nothing goes green against it", async () => {
  const { world, goal, amend, tasks } = await building();
  await world.admin.merge(await amend("remove AC-3"));
  expect(world.issue(tasks[1]).stateReason).toBe("not_planned");
  const late = await world.propose(`Closes #${tasks[1]}`, "push-3");
  expect(world.check(late)).toMatchObject({
    state: "pending",
    summary: expect.stringContaining("no longer in the plan"),
  });
  await world.admin.merge(await world.propose(`Closes #${tasks[0]}`, "push-2"));
  expect(world.labels(goal)).toEqual(["throughline", ":done"]);
});

test("a hand edit that changes the goal gets no contract, and a closed amendment stays closed", async () => {
  const { world, amend } = await building();
  const amendment = await amend("remove AC-2");
  await world.writer.push(BRANCH, {
    [SPEC]: (await world.file(BRANCH, SPEC)).replace(/(## Goal\n\n).*/, "$1Anything."),
  });
  expect(world.check(amendment)).toMatchObject({
    state: "failure",
    summary: expect.stringContaining("cannot change the goal"),
  });
  await world.writer.close(amendment);
  await world.expectSettled();
  expect(world.repo.issues.filter(({ pull, closedAt }) => pull && !closedAt)).toEqual([]);
});

test("`amend` says why when there is nothing to amend, or nothing that it understands", async () => {
  const world = await createWorld();
  const goal = await world.start(ONE_TASK_ISSUE);
  await world.writer.comment(goal, "/tl amend remove AC-2");
  expect(world.said(goal)).toContain("No contract is in force");
  await world.admin.merge(world.specPull(goal));
  await world.writer.comment(goal, "/tl amend hmm");
  expect(world.said(goal)).toMatch(/The contract is not amended.*I understand/s);
  await world.expectSettled();
});

test("a goal stays open for its amendment, whose new criterion reopens a finished task", async () => {
  const { world, goal, amend, tasks } = await building();
  const amendment = await amend("`exportOrders` should end the file in a line break.");
  await world.admin.merge(await world.propose(`Closes #${tasks[0]}`, "push-2"));
  await world.admin.merge(await world.propose(`Closes #${tasks[1]}`, "push-3"));
  expect(world.said(goal, "status")).toContain(`**Next:** merge or close the amendment #${amendment}.`);
  await world.admin.merge(amendment);
  expect([world.isOpen(goal), ...tasks.map(world.isOpen)]).toEqual([true, true, false]);
});

test("a goal that was closed by hand and its open pull request do not wake each other for ever", async () => {
  const { world, goal, amend, tasks } = await building();
  await world.propose(`Closes #${tasks[0]}`, "push-1");
  const amendment = await amend("remove AC-2");
  await world.admin.close(goal);
  await world.admin.merge(amendment);
  await world.expectSettled();
});

test("a blocker that an amendment takes out of the plan is unlinked", async () => {
  const { world, amend, tasks } = await building();
  const pull = await amend("AC-3 is essential");
  const plan = SPEC.replace("spec.md", "plan.md");
  await world.writer.push(BRANCH, { [plan]: (await world.file(BRANCH, plan)).replace("- Blocked by: T-1\n", "") });
  await world.admin.merge(pull);
  expect([world.issue(tasks[1]).blockedBy, world.labels(tasks[1])]).toEqual([[], [":ready"]]);
});
