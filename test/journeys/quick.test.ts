import { expect, test } from "vitest";
import { scriptedModel } from "../support/scripted-model.js";
import { createWorld, ONE_TASK_ISSUE, VAGUE_ISSUE } from "../support/world.ts";

test("the issue's own checklist becomes the contract, with no model call and no spec", async () => {
  const provider = scriptedModel();
  const world = await createWorld({ provider });
  const body = ONE_TASK_ISSUE.body
    .replace("## Acceptance criteria", "- [ ] I have searched for other issues")
    .replace(/^- `/gm, "- [ ] `");
  const goal = await world.reporter.openIssue({ title: "Mend the export", body });
  await world.writer.comment(goal, "/tl quick");
  expect([provider.calls, world.said(goal)]).toEqual([
    [],
    expect.stringMatching(/AC-1.*comma[\s\S]*AC-2.*header line\.\n\n`\/tl approve`/),
  ]);

  const pull = await world.propose(`Closes #${goal}`, "push-2");
  await world.triager.comment(goal, "/tl approve");
  expect(world.check(pull).state).toBe("pending");
  await world.writer.comment(goal, "/tl approve");
  expect(world.check(pull).state).toBe("success");
  await world.expectSettled();
  await world.admin.merge(pull);
  expect([world.labels(goal), world.specPull(goal)]).toEqual([["throughline", ":done"], undefined]);
});

test("without a checklist the criteria take one model call, and `spec` leads back to the long path", async () => {
  const provider = scriptedModel({
    "quick-criteria": () => ({ criteria: [{ text: "No orders gives the header.", kind: "new" }] }),
  });
  const world = await createWorld({ provider });
  const goal = await world.reporter.openIssue(VAGUE_ISSUE);
  await world.writer.comment(goal, "/tl quick");
  expect([provider.skills(), world.said(goal)]).toEqual([
    ["quick-criteria"],
    expect.stringContaining("No orders gives the header."),
  ]);
  await world.expectSettled();
  provider.script["product-manager"] = () => ({
    ...scriptedModel().script["product-manager"](),
    criteria: scriptedModel()
      .script["product-manager"]()
      .criteria.map((criterion) => ({ ...criterion, source: 0 })),
  });
  await world.writer.comment(goal, "/tl spec");
  expect(world.specPull(goal)).toBeDefined();
});

test("approval of the short path closes the spec; an edit voids it", async () => {
  const world = await createWorld();
  const goal = await world.start(ONE_TASK_ISSUE);
  await world.writer.comment(goal, "/tl quick");
  await world.writer.comment(goal, "/tl approve");
  const pull = await world.propose(`Closes #${goal}`, "push-1");
  expect([world.isOpen(world.specPull(goal)), world.check(pull).state]).toEqual([false, "failure"]);

  const { id, body } = world.posts(goal).at(-1);
  await world.implementer.editComment(id, body.replace(/- \*\*AC-2.*\n/, ""));
  expect([world.check(pull).state, world.said(goal, "status")]).toEqual([
    "pending",
    expect.stringContaining("were edited"),
  ]);
  await world.writer.comment(goal, "/tl approve");
  expect([world.check(pull).state, world.said(goal)]).toEqual([
    "pending",
    expect.stringContaining("No criteria await approval"),
  ]);
  await world.expectSettled();
});

test("in a Python project, the next step spells the tags as legal names", async () => {
  const world = await createWorld({ files: Object.fromEntries([..."abcdef"].map((name) => [`${name}.py`, ""])) });
  const goal = await world.reporter.openIssue(ONE_TASK_ISSUE);
  await world.writer.comment(goal, "/tl quick");
  await world.writer.comment(goal, "/tl approve");
  expect(world.said(goal, "status")).toContain("`ac_1_1`, `ac_1_2` in the names");
});
