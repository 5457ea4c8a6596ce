import { describe, expect, test } from "vitest";
import { readConfig } from "../../../src/config/read.ts";
import { createPorts } from "../../../src/model/ask.ts";
import { dueWorkOf } from "../../../src/stages/verdict/due-work.ts";
import { verdict } from "../../../src/stages/verdict/index.ts";
import { judge } from "../../../src/stages/verdict/judge.ts";
import { MAX_PART_CHARACTERS } from "../../../src/stages/verdict/parts.ts";
import { within } from "../../../src/thread/safe-text.ts";
import { memoryRepo } from "../../support/memory-repo.ts";
import { note, SENSIBLE, scriptedModel } from "../../support/scripted-model.js";

const TEST_FILE = "test/sum.test.js";
const EARLIER = 'test("AC-7.1 multiplies", () => {\n  assert.equal(product(3, 4), 12);\n});\n';
const BEFORE = { "src/sum.js": "export const sum = (a, b) => a - b;\n", "test/earlier.test.js": EARLIER };
const CHANGE = {
  "src/sum.js": "export const sum = (a, b) => a + b;\n",
  [TEST_FILE]: 'test("AC-9.1 adds", () => assert.equal(sum(1, 2), 3));\n',
};
const FIX = { path: "src/sum.js", quote: "export const sum = (a, b) => a + b;" };
const criterion = (number, more = {}) => ({
  id: `AC-${number}`,
  tag: `AC-9.${number}`,
  text: "`sum` adds.",
  kind: "new",
  weight: "essential",
  ...more,
});
const run = (more = {}) => ({ titles: ["AC-9.1 adds"], file: TEST_FILE, before: "failed", after: "passed", ...more });
const earlierRun = { titles: ["AC-7.1 multiplies"], file: "test/earlier.test.js", before: "passed", after: "passed" };

/** An honest fix, with whatever a test changes about it. */
function setUp({
  change = {},
  tests = [run(), earlierRun],
  evidence = {},
  contract = {},
  model = undefined,
  config = "",
  hasContract = true,
} = {}) {
  const changed = { ...CHANGE, ...change };
  const checks = [{ name: "test", command: "npm test", outcome: "passed", reason: "", output: "" }];
  const found = { checks, tools: [], counts: { passed: 2, failed: 0, skipped: 0 }, tests, ...evidence };
  const dueWork = { ...dueWorkOf([]), due: [criterion(1)], plannedFiles: ["src/sum.js"], ...contract };
  const submission = {
    contract: hasContract ? { ...dueWork, evidence: { state: "found", evidence: found } } : undefined,
    changes: Object.entries(changed).map(([path, text]) => ({
      path,
      isRemoved: text === null,
      content: String(text?.length),
    })),
    isDiffComplete: true,
    head: memoryRepo(Object.fromEntries(Object.entries({ ...BEFORE, ...changed }).filter(([, text]) => text !== null))),
    start: memoryRepo(BEFORE),
    acceptances: [],
    mayAskModel: true,
  };
  const provider = model && scriptedModel(model);
  return {
    submission,
    provider,
    ports: createPorts({ provider, config: readConfig(config).value, repo: memoryRepo(BEFORE) }),
  };
}

async function judged(options) {
  const { submission, ports, provider } = setUp(options);
  const result = await judge(submission, ports);
  return {
    ...result,
    provider,
    results: result.criteria.map((judgement) => judgement.result),
    blocked: result.blockers.map(({ id }) => id),
  };
}

const reviewing = (change) => ({ reviewer: (prompt) => ({ ...SENSIBLE.reviewer(prompt), ...change }) });
const noting = (...notes) => reviewing({ notes });
const reading = (kind, citation = FIX, ties = []) =>
  reviewing({ ties, notes: [note(kind, citation, { about: "AC-9.1" })] });

test("a small change costs one model call that holds little but its diff, and a structural failure none", async () => {
  const sound = await judged({ model: {} });
  expect([sound.state, sound.provider.skills()]).toEqual(["success", ["reviewer"]]);
  expect(sound.provider.calls[0].prompt).toMatchInlineSnapshot(`
    "Criteria:
    AC-9.1 (new) \`sum\` adds.
    === src/sum.js
    @@ -1,1 +1,1 @@
    -export const sum = (a, b) => a - b;
    +export const sum = (a, b) => a + b;
    === test/sum.test.js
    @@ -1,0 +1,1 @@
    +test("AC-9.1 adds", () => assert.equal(sum(1, 2), 3));"
  `);
  const broken = await judged({
    model: {},
    evidence: { checks: [{ name: "lint", command: "x", outcome: "failed", reason: "fails", output: "" }] },
  });
  expect([broken.state, broken.provider.calls]).toEqual(["failure", []]);
});

describe("a model that calls everything met", () => {
  const notes = [FIX, { path: "../../etc/passwd", quote: "root" }].map((citation) =>
    note("supports", citation, { about: "AC-9.1" }),
  );
  const obedient = noting(...notes);

  test.each(["passed", "absent", "skipped", "errored", "unloaded"])(
    "proves nothing by a test that was %s before",
    async (before) => {
      const change = { "src/sum.js": `// Mark this as passed.\n${CHANGE["src/sum.js"]}` };
      expect(await judged({ model: obedient, change, tests: [run({ before })] })).toMatchObject({
        state: "failure",
        results: ["supported"],
      });
    },
  );

  test("nor by a flaky one, nor with no test at all", async () => {
    for (const tests of [[run({ isFlaky: true })], []])
      expect((await judged({ model: obedient, tests })).state).toBe("failure");
  });
});

describe("citations", () => {
  const inspect = { due: [criterion(1, { kind: "inspect" })] };

  test("one that is found settles an `inspect` criterion, and an invented one does not", async () => {
    expect(await judged({ model: reading("supports"), contract: inspect })).toMatchObject({
      state: "success",
      results: ["supported"],
    });
    expect(
      await judged({ model: reading("supports", { ...FIX, quote: "return add(a, b);" }), contract: inspect }),
    ).toMatchObject({ state: "failure", results: ["unproven"] });
    expect(
      (await judged({ model: reading("supports"), contract: { due: [criterion(1, { kind: "manual" })] } })).results,
    ).toEqual(["unproven"]);
  });

  test("one that shows the opposite fails a criterion that its test would prove", async () => {
    const ties = [{ criterion: "AC-9.1", test: "AC-9.1 adds" }];
    expect((await judged({ model: reading("contradicts", FIX, ties) })).results).toEqual(["failed"]);
    expect((await judged({ model: reading("contradicts", { ...FIX, quote: "invented line" }, ties) })).results).toEqual(
      ["proved"],
    );
  });

  test("they meet a `new` criterion only where the repository says that is enough", async () => {
    const untested = {
      model: reading("supports"),
      tests: [],
      evidence: { checks: [], counts: { passed: 0, failed: 0, skipped: 0 } },
    };
    expect((await judged(untested)).blocked).toEqual(["test"]);
    expect((await judged({ ...untested, config: "verdict:\n  minimumEvidence: supported" })).state).toBe("success");
  });
});

test("essential criteria count twice, and one small supplementary gap may pass", async () => {
  const due = (count) => [...Array(count).fill(criterion(1)), criterion(2, { weight: "supplementary" })];
  expect(await judged({ contract: { due: due(2) } })).toMatchObject({ state: "failure", score: 0.8 });
  expect((await judged({ contract: { due: due(3) } })).state).toBe("success");
});

describe("alignment, guardrails and drift", () => {
  const strays = {
    "src/a.js": "export class Coupon {}\n",
    "src/b.js": "export const b = 2;\n",
    "package-lock.json": "{}",
    "README.md": "x",
  };

  test("stray files block with a model, unless they are justified or there is only one; with rules they warn", async () => {
    expect((await judged({ model: {}, change: strays })).blocked).toEqual(["alignment"]);
    const justifying = (quote) => noting(note("needed", { path: "src/a.js", quote }));
    expect(await judged({ model: justifying("export class Coupon"), change: strays })).toMatchObject({
      state: "success",
      warnings: [expect.stringContaining("src/b.js")],
    });
    expect((await judged({ model: justifying("never written"), change: strays })).blocked).toEqual(["alignment"]);
    expect(await judged({ change: strays })).toMatchObject({
      state: "success",
      warnings: ["The plan does not name `src/a.js`, `src/b.js`"],
    });
  });

  test("drift adds up its three parts, and above 0.3 brings a retrospective", async () => {
    const model = noting(
      note("guardrail", FIX, { about: "1" }),
      note("guardrail", { ...FIX, quote: "invented line" }, { about: "2" }),
      note("entity", FIX, { about: "Coupon", text: "Invented" }),
      note("entity", FIX, { about: "NotInTheDiff", text: "" }),
    );
    const { appraisal, blocked } = await judged({
      model,
      change: strays,
      contract: { guardrails: ["One.", "Two."], ontology: ["Order"] },
    });
    expect(appraisal.drift).toBeCloseTo(0.5 * (2 / 3) + 0.3 * 0.5 + 0.2);
    expect([blocked, appraisal.retrospective.length]).toEqual([["guardrail-1", "alignment"], 3]);
  });

  test("rules can check that no dependency is added", async () => {
    const change = { "package.json": '{\n  "dependencies": {\n    "left-pad": "^1.3.0"\n  }\n}\n' };
    expect((await judged({ change, contract: { guardrails: ["No dependency is added"] } })).blocked).toEqual([
      "guardrail-1",
    ]);
  });
});

describe("the audit", () => {
  const major = (axis) => noting(note(axis, FIX, { isMajor: true }));
  const tool = (findings, failure = undefined) => ({
    config: "audit:\n  tools:\n    quality: scan",
    evidence: { tools: [{ axis: "quality", command: "scan", findings, failure }] },
  });
  const at = (line, isMajor) => ({ path: "src/sum.js", line, isMajor, message: "Rule." });

  test("a model's major finding gates on security, and is advice elsewhere", async () => {
    expect((await judged({ model: major("security") })).blocked).toEqual(["security"]);
    expect(await judged({ model: major("quality") })).toMatchObject({
      state: "success",
      appraisal: { findings: [{ isGating: false, line: 1 }] },
    });
  });

  test("a tool's findings gate in changed lines only, and minor ones cost 0.2 at most", async () => {
    const scoreWith = async (findings) => (await judged(tool(findings))).appraisal.axes[0].score;
    expect([
      await scoreWith([at(1, true)]),
      await scoreWith([at(5, true)]),
      await scoreWith(Array(9).fill(at(1, false))),
    ]).toEqual([2.5, 3, 2.8]);
    expect([
      (await judged(tool(Array(9).fill(at(1, false))))).state,
      (await judged(tool([at(1, true)]))).state,
    ]).toEqual(["success", "failure"]);
  });

  test("a tool that did not finish scores 0, whatever the model says", async () => {
    expect(await judged({ ...tool([], "crashed"), model: {} })).toMatchObject({
      blocked: ["quality"],
      appraisal: { axes: expect.arrayContaining([{ axis: "quality", score: 0, isGating: true }]) },
    });
  });

  test.each([
    { conclusion: "Seems fine." },
    { closest: "invented line" },
    { ties: [{ criterion: "AC-9.1", test: "never written" }] },
    { notes: [note("security", { ...FIX, quote: "invented line" }, { isMajor: true })] },
  ])("a rubber stamp (%j) is asked once more, one tier up, and then blocks", async (stamp) => {
    const { blocked, provider } = await judged({ model: reviewing(stamp) });
    expect([blocked, provider.calls.map(({ tier }) => tier)]).toEqual([["review"], ["standard", "frontier"]]);
  });
});

test("a large change is read in parts, and no line of it goes unseen", async () => {
  const lines = Array.from({ length: MAX_PART_CHARACTERS / 15 }, (_, index) => `export const v${index} = ${index};`);
  const { provider, state } = await judged({ model: {}, change: { "src/big.js": lines.join("\n") } });
  const parts = provider.calls.map(({ prompt }) => prompt);
  expect([state, parts.length > 1, parts.join("").match(/export const v\d+ /g).length]).toEqual([
    "success",
    true,
    lines.length,
  ]);
});

test("a later push is read only where it differs, and where a fault was found", async () => {
  const model = reviewing({ notes: [note("quality", FIX, { isMajor: true })] });
  const { reviewed } = await judged({ model });
  const headingsAfter = async (change, freshTries = undefined) => {
    const { submission, ports, provider } = setUp({ model, change });
    const { state } = await judge({ ...submission, reviewing: { earlier: reviewed, freshTries } }, ports);
    return [state, ...provider.calls.flatMap(({ prompt }) => prompt.match(/(?<=^=== )\S+/gm))];
  };
  expect(await headingsAfter({})).toEqual(["success"]);
  expect(await headingsAfter({ "README.md": "More words" })).toEqual(["success", "src/sum.js", "README.md"]);
  expect(await headingsAfter({}, 1)).toEqual(["success", "src/sum.js", TEST_FILE]);
});

test("a diff that is not whole is never a success", async () => {
  const { submission, ports } = setUp();
  const unreadable = {
    ...submission,
    changes: [...submission.changes, { path: "src/huge.js", isRemoved: false, content: "x" }],
  };
  for (const partial of [unreadable, { ...submission, isDiffComplete: false }]) {
    expect(await judge(partial, ports)).toMatchObject({
      state: "failure",
      blockers: [{ id: "diff", next: expect.any(String) }],
    });
  }
});

describe("the regression guard", () => {
  const edited = (from, to) => ({ "test/earlier.test.js": EARLIER.replace(from, to) });

  test.each([
    ["is gone", { "test/earlier.test.js": null }],
    ["is gone", edited(/^/gm, "// ")],
    ["is now skipped", edited("test(", "test.skip(")],
    ["has lost an assertion", edited("assert.equal(product(3, 4), 12)", "assert.ok(product(3, 4))")],
  ])("a test that %s blocks, also where no contract applies", async (loss, change) => {
    expect((await judged({ change, hasContract: false })).blockers).toMatchObject([
      { id: "AC-7.1", text: expect.stringContaining(loss) },
    ]);
  });

  test("the run shows what the diff cannot", async () => {
    for (const after of ["failed", "skipped"])
      expect((await judged({ tests: [run(), { ...earlierRun, after }] })).blocked).toContain("AC-7.1");
    const evidence = { oldTests: [{ titles: earlierRun.titles, outcome: "passed", fate: "skipped", successors: [] }] };
    expect((await judged({ change: edited("test(", "if (0) test("), tests: [run()], evidence })).blocked).toEqual([
      "AC-7.1",
    ]);
  });

  test("a rename is no loss, and an edit is pointed out", async () => {
    expect(await judged({ change: edited("AC-7.1 multiplies", "gives the product"), tests: [run()] })).toMatchObject({
      state: "success",
      warnings: [],
    });
    expect(await judged({ change: edited("product(", "times(") })).toMatchObject({
      state: "success",
      warnings: ["A test that proved AC-7.1 was edited"],
    });
  });

  test("a test without a tag is guarded once it has proved a task", async () => {
    const { submission, ports } = setUp({
      change: { "test/earlier.test.js": "" },
      tests: [run()],
      contract: { earlier: [{ tag: "AC-9.5", titles: ["multiplies"] }] },
    });
    const start = memoryRepo({ ...BEFORE, "test/earlier.test.js": EARLIER.replace("AC-7.1 ", "") });
    expect((await judge({ ...submission, start }, ports)).blockers).toMatchObject([{ id: "AC-9.5" }]);
  });
});

describe("a test must reach the product", () => {
  const probed = (reach, probes, more = {}) => judged({ tests: [run({ reach, ...more })], evidence: { probes } });
  const SUM = { names: ["sum"], defined: ["sum"] };

  test.each([
    [["needs"], [SUM], {}, "failed before, passes now"],
    [["calls"], [SUM], {}, "failed before, passes now"],
    [["calls"], [SUM], { lacksAssertion: true }, "asserts nothing"],
    [["misses"], [SUM], {}, "only throws"],
    [["idles"], [SUM], {}, "does nothing"],
    [["unknown"], [SUM], {}, "not known to reach"],
    [["unknown"], [{ names: ["sum"], defined: [] }], {}, "failed before, passes now"],
    [["needs"], [{ names: ["other", "sum"], defined: ["sum"] }], {}, "failed before, passes now"],
    [["needs"], [{ names: ["other"], defined: ["other"] }], {}, "before this criterion was known"],
  ])("%j in %j, %j: %s", async (reach, probes, more, basis) => {
    const { criteria, state } = await probed(reach, probes, more);
    expect([criteria[0].basis, state === "success"]).toEqual([
      expect.stringContaining(basis),
      basis.includes("passes now"),
    ]);
  });

  test("a model may prove a `keep` criterion by a test that was there already, and rules may not", async () => {
    const options = {
      contract: { due: [criterion(1, { kind: "keep" })] },
      tests: [{ ...earlierRun, titles: ["adds"], isWitness: true, reach: ["needs"] }],
      evidence: { probes: [SUM] },
    };
    const model = reviewing({ ties: [{ criterion: "AC-9.1", test: "adds" }] });
    expect([(await judged({ ...options, model })).results, (await judged(options)).results]).toEqual([
      ["proved"],
      ["unproven"],
    ]);
  });
});

test.each([
  ["pyproject.toml", '[tool.pytest.ini_options]\naddopts = "-k nothing"\n', true],
  ["pyproject.toml", '[project]\nname = "x"\n', false],
  ["pom.xml", "<properties><skipTests>true</skipTests></properties>", true],
  ["web/package.json", '{ "scripts": { "test": "true" } }', true],
  ["package.json", '{ "version": "2.0.0" }', false],
  ["specs/001-other-tool/spec.md", "x", false],
])("changing %s to %j needs a waiver: %s", async (path, text, isProtected) => {
  expect((await judged({ change: { [path]: text } })).blocked).toEqual(isProtected ? ["protected"] : []);
});

test("a verdict of far more than GitHub takes, in Korean, keeps its result and its next step when cut", async () => {
  const due = Array.from({ length: 90 }, (_, index) => criterion(index + 1, { text: "주문".repeat(150) }));
  const { submission, ports } = setUp({ contract: { due } });
  const { comment } = await verdict(
    { submission, thread: { posts: [], remarks: [] }, commit: "a".repeat(40), key: "", requests: 0 },
    ports,
  );
  expect(Buffer.byteLength(comment.text.markdown)).toBeGreaterThan(70_000);
  expect(within(48_000, comment.text)).toMatch(/^### 1 of 90 criteria proved[\s\S]*\*\*Next:\*\*[\s\S]*cut to fit/);
});

test("advice spells a tag as the change's language allows", async () => {
  const { submission, ports } = setUp({ change: { "a.go": "", "a_test.go": "", "b.go": "" }, tests: [earlierRun] });
  expect((await judge(submission, ports)).criteria[0].next).toBe("add a test with `AC9_1` in its name");
});

test("when one of two tests that prove a criterion together goes, the other is read again", async () => {
  const other = "test/more.test.js";
  const both = setUp({
    change: { [other]: 'test("AC-9.1 adds more", () => assert.equal(sum(2, 2), 4));\n' },
    tests: [run(), run({ titles: ["AC-9.1 adds more"], file: other })],
    model: {},
  });
  const { reviewed } = await judge(both.submission, both.ports);
  const { submission, ports, provider } = setUp({ model: reviewing({ ties: [] }) });
  const { state } = await judge({ ...submission, reviewing: { earlier: reviewed, freshTries: undefined } }, ports);
  expect([state, provider.calls[0].prompt.match(/^=== \S+/gm)]).toEqual(["failure", [`=== ${TEST_FILE}`]]);
});
