import { expect, test } from "vitest";
import { SENSIBLE, scriptedModel } from "../support/scripted-model.ts";
import { createWorld, ONE_TASK_ISSUE, VAGUE_ISSUE } from "../support/world.ts";

const BRANCH = "throughline/spec-1";
const FOLDER = "specs/1-the-export-of-no-orders-lacks";

async function edit(world, name, from, to, { branch = BRANCH, by = world.writer } = {}) {
  const path = `${FOLDER}/${name}`;
  await by.push(branch, { [path]: (await world.file(branch, path)).replace(from, to) });
}

test("a person's edit of the spec is kept, and the contract follows it", async () => {
  const world = await createWorld();
  const pull = world.specPull(await world.start(ONE_TASK_ISSUE));
  await edit(world, "spec.md", "only the header line", "the header and a newline");
  expect(await world.file(BRANCH, `${FOLDER}/contract.md`)).toContain("the header and a newline");
  expect(world.issue(pull).body).toContain("the header and a newline");
  expect(world.check(pull).state).toBe("success");
  await world.expectSettled();
});

test("an edit of the contract alone is undone", async () => {
  const world = await createWorld();
  await world.start(ONE_TASK_ISSUE);
  await edit(world, "contract.md", "(new, essential", "(keep, essential");
  expect(await world.file(BRANCH, `${FOLDER}/contract.md`)).not.toContain("keep");
});

test("an edit that fails review, or a stray file, fails the check and says why", async () => {
  const world = await createWorld();
  const goal = await world.start(ONE_TASK_ISSUE);
  await edit(world, "plan.md", "AC-1, AC-2", "AC-1");
  await world.writer.push(BRANCH, { "src/orders.js": "" });
  expect(world.check(world.specPull(goal))).toMatchObject({
    state: "failure",
    summary: expect.stringMatching(/E2: AC-2[\s\S]*`src\/orders.js` does not belong/),
  });
  expect(world.said(goal, "status")).toContain("E2: AC-2");
  await world.expectSettled();
});

test("a spec merged before its contract caught up gets a new contract, and no task until then", async () => {
  const world = await createWorld();
  const goal = await world.start(ONE_TASK_ISSUE);
  const first = world.specPull(goal);
  world.sandbox.webhooks.faultFor = () => "hold";
  await edit(world, "spec.md", "only the header line", "the header and a newline");
  await world.admin.merge(first);
  world.sandbox.webhooks.faultFor = () => undefined;
  await world.pass(goal);
  expect([world.specPull(goal), world.labels(goal)]).toEqual([first + 1, ["throughline", ":spec-review"]]);

  await world.admin.merge(world.specPull(goal));
  expect(await world.file("main", `${FOLDER}/contract.md`)).toMatch(/Version: 2[\s\S]*the header and a newline/);
  expect(world.labels(goal)).toContain(":building");
});

test("a spec closed unmerged is drafted again only when a maintainer says so", async () => {
  const world = await createWorld();
  const goal = await world.start(ONE_TASK_ISSUE);
  await world.admin.close(world.specPull(goal));
  expect(world.said(goal)).toContain("was closed without being merged");
  await world.admin.unlabel(goal, "throughline:needs-human");
  expect([world.specPull(goal), world.check(3).state]).toEqual([3, "success"]);
  await world.expectSettled();
});

test("a plan that invents a file goes back to the planner, five times at most", async () => {
  const planner = () => ({
    ...SENSIBLE.planner(),
    tasks: [{ ...SENSIBLE.planner().tasks[0], files: [{ path: "src/invented.js", isNew: false }] }],
  });
  const provider = scriptedModel({ planner });
  const world = await createWorld({ provider });
  const goal = await world.start(VAGUE_ISSUE);
  await world.reporter.comment(goal, "1a");
  const tries = provider.calls.filter(({ skill }) => skill === "planner");
  expect(tries.map(({ input }) => input.lastReview?.[0])).toEqual([
    undefined,
    ...Array(4).fill(expect.stringContaining("E3")),
  ]);
  expect([world.specPull(goal), world.said(goal)]).toEqual([
    undefined,
    expect.stringContaining("No plan passed review in 5 tries"),
  ]);
  await world.expectSettled();

  provider.script.planner = SENSIBLE.planner;
  await world.writer.comment(goal, "/tl choose 1");
  expect(world.labels(goal)).toEqual(["throughline", ":spec-review"]);
});

test("text from a model stays text, in the pull request and in the files", async () => {
  const text = `Ping @org/team, Closes #1 <img src=x> --> ghp_${"a".repeat(36)}`;
  const draft = SENSIBLE["product-manager"]();
  const provider = scriptedModel({
    "product-manager": () => ({
      ...draft,
      goal: text,
      criteria: draft.criteria.map((criterion) => ({ ...criterion, text })),
    }),
  });
  const world = await createWorld({ provider });
  const goal = await world.start(VAGUE_ISSUE);
  await world.reporter.comment(goal, "1a");
  const pull = world.specPull(goal);
  expect(world.issue(pull).body).toContain("Ping `@org/team`, Closes `#1` \\<img src=x\\> --\\> \\[redacted\\]");
  expect(world.check(pull).state).toBe("success");
  await world.admin.merge(pull);
  expect(world.isOpen(goal)).toBe(true);
});
