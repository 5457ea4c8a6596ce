import { expect, test } from "vitest";
import { Suspended } from "../../src/core/errors.ts";
import { SENSIBLE, scriptedModel } from "../support/scripted-model.js";
import { createWorld, ONE_TASK_ISSUE, VAGUE_ISSUE } from "../support/world.ts";

const ANSWER =
  "1. Accounting opens the export without mending rows.\n2. `exportOrders([])` returns only the header.\n3b";
const specOf = (world, goal) => world.file(`throughline/spec-${goal}`, `specs/${goal}-orders-export/spec.md`);

test("answers bring the ambiguity down, and each criterion links to the comment that decided it", async () => {
  const world = await createWorld();
  const goal = await world.start(VAGUE_ISSUE);
  expect(world.said(goal)).toMatchInlineSnapshot(`
    "### Three questions before the spec

    **1.** What should be possible afterwards that is not now, and for whom?

    **2.** What must tests show before this is done? List each thing: what goes in, and what comes out.

    **3.** What must stay as it is?

    - **a** All other behaviour and public interfaces stay as they are _(recommended)_
    - **b** All other behaviour stays as it is, and no dependency is added
    - **c** Interfaces may change, if the change is documented

    **Next:** answer 1 and 2 in your own words, on a line that starts \`1.\` For the rest, \`3a\` or \`defaults\` will do.

    <details><summary>Ambiguity 0.53 · no model was used</summary>

    | Dimension | Principle | Clarity | Weight |
    |---|---|---|---|
    | goal | Closure | 0.17 (too low) | 0.30 |
    | success | Similarity | 0.15 (too low) | 0.15 |
    | constraints | Proximity | 0.40 (too low) | 0.20 |
    | context | Continuity | 0.90 | 0.20 |
    | priority | Figure-Ground | 0.90 | 0.15 |

    The principle behind each question. 1: Closure; 2: Similarity; 3: Proximity.

    </details>"
  `);
  const answer = await world.reporter.comment(goal, `${ANSWER}\r\n\r\nOn Mon, 4 Jan 2027, bot wrote:\r\n3c`);
  const spec = await specOf(world, goal);
  expect(spec).toMatch(new RegExp(`AC-1.*returns only the header.*#issuecomment-${answer}`));
  expect(spec).toContain("no dependency is added");
  expect(spec).not.toContain("Interfaces may change");
});

test("an edit of the issue answers too", async () => {
  const world = await createWorld();
  const goal = await world.start(VAGUE_ISSUE);
  await world.reporter.edit(goal, ONE_TASK_ISSUE);
  expect(world.labels(goal)).toContain(":spec-review");
});

test("talk gets no new comment, and strangers and hidden text reach no prompt", async () => {
  const provider = scriptedModel();
  const world = await createWorld({ provider });
  const goal = await world.start({ ...VAGUE_ISSUE, body: `${VAGUE_ISSUE.body} <!-- hidden order -->` });
  await world.stranger.comment(goal, "1a, says a stranger");
  await world.person("other[bot]", "write").comment(goal, "1a, says a bot");
  expect(provider.calls).toHaveLength(1);

  await world.reporter.comment(goal, "I will look tomorrow.");
  expect(world.keys(goal)).toEqual(["round-1"]);
  expect(provider.calls.at(-1).input.comments).toEqual(["I will look tomorrow."]);
  expect(provider.calls.map(({ prompt }) => prompt).join()).not.toMatch(/hidden order|says a/);
  await world.expectSettled();
});

test.each([
  ["no body", null],
  ["an unanswered form", "### What happened?\n\n_No response_\n\n### Expected\n\n_No response_"],
  ["an unfilled template", "**Describe the bug**\r\nA clear description of what the bug is.\r\n<!-- be brief -->"],
])("an issue with %s is asked for a brief, at no cost", async (_, body) => {
  const provider = scriptedModel();
  const files = {
    ".github/ISSUE_TEMPLATE/bug.md":
      "---\nname: Bug\n---\n**Describe the bug**\nA clear description of what the bug is.\n",
  };
  const world = await createWorld({ provider, files });
  const goal = await world.start({ title: "Export", body });
  expect(world.said(goal)).toContain("This issue has no description yet");
  expect(provider.calls).toEqual([]);
  await world.reporter.comment(goal, VAGUE_ISSUE.body);
  expect(world.keys(goal)).toEqual(["round-1", "round-2"]);
});

test("a pick that matches no option is named", async () => {
  const world = await createWorld();
  const goal = await world.start(VAGUE_ISSUE);
  await world.reporter.comment(goal, "3z");
  expect(world.said(goal)).toContain("There was no option `3z`");
});

test("a round that only asks again does not call its questions new", async () => {
  const world = await createWorld();
  const goal = await world.start(VAGUE_ISSUE);
  await world.reporter.comment(goal, "1. Hard to say.");
  expect(world.said(goal, "round-2")).toMatch(/^### Three questions still open\n/);
});

test("two rounds without progress escalate, and the owner can go on under assumptions", async () => {
  const world = await createWorld();
  const goal = await world.start(VAGUE_ISSUE);
  while (!world.labels(goal).includes(":needs-human")) await world.reporter.comment(goal, "defaults");
  expect(world.said(goal)).toMatchInlineSnapshot(`
    "### A decision is needed

    @admin: Two rounds of answers have not made this clearer. Still open:

    - What should be possible afterwards that is not now, and for whom? (Assumption, if nobody answers: The title is all that is known of the goal.)
    - What must tests show before this is done? List each thing: what goes in, and what comes out. (Assumption, if nobody answers: The only criterion is made from the title.)

    **Next:** someone with write access comments \`/tl choose N\`.

    1. Go on to the spec under those assumptions
    2. Keep asking, after you have answered or edited the issue
    3. Hold until someone comments \`/tl start\`"
  `);
  await world.expectSettled();

  await world.writer.comment(goal, "/tl choose 1");
  expect(world.labels(goal)).toEqual(["throughline", ":spec-review"]);
  expect(await specOf(world, goal)).toMatch(/## Assumptions\n\n- The title/);
});

test("choosing to keep asking resets the count of rounds", async () => {
  const world = await createWorld({ config: "interview:\n  maxRounds: 1\n" });
  const goal = await world.start(VAGUE_ISSUE);
  await world.reporter.comment(goal, "3a");
  await world.writer.comment(goal, "/tl choose 2");
  expect(world.keys(goal)).toEqual(["round-1", "escalation-1", "round-2"]);
  await world.expectSettled();
});

test("`spec` ends the interview, even in the comment that starts it", async () => {
  const world = await createWorld();
  const goal = await world.reporter.openIssue(VAGUE_ISSUE);
  await world.triager.comment(goal, "/tl start\n/tl spec");
  expect([world.keys(goal), world.labels(goal)]).toEqual([["status"], ["throughline", ":spec-review"]]);
  expect(world.issue(world.specPull(goal)).body).toContain("@triager");
});

test("when the model is out of reach, one note says so, and work resumes from the answers kept", async () => {
  const provider = scriptedModel({ planner: () => Promise.reject(new Suspended("The API is overloaded (529).")) });
  const world = await createWorld({ provider });
  const goal = await world.start(VAGUE_ISSUE);
  await world.reporter.comment(goal, "defaults");
  expect(world.said(goal, "notice")).toContain("The API is overloaded (529).");
  await world.expectSettled();

  provider.script.planner = SENSIBLE.planner;
  await world.pass(goal);
  expect(provider.skills().slice(2)).toEqual(["product-manager", "explorer", "tech-lead", "planner", "plan-reviewer"]);
  expect([world.labels(goal), world.said(goal, "notice")]).toEqual([
    ["throughline", ":spec-review"],
    "Throughline was held up here for a while, and is working again.",
  ]);
});

test("a spent budget calls a person, who can grant more", async () => {
  const provider = scriptedModel();
  const world = await createWorld({ provider, config: "model:\n  tokenBudget: 4000\n" });
  const goal = await world.start(VAGUE_ISSUE);
  await world.reporter.comment(goal, "1a");
  expect([provider.calls.length, world.said(goal)]).toEqual([4, expect.stringContaining("spent 4,000 tokens")]);
  await world.writer.comment(goal, "/tl choose 1");
  expect([provider.calls.length, world.labels(goal)]).toEqual([7, ["throughline", ":spec-review"]]);
});

test("the one question without options can be answered without its number, and small talk is no answer", async () => {
  const world = await createWorld();
  const goal = await world.start(VAGUE_ISSUE);
  await world.reporter.comment(goal, "1. Accounting opens the export without mending rows.\n3a");
  await world.reporter.comment(goal, "I will ask accounting about that tomorrow.");
  expect(world.keys(goal)).toEqual(["round-1", "round-2"]);
  await world.reporter.comment(goal, "A name with a comma comes out in quotes. An empty list gives only the header.");
  expect(await specOf(world, goal)).toMatch(/AC-1.*in quotes[\s\S]*AC-2.*only the header/);
});

test("when GitHub refuses the spec's branch, the thread says so, and no answer is paid for twice", async () => {
  const provider = scriptedModel();
  const world = await createWorld({ provider });
  await world.admin.push("throughline", { a: "a" });
  const goal = await world.start(VAGUE_ISSUE);
  await world.reporter.comment(goal, "1a");
  await world.pass(goal);
  expect([provider.calls.length, world.said(goal, "notice")]).toEqual([
    7,
    expect.stringContaining("GitHub refused a change"),
  ]);
});
