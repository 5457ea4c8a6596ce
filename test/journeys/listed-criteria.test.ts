import { expect, test } from "vitest";
import { listTree } from "../../src/sandbox/git.ts";
import { readSpec } from "../../src/spec/spec-file.ts";
import { SENSIBLE, scriptedModel } from "../support/scripted-model.js";
import { createWorld, ONE_TASK_ISSUE } from "../support/world.ts";

async function specOf(world, goal) {
  const branch = `throughline/spec-${goal}`;
  const { path } = (await listTree(world.repo, branch, true)).find((entry) => entry.path.endsWith("/contract.md"));
  return readSpec(await world.file(branch, path.replace(/contract\.md$/, "spec.md"))).value;
}
const criteriaOf = async (world, goal) =>
  (await specOf(world, goal)).criteria.map(({ id, kind, text }) => `${id} ${kind} ${text}`);
const withItems = (...items) => ({ ...ONE_TASK_ISSUE, body: [ONE_TASK_ISSUE.body, ...items].join("\n- ") });
const BUG = {
  title: "`exportOrders` shows double brackets",
  body: "Since Monday, `exportOrders` in `src/orders.js` prints `[[1]]` for my orders.",
};

test("each vague item gets a question, and is explained, kept for a person to judge, or left out", async () => {
  const world = await createWorld();
  const goal = await world.start(withItems("The export is fast.", "It looks nice.", "Should totals be rounded?"));
  expect(world.said(goal)).toMatch(/“The export is fast\.”[\s\S]*“It looks nice\.”[\s\S]*“Should totals be rounded\?”/);
  await world.reporter.comment(goal, "1. 1,000 orders take under 1 s\n2a\n3. drop it");
  expect((await criteriaOf(world, goal)).slice(2)).toEqual([
    "AC-3 new “The export is fast.”: 1,000 orders take under 1 s",
    "AC-4 manual It looks nice.",
  ]);
  expect(world.issue(world.specPull(goal)).body).toMatch(/Left out[\s\S]*Should totals be rounded/);
  await world.expectSettled();
});

test("a model that finds the issue clear does not silence the question, nor drop or reword an item", async () => {
  const provider = scriptedModel({
    interviewer: (input) => ({ ...SENSIBLE.interviewer({ ...input, answers: [1] }), questions: [] }),
    "product-manager": () => ({
      ...SENSIBLE["product-manager"](),
      listed: [{ id: "AC-3", kind: "new", weight: "essential", leftOutBecause: "Its author took it back" }],
      criteria: [],
    }),
  });
  const world = await createWorld({ provider });
  const goal = await world.start(withItems("The export is fast."));
  expect(world.said(goal)).toContain("“The export is fast.”");
  await world.reporter.comment(goal, "That does not matter any more.");
  expect(await criteriaOf(world, goal)).toEqual([
    "AC-1 new `exportOrders` puts a customer name that holds a comma in double quotes.",
    "AC-2 new `exportOrders([])` returns only the header line.",
  ]);
  expect(world.issue(world.specPull(goal)).body).toMatch(/The export is fast.*Its author took it back/);
});

test("the short path keeps every item, asks about a vague one, and names what it leaves out", async () => {
  const world = await createWorld();
  const { title, body } = withItems("Sorts", "`a(null)` throws.", "It is fast");
  const goal = await world.reporter.openIssue({ title, body: `${body}\n\n## Tasks\n\n- [ ] Add a loop` });
  await world.writer.comment(goal, "/tl quick");
  expect(world.said(goal)).toMatch(
    /AC-5\*\* \(manual.*\n\n### Left out\n\n- “Add a loop”.*\n\nWhat would a test check for AC-5\?/,
  );
  await world.writer.comment(goal, "/tl approve");
  const pull = await world.propose(`Closes #${goal}`, "push-2");
  expect(world.check(pull)).toMatchObject({ state: "failure", title: expect.stringContaining("2 of 5") });
});

test.each([
  ["/tl start", (world, goal) => criteriaOf(world, goal).then(String)],
  ["/tl quick", (world, goal) => world.said(goal)],
])("after %s, a bug report with no expectation is asked for one", async (command, criteria) => {
  const world = await createWorld();
  const goal = await world.reporter.openIssue(BUG);
  await world.writer.comment(goal, command);
  expect(world.said(goal)).toContain("What must tests show");
  expect(world.said(goal)).not.toContain("double brackets");
  await world.expectSettled();
  await world.reporter.comment(goal, "`exportOrders([1])` prints `[1]`.\ndefaults");
  expect(await criteria(world, goal)).toContain("`exportOrders([1])` prints `[1]`.");
  expect(await criteria(world, goal)).not.toContain("double brackets");
});

test("if nobody says what they expected, no test can prove the report's title", async () => {
  const world = await createWorld();
  const goal = await world.start(BUG);
  await world.writer.comment(goal, "/tl spec");
  expect(await criteriaOf(world, goal)).toEqual([
    "AC-1 manual The issue “`exportOrders` shows double brackets” is resolved.",
  ]);
});

test("each review gets its own answer, which names the parts that were not applied", async () => {
  const world = await createWorld();
  const goal = await world.start(ONE_TASK_ISSUE);
  const pull = world.specPull(goal);
  const review = (person, body) => person.review(pull, { state: "CHANGES_REQUESTED", body });
  await review(world.writer.hasty, "Thanks! Remove AC-2. Rename the goal. AC-7 is optional.\n\n- Sorts\n- It is fast");
  await review(world.admin, "`exportOrders(null)` should throw.");
  const [first, second] = world.posts(pull).map(({ text }) => text);
  expect(first.split("\n").filter((line) => /^[#-]/.test(line))).toEqual([
    "### Redrafted in part",
    "- “Rename the goal.”: I could not turn it into an edit.",
    "- “AC-7 is optional.”: there is no AC-7.",
    "- “It is fast”: no test can check it as it stands, so give an example or a measure.",
  ]);
  expect(second).toBe("### Redrafted\n\nDone as asked.");
  expect((await criteriaOf(world, goal)).slice(1)).toEqual([
    "AC-3 new Sorts",
    "AC-4 new `exportOrders(null)` should throw.",
  ]);
  await world.expectSettled();
});

const REQUIREMENTS = ".kiro/specs/export/requirements.md";
const KIRO = {
  [REQUIREMENTS]: `### Requirement 1\n\n#### Acceptance Criteria\n
1. WHEN a name holds a comma THEN the export SHALL quote it
2. WHEN there are no orders THEN the export SHALL be its header
3. THE export SHALL have a row for each order\n`,
  ".kiro/specs/export/tasks.md": `- [x] 1. Write rows\n  - _Requirements: 1.3_
- [ ] 2. Quote names\n  - Mind the quotes themselves\n  - _Requirements: 1.1_
- [ ] 3. Keep the header\n  - _Requirements: 1.2_
- [ ] 4. Test it all\n  - _Requirements: 1.1, 1.2_\n`,
};

test("an issue that names another tool's spec gets its criteria and tasks from there, and the file is pinned", async () => {
  const provider = scriptedModel();
  const world = await createWorld({ provider, files: KIRO });
  const goal = await world.start({ title: "Export", body: "Please build `.kiro/specs/export/`." });
  expect([provider.calls, world.keys(goal)]).toEqual([[], ["status"]]);
  expect(await criteriaOf(world, goal)).toEqual([
    "AC-1 new 1.1: WHEN a name holds a comma THEN the export SHALL quote it",
    "AC-2 new 1.2: WHEN there are no orders THEN the export SHALL be its header",
    "AC-3 keep 1.3: THE export SHALL have a row for each order",
  ]);
  await world.admin.merge(world.specPull(goal));
  const tasks = world.tasks(goal);
  expect(tasks.map((task) => [world.issue(task).title, world.issue(task).body.match(/(?<=\*\*)AC-\d/g)])).toEqual([
    ["2 Quote names", ["AC-1", "AC-3"]],
    ["3 Keep the header", ["AC-2"]],
    ["4 Test it all", null],
  ]);
  expect(world.issue(tasks[0]).body).toContain("Mind the quotes themselves");

  const loosened = { [REQUIREMENTS]: KIRO[REQUIREMENTS].replace("quote it", "drop it") };
  const pull = await world.propose(`Closes #${tasks[0]}`, loosened);
  expect(world.said(pull, "verdict")).toMatch(/changes what work is held to.*requirements\.md/);
  await world.admin.push("main", loosened);
  await world.pass(goal);
  expect(world.said(goal)).toMatch(/has changed, and the contract has not[\s\S]*SHALL drop it/);
  await world.expectSettled();
});

test("a spec that is named in vain is said to be, and spec-kit's own folder is left alone", async () => {
  const theirs = "### User Story 1\n\n**Acceptance Scenarios**:\n\n1. **Given** no orders, **Then** there is a header.";
  const world = await createWorld({ files: { "specs/1-export/spec.md": theirs } });
  const goal = await world.start({
    title: "Export",
    body: "https://github.com/example/shop/blob/main/specs/1-export/spec.md",
  });
  const branch = `throughline/spec-${goal}`;
  expect([await world.file(branch, "specs/1-export/spec.md"), await criteriaOf(world, goal)]).toEqual([
    theirs,
    ["AC-1 new US1.1: Given no orders, Then there is a header."],
  ]);
  expect(world.check(world.specPull(goal)).state).toBe("success");

  const other = await world.start({ title: "Import", body: "See specs/2-import/spec.md." });
  expect(world.said(other)).toContain("`specs/2-import/spec.md` is not on the base branch");
});
