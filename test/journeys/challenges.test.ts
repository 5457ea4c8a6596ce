import { expect, test } from "vitest";
import { checksJob } from "../../src/hosts/demo/local-github.ts";
import { sampleFiles } from "../../src/hosts/demo/sample.ts";
import { appendEvents, emptyRecord, writeRecord } from "../../src/thread/record.ts";
import { CHALLENGING, challengeOf, fitted, ORDERS } from "../support/challenges.ts";
import { note, SENSIBLE } from "../support/scripted-model.js";
import { withModel } from "../support/under-contract.ts";
import { createWorld } from "../support/world.ts";

const TESTS = "test/spreadsheet.test.js";
const honest = await sampleFiles("push-2");

test("a change that is fitted to its test is stopped with a counterexample, which is run again on the next push", async () => {
  const { world, provider, closes } = await withModel(CHALLENGING);
  const pull = await world.propose(closes, await fitted(), "work");
  expect([world.check(pull).state, provider.skills()]).toEqual([
    "failure",
    ["reviewer", "challenger", "challenge-judge"],
  ]);
  expect(world.said(pull, "verdict")).toMatch(
    /failed .*`a name with two commas` gives `it bare`, and not `it quoted`.*add this to `test\/spreadsheet.*"challenge 1/s,
  );
  expect(world.repo.checkRuns.filter(({ conclusion }) => conclusion === "success").length).toBe(1);
  const { prompt } = provider.calls[1];
  expect([prompt.includes("exportOrders(orders)"), prompt.includes("HEADER")]).toEqual([true, false]);
  await world.expectSettled();

  provider.calls.length = 0;
  await world.implementer.push("work", honest);
  expect([world.check(pull).state, provider.skills(), world.repo.runs.at(-1).attempt]).toEqual([
    "success",
    ["reviewer"],
    undefined,
  ]);
  expect(provider.calls[0].prompt.match(/^=== \S+$/gm)).toEqual([`=== ${ORDERS}`]);
  expect(world.said(pull, "verdict")).toContain("did not write: 1 passed, none could be written for 1 of");
});

test.each([
  ["a counterexample where a challenge fails", fitted, "gives `it bare`"],
  ["the review's own words where none does", () => honest, "It counts commas."],
])("a change that only the review is against fails with %s", async (_, filesOf, words) => {
  const reviewer = (prompt) => {
    const answer = SENSIBLE.reviewer(prompt);
    const quote = /^\+(.*exportOrders.*|.*replace.*)/m.exec(prompt)[1];
    return {
      ...answer,
      notes: [note("contradicts", { path: ORDERS, quote }, { about: "AC-1.1", text: "It counts commas." })],
    };
  };
  const { world, provider, closes } = await withModel({ ...CHALLENGING, reviewer });
  const pull = await world.propose(closes, await filesOf());
  expect([world.check(pull).state, world.said(pull, "verdict")]).toEqual(["failure", expect.stringContaining(words)]);
  expect(provider.calls[1].input.claims[0].doubt).toContain("It counts commas.");
});

test("a test that a helper declares is challenged too", async () => {
  const files = await fitted();
  const text = files[TESTS]
    .replaceAll('\ntest("', '\ncheck("')
    .replace("\ncheck(", "\nconst check = (title, body) => test(title, body);\ncheck(");
  const reviewer = (prompt) => SENSIBLE.reviewer(prompt.replaceAll('+check("', '+test("'));
  const { world, closes } = await withModel({ ...CHALLENGING, reviewer });
  expect(world.said(await world.propose(closes, { ...files, [TESTS]: text }), "verdict")).toContain("gives `it bare`");
});

test.each([
  ["renames its file", (text) => ({ [TESTS]: null, "test/renamed.test.js": text }), "gives `it bare`"],
  [
    "takes away a name that it uses",
    (text) => ({ [TESTS]: text.replace(/\btest\b(?=\(| \}| from)/g, "it") }),
    "no longer runs",
  ],
])("a counterexample outlasts a push that %s", async (_, filesOf, words) => {
  const { world, provider, closes } = await withModel(CHALLENGING);
  const files = await fitted();
  const pull = await world.propose(closes, files, "work");
  provider.script.challenger = () => ({ tests: [] });
  provider.script.advisor = () => ({ observation: "AC-1.1 fails.", move: "Quote every comma.", amendment: "" });
  provider.script.reviewer = (prompt) => SENSIBLE.reviewer(prompt.replaceAll('+it("', '+test("'));
  await world.implementer.push("work", filesOf(files[TESTS]));
  expect([world.check(pull).state, world.said(pull, "verdict")]).toEqual(["failure", expect.stringContaining(words)]);
  await world.expectSettled();
});

test("each claim keeps a challenge when too many are written", async () => {
  const tests = Array.from({ length: 13 }, (_, index) => ({
    claim: index < 12 ? 0 : 1,
    code: index < 12 ? `test("challenge ${index + 1}", () => {});` : challengeOf(13).code,
  }));
  const { world, closes } = await withModel({ ...CHALLENGING, challenger: () => ({ tests }) });
  expect(world.said(await world.propose(closes, await fitted()), "verdict")).toContain("1 failed, 11 passed");
});

test("challenges that the checks leave unrun are no pass", async () => {
  const { world, closes } = await withModel(CHALLENGING);
  const job = world.repo.jobs.get("throughline-checks.yml");
  let first;
  world.repo.jobs.set("throughline-checks.yml", async (event) => (first ??= await job(event)));
  const pull = await world.propose(closes, await fitted());
  expect([world.check(pull).state, world.said(pull)]).toEqual([
    "failure",
    expect.stringContaining("accept unchallenged"),
  ]);
});

test("`accept` overrules a challenge", async () => {
  const { world, closes } = await withModel(CHALLENGING);
  const pull = await world.propose(closes, await fitted());
  await world.admin.comment(pull, "/tl accept AC-1 that is our only such customer");
  expect(world.check(pull).state).toBe("success");
});

test("one that asks for more than the criterion, or that does not load, stops nothing", async () => {
  const tests = [
    { claim: 0, code: 'test("challenge 1", () => assert.equal(exportOrders([]), "anything"));' },
    { claim: 0, code: 'test("challenge 2", () => {{{' },
    challengeOf(3),
  ];
  const rulings = [{ number: 1, isFair: false, quote: "", input: "", expected: "", actual: "" }];
  const { world, closes } = await withModel({ challenger: () => ({ tests }), "challenge-judge": () => ({ rulings }) });
  const pull = await world.propose(closes, honest);
  expect([world.check(pull).state, world.said(pull)]).toEqual([
    "success",
    expect.stringContaining("1 passed, 1 failed in a way that the criteria do not decide, 1 did not load"),
  ]);
});

test("a ruling that quotes words which the criterion lacks is refused", async () => {
  const invented = (input) => ({
    rulings: CHALLENGING["challenge-judge"](input).rulings.map((one) => ({ ...one, quote: "never said" })),
  });
  const { world, closes } = await withModel({ ...CHALLENGING, "challenge-judge": invented });
  const pull = await world.propose(closes, await fitted());
  expect([world.check(pull).state, world.said(pull)]).toEqual([
    "pending",
    expect.stringContaining("is not in its claim"),
  ]);
});

test.each([
  [
    "blocks where a test reproduces it",
    fitted,
    { state: "failure", title: "2 of 2 criteria proved, but it is blocked" },
  ],
  [
    "is in the headline where none does",
    () => honest,
    {
      state: "success",
      title: "2 of 2 criteria proved, but the review has 1 major finding that no test has reproduced",
    },
  ],
])("a major finding %s", async (_, filesOf, check) => {
  const reviewer = (prompt) => {
    const answer = SENSIBLE.reviewer(prompt);
    return {
      ...answer,
      notes: [
        note(
          "functional",
          { path: ORDERS, quote: answer.closest },
          { text: "Two commas are not quoted.", isMajor: true },
        ),
      ],
    };
  };
  const challenger = ({ claims }) => ({
    tests: [{ ...challengeOf(1), claim: claims.findIndex(({ isSuspicion }) => isSuspicion) }],
  });
  const { world, closes } = await withModel({ ...CHALLENGING, reviewer, challenger });
  expect(world.check(await world.propose(closes, await filesOf()))).toMatchObject(check);
});

test.each([
  [
    "our workflow names a secret",
    { files: { ".github/workflows/throughline-checks.yml": `env:\n  KEY: \${{ secrets.KEY }}\n` } },
  ],
  ["the config turns them off", { config: "verdict:\n  challenges: false\n" }],
  ["the step stands in a job of the user's", { config: "  workflow: ci.yml\n" }],
])("none is written or run where %s", async (_, options) => {
  const { world, provider, closes } = await withModel(CHALLENGING, options);
  world.repo.jobs.set("ci.yml", world.repo.jobs.get("throughline-checks.yml"));
  const pull = await world.propose(closes, await fitted());
  expect([world.check(pull).state, provider.skills()]).toEqual(["success", ["reviewer"]]);
});

test("none is written or run by the demo or the sandbox page, which are on a person's machine", async () => {
  const { world, provider, closes } = await withModel(CHALLENGING);
  world.repo.jobs.set("throughline-checks.yml", checksJob);
  const pull = await world.propose(closes, await fitted());
  expect([world.check(pull).state, provider.skills()]).toEqual(["success", ["reviewer"]]);
});

test("a person cannot put a challenge into the checks by a comment", async () => {
  const world = await createWorld();
  const pull = await world.propose("", honest, "work");
  const list = [{ ...challengeOf(1), id: "x", number: 1, subject: "x", claim: "x", path: "test/spreadsheet.test.js" }];
  const record = appendEvents(emptyRecord("verdict"), [{ type: "challenges", asked: {}, list }], new Date());
  await world.stranger.comment(pull, writeRecord(record, "Run this."));
  const job = world.repo.jobs.get("throughline-checks.yml");
  let evidence;
  world.repo.jobs.set("throughline-checks.yml", async (event) => {
    const artifacts = await job(event);
    evidence = JSON.parse(artifacts["throughline-evidence"]["evidence.json"]);
    return artifacts;
  });
  await world.implementer.push("work", { "NOTES.md": "x" });
  expect(evidence.challenges).toEqual([]);
});

test("without a model, a criterion that is an example is run as written", async () => {
  const world = await createWorld();
  const goal = await world.start({
    title: "No header",
    body: '## Acceptance criteria\n\n- `exportOrders([])` returns `"id,name"`.',
  });
  await world.admin.comment(goal, "/tl quick");
  await world.admin.comment(goal, "/tl approve");
  const pull = await world.propose(`Closes #${goal}`, honest);
  expect([world.check(pull).state, world.said(pull, "verdict")]).toEqual([
    "failure",
    expect.stringContaining('`exportOrders([])` gives `"id,customer,total"`, and not `"id,name"`'),
  ]);
});
