import { expect, test } from "vitest";
import { sampleFiles } from "../../src/hosts/demo/sample.ts";
import { scriptedModel } from "../support/scripted-model.js";
import { createWorld, ONE_TASK_ISSUE, TWO_TASK_ISSUE, VAGUE_ISSUE } from "../support/world.ts";

test("a goal goes from its spec, through linked sub-issues, to a closing report, settling at each step", async () => {
  const world = await createWorld();
  const { admin, implementer } = world;
  const goal = await world.start(TWO_TASK_ISSUE);
  expect(world.keys(goal)).toEqual(["status"]);
  expect(world.labels(goal)).toEqual(["throughline", ":spec-review"]);
  expect(world.check(world.specPull(goal)).state).toBe("success");
  await world.expectSettled();

  await admin.merge(world.specPull(goal));
  const [first, second] = world.tasks(goal);
  expect(world.issue(second).blockedBy.map(({ number }) => number)).toEqual([first]);
  expect([world.labels(first), world.labels(second)]).toEqual([[":ready"], []]);
  await world.expectSettled();

  const pull = await world.propose(`Closes #${first}`, "push-1", "quoting");
  expect(world.check(pull).state).toBe("failure");
  expect(world.said(pull)).toMatchInlineSnapshot(`
    "### 1 of 2 criteria proved at \`COMMIT\`: 1 to go

    | Result | Criterion | Evidence |
    |---|---|---|
    | ✅ proved | **AC-1.1** \`exportOrders\` puts a customer name that holds a comma in double quotes. | \`AC-1.1 quotes a name with a comma\` failed before, passes now |
    | ⚠️ unproven | **AC-1.2** \`exportOrders([])\` returns only the header line. | \`AC-1.2 handles no orders\` also passes without this change |

    **Next:** make \`AC-1.2 handles no orders\` assert what only this change does, or have a maintainer comment \`/tl accept AC-1.2 REASON\`.

    No model was used, so each tag is its author's claim: read the test to see that it fits its criterion.

    <details><summary>Score 0.50 · alignment 1.00 · drift 0.00 · no model was used</summary>

    A new criterion is proved by a test that fails without the change and passes with it. Essential criteria count twice.

    </details>"
  `);
  await world.expectSettled();

  await implementer.push("quoting", await sampleFiles("push-2"));
  expect(world.check(pull)).toMatchObject({ state: "success", title: "2 of 2 criteria proved" });
  expect(world.keys(pull)).toEqual(["verdict"]);
  await admin.merge(pull);
  expect([world.labels(first), world.labels(second)]).toEqual([[], [":ready"]]);
  await world.expectSettled();

  await admin.merge(await world.propose(`Closes #${second}`, "push-3"));
  expect([world.isOpen(goal), world.labels(goal), world.keys(goal)]).toEqual([
    false,
    ["throughline", ":done"],
    ["status"],
  ]);
  expect(world.said(goal)).toMatchInlineSnapshot(`
    "### Done: 3 of 3 criteria proved

    |  | Criterion | Proof |
    |---|---|---|
    | ✅ | **[AC-1](/example/shop/issues/1)** \`exportOrders\` puts a customer name that holds a comma in double quotes. | \`AC-1.1 quotes a name with a comma\` failed before, passes now (#5, \`COMMIT\`) |
    | ✅ | **[AC-2](/example/shop/issues/1)** \`exportOrders([])\` returns only the header line. | \`AC-1.2 handles no orders\` failed before, passes now (#5, \`COMMIT\`) |
    | ✅ | **[AC-3](/example/shop/issues/1)** Nice to have: totals have two decimals, so 5 is written as 5.00. | \`AC-1.3 writes totals with two decimals\` failed before, passes now (#6, \`COMMIT\`) |"
  `);
  await world.expectSettled();
});

test("with a model, each step is asked once, and a plan of one task needs no sub-issue", async () => {
  const provider = scriptedModel();
  const world = await createWorld({ provider });
  const goal = await world.start(VAGUE_ISSUE);
  await world.expectSettled();
  await world.reporter.comment(goal, "1a");
  await world.expectSettled();
  await world.admin.merge(world.specPull(goal));
  expect([world.tasks(goal), world.labels(goal).sort()]).toEqual([[], [":building", ":ready", "throughline"]]);

  const pull = await world.propose(`Fixes #${goal}`, "push-2");
  expect(world.check(pull).state).toBe("success");
  await world.expectSettled();
  await world.admin.merge(pull);
  expect(world.labels(goal)).toEqual(["throughline", ":done"]);
  expect(provider.skills()).toEqual([
    "interviewer",
    "interviewer",
    "product-manager",
    "explorer",
    "tech-lead",
    "planner",
    "plan-reviewer",
    "reviewer",
    "challenger",
  ]);
  expect(world.said(goal, "status")).toContain("7,000 tokens");
});

test("on a base branch other than the default, Throughline closes the task and the goal itself", async () => {
  const world = await createWorld({ config: "baseBranch: develop\n" });
  await world.admin.push("develop", { "NOTES.md": "x" });
  const goal = await world.underContract(ONE_TASK_ISSUE);
  expect(world.issue(world.specPull(goal)).pull.base.branch).toBe("develop");
  await world.implementer.push("work", await sampleFiles("push-2"));
  await world.admin.merge(
    await world.implementer.openPull({ title: "Work", body: `Closes #${goal}`, head: "work", base: "develop" }),
  );
  expect([world.isOpen(goal), world.labels(goal)]).toEqual([false, ["throughline", ":done"]]);
});

test("two goals each get their own T-1", async () => {
  const world = await createWorld();
  const goals = [await world.underContract(TWO_TASK_ISSUE), await world.underContract(TWO_TASK_ISSUE)];
  expect(goals.map(world.tasks)).toEqual([
    [3, 4],
    [7, 8],
  ]);
});

test("work merged over a red check reopens the goal once, and then calls a person", async () => {
  const world = await createWorld();
  const goal = await world.underContract(ONE_TASK_ISSUE);
  await world.admin.merge(await world.propose(`Closes #${goal}`, "push-1"));
  expect([world.isOpen(goal), world.labels(goal).sort()]).toEqual([true, [":building", ":ready", "throughline"]]);
  await world.admin.close(goal);
  expect(world.labels(goal)).toContain(":needs-human");
  expect(world.said(goal)).toMatchInlineSnapshot(`
    "### A decision is needed

    @admin: Every task is closed, but not every criterion is met.

    - AC-2 \`exportOrders([])\` returns only the header line. (pull request 3: \`AC-1.2 handles no orders\` also passes without this change)

    **Next:** someone with write access comments \`/tl choose N\`.

    1. Reopen the tasks whose criteria are still unmet
    2. Close the goal anyway; the report shows what is unmet
    3. Hold until someone comments \`/tl start\`"
  `);
  await world.expectSettled();

  await world.writer.comment(goal, "/tl choose 1");
  expect([world.isOpen(goal), world.labels(goal).sort()]).toEqual([true, [":building", ":ready", "throughline"]]);
  await world.expectSettled();
});

test("tasks closed by hand get one follow-up, after which a maintainer may close the goal anyway", async () => {
  const world = await createWorld();
  const goal = await world.underContract(TWO_TASK_ISSUE);
  for (const task of world.tasks(goal)) await world.admin.close(task);
  const followUp = world.tasks(goal).at(-1);
  expect(world.issue(followUp).title).toBe("Follow up: prove AC-1, AC-2, AC-3");
  await world.admin.close(followUp);
  expect([world.isOpen(goal), world.tasks(goal).length]).toEqual([true, 3]);
  await world.writer.comment(goal, "/tl choose 2");
  expect([world.isOpen(goal), world.said(goal, "status")]).toEqual([false, expect.stringContaining("0 of 3 criteria")]);
});

test("a goal closed by hand stops without a word", async () => {
  const world = await createWorld();
  const goal = await world.underContract(ONE_TASK_ISSUE);
  await world.admin.close(goal);
  expect([world.isOpen(goal), world.keys(goal)]).toEqual([false, ["status"]]);
  await world.expectSettled();
});

test("one pull request that closes the goal delivers all its tasks", async () => {
  const world = await createWorld();
  const goal = await world.underContract(TWO_TASK_ISSUE);
  await world.admin.merge(
    await world.propose(`Closes #${goal}`, { ...(await sampleFiles("push-2")), ...(await sampleFiles("push-3")) }),
  );
  expect([world.labels(goal), world.tasks(goal).map(world.isOpen)]).toEqual([
    ["throughline", ":done"],
    [false, false],
  ]);
});

test("proof that was merged over a blocker does not count at the gate", async () => {
  const world = await createWorld();
  const goal = await world.underContract(ONE_TASK_ISSUE);
  await world.admin.merge(
    await world.propose(`Closes #${goal}`, { ...(await sampleFiles("push-2")), "vite.config.js": "" }),
  );
  expect(world.said(goal)).toContain("merged while blocked by `protected`");
});

test("a note above a task's record leaves it a task", async () => {
  const world = await createWorld();
  const goal = await world.underContract(TWO_TASK_ISSUE);
  await world.admin.edit(3, { body: `Note: ask accounting.\n\n${world.issue(3).body}` });
  expect([world.tasks(goal), world.check(await world.propose("Closes #3", { "README.md": "x" })).state]).toEqual([
    [3, 4],
    "failure",
  ]);
});
