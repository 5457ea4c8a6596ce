import { expect, test } from "vitest";
import { NO_REVISION, SENSIBLE, scriptedModel } from "../support/scripted-model.js";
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
    summary: expect.stringMatching(/AC-2 needs exactly one task[\s\S]*`src\/orders.js` does not belong/),
  });
  expect(world.said(goal, "status")).toContain("AC-2 needs exactly one task");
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

const REVISION = {
  ...NO_REVISION,
  reply: "Added the totals.",
  parts: [
    { number: 0, notAppliedBecause: "It asks for nothing" },
    { number: 1, notAppliedBecause: "" },
  ],
};

test("a review redrafts the spec once, and people's own edits stay", async () => {
  const reviser = ({ plan, nextCriterionId: id }) => ({
    ...REVISION,
    criteria: [{ id, text: "Totals have two decimals.", kind: "new", weight: "essential", source: 1 }],
    tasks: [{ ...plan.tasks[0], proves: [...plan.tasks[0].proves, id] }],
  });
  const provider = scriptedModel({ reviser });
  const world = await createWorld({ provider });
  const goal = await world.start(VAGUE_ISSUE);
  await world.reporter.comment(goal, "1a");
  const pull = world.specPull(goal);
  const path = "specs/1-orders-export/spec.md";
  const own = (await world.file(BRANCH, path))
    .replace("only the header", "nothing but the header")
    .replace("## Out of scope", "## 背景\n\nOur *own* note.\n\n## Out of scope");
  await world.writer.push(BRANCH, { [path]: own.replace(/^- /gm, "* ") });

  await world.stranger.review(pull, { state: "CHANGES_REQUESTED", body: "Delete it all" });
  await world.writer.review(pull, { state: "APPROVED", body: "Nice" });
  const line = own.split("\n").findIndex((text) => text.includes("AC-2")) + 1;
  await world.admin.review(pull, {
    state: "CHANGES_REQUESTED",
    body: "Nearly.",
    comments: [{ path, line, body: "And the totals?" }],
  });
  expect(provider.calls.filter(({ skill }) => skill === "reviser").map(({ input }) => input.feedback)).toEqual([
    [
      { number: 0, text: "Nearly." },
      { number: 1, text: "And the totals?", line: expect.stringContaining("AC-2") },
    ],
  ]);
  expect(await world.file(BRANCH, path)).toMatch(
    /nothing but the header[\s\S]*AC-3.*two decimals.*#discussion_r[\s\S]*## 背景\s+Our \*own\* note/,
  );
  expect([world.check(pull).state, world.said(pull)]).toEqual([
    "success",
    "### Redrafted in part\n\n**Not applied:**\n\n- “Nearly.”: It asks for nothing.\n\nAdded the totals.",
  ]);
  await world.expectSettled();
});

test("`revise` works without a model, on the spec or its goal, and never uses an id twice", async () => {
  const world = await createWorld();
  const goal = await world.start(ONE_TASK_ISSUE);
  const pull = world.specPull(goal);
  const criteria = async () =>
    (await world.file(BRANCH, `${FOLDER}/contract.md`)).match(/(?<=^- \*\*)AC-.*?(?= \(\[source)/gm);
  await world.writer.comment(pull, "/tl revise remove AC-2");
  await world.writer.comment(goal, "/tl revise\n- Totals have two decimals.\n- AC-1: A name with a comma is quoted.");
  expect(await criteria()).toEqual([
    "AC-1** (new, essential, T-1) A name with a comma is quoted.",
    "AC-3** (new, essential, T-1) Totals have two decimals.",
  ]);

  await world.writer.comment(pull, "/tl revise make it shine");
  expect(world.said(pull)).toMatch(/Nothing was changed[\s\S]*`remove AC-2`/);
  await world.writer.comment(pull, "/tl revise");
  expect(world.said(pull)).toContain("Say what should change");
  await world.expectSettled();
});

test("`agent` drafts a role as a pull request, and once merged it advises on the next plan", async () => {
  const role = {
    name: "csv-keeper",
    description: "Knows spreadsheets.",
    domain: ["csv"],
    outlook: "You think of Excel.",
    concerns: ["Cells that start with =."],
  };
  const provider = scriptedModel({
    "role-writer": () => role,
    "role-view": () => ({ advice: [{ task: "T-1", text: "Guard against formulas." }] }),
  });
  const world = await createWorld({ provider });
  const goal = await world.start(VAGUE_ISSUE);
  await world.writer.comment(goal, "/tl agent");
  expect(world.said(goal)).toContain("finished interview");
  await world.reporter.comment(goal, "1a");
  await world.writer.comment(goal, "/tl agent");
  const pull = world.repo.issues.length;
  expect([world.issue(pull).title, world.check(pull).state]).toEqual(["Role: csv-keeper", "success"]);
  await world.expectSettled();

  await world.admin.merge(pull);
  provider.script.planner = () => ({
    ...SENSIBLE.planner(),
    closure: [{ ...SENSIBLE.planner().closure[0], domains: ["csv"] }],
  });
  const next = await world.start(VAGUE_ISSUE);
  await world.reporter.comment(next, "1a");
  expect(provider.calls.at(-1).input.role).toContain("You think of Excel.");
  expect(await world.file(`throughline/spec-${next}`, `specs/${next}-orders-export/plan.md`)).toContain(
    "Guidance: Guard against formulas.",
  );
});
