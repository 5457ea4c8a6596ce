import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { execa } from "execa";
import { globSync } from "tinyglobby";
import { describe, expect, test, vi } from "vitest";
import { readConfig } from "../../src/config/read.ts";
import { sampleFiles } from "../../src/hosts/demo/sample.ts";
import { gatherEvidence } from "../../src/runner/gather.ts";
import { commitOf } from "../../src/runner/git.ts";
import { CLI, project, scratch } from "../support/project.ts";

const HEAD = 'import assert from "node:assert/strict";\nimport { test } from "node:test";\n';
const BASE = {
  "package.json": '{ "type": "module" }',
  ".github/throughline.yml": "checks:\n  test: node --test\n",
  "src/sum.js": "export const sum = (a, b) => a - b;\n",
  "test/old.test.js": `${HEAD}test("old", () => {});\n`,
};
const FIX = { "src/sum.js": "export const sum = (a, b) => a + b;\nexport const double = (a) => a * 2;\n" };
const testOf = (body, imports = "{ sum }") => ({
  "test/new.test.js": `${HEAD}import ${imports} from "../src/sum.js";\n${body}\n`,
});
const REAL = testOf('test("AC-1 adds", () => assert.equal(sum(1, 2), 3));');
const contract = (criterion = "`sum` adds") => ({ "issue.md": `## Acceptance criteria\n- ${criterion}\n` });
const snapshot = (root) =>
  globSync("**", { cwd: root, dot: true })
    .sort()
    .map((path) => [path, readFileSync(join(root, path), "base64")]);

test("detected scripts run, the JSON has its shape, and the user's files stay as they were", async () => {
  const criteria = "## Acceptance criteria\n- Commas are quoted\n- No orders gives the header\n";
  const { root, check } = await project(
    { ...(await sampleFiles("shop")), "issue.md": criteria },
    await sampleFiles("push-1"),
  );
  const before = snapshot(root);
  expect(await check("--contract", "issue.md", "--issue", "1")).toMatchObject({
    exitCode: 1,
    passed: false,
    score: 0.5,
    criteria: [
      { id: "AC-1", result: "proved" },
      { id: "AC-2", result: "unproven" },
    ],
    tests: { redToGreen: ["AC-1.1 quotes a name with a comma"] },
  });
  expect(snapshot(root)).toEqual(before);
});

test("with no contract, the tests that went from red to green are listed", async () => {
  const { run } = await project(BASE, { ...FIX, ...REAL });
  const { stdout, stderr, exitCode } = await run("check", "--base", "main");
  expect([exitCode, stdout.trim()]).toEqual([
    0,
    "Checks pass. 1 test fails without this change\n\nFailed before, and pass now:\n\n• `AC-1 adds`",
  ]);
  expect(stderr).toContain("Running node --test");
});

describe.each([
  ["a real test", "`sum` adds", REAL, "proved"],
  [
    "a table with one new row",
    "`sum` adds",
    testOf('for (const n of [0, 2]) test("AC-1 adds", () => assert.equal(sum(1, n), 1 + n));'),
    "proved",
  ],
  [
    "a test of a new entry point",
    "`double(2)` is 4",
    testOf('test("AC-1 doubles", () => assert.equal(double(2), 4));', "{ double }"),
    "proved",
  ],
  [
    "kept behaviour",
    "(keep) `sum(1, 0)` is 1",
    testOf('test("AC-1 keeps", () => assert.equal(sum(1, 0), 1));'),
    "proved",
  ],
  [
    "a test that passed before",
    "`sum` adds",
    testOf('test("AC-1 adds", () => assert.equal(sum(1, 0), 1));'),
    "unproven",
  ],
  ["a skipped test", "`sum` adds", testOf('test.skip("AC-1 adds", () => assert.equal(sum(1, 2), 3));'), "unproven"],
  ["another issue's tag", "`sum` adds", testOf('test("AC-7.1 adds", () => assert.equal(sum(1, 2), 3));'), "unproven"],
  [
    "an empty test in a file that could not load",
    "`double(2)` is 4",
    testOf('test("AC-1 doubles", () => { /* assert double */ });', "{ double }"),
    "unproven",
  ],
  [
    "a test of a new helper only",
    "`sum` adds",
    testOf('test("AC-1 adds", () => assert.equal(all.double(2), 4));', "* as all"),
    "unproven",
  ],
  [
    "an old truth beside a new import",
    "`sum` adds",
    testOf('test("AC-1 adds", () => assert.equal(sum(1, 0), 1));', "{ sum, double }"),
    "unproven",
  ],
  [
    "a name that differs between runs",
    "`sum` adds",
    testOf('test("AC-1 " + Math.random(), () => assert.equal(sum(1, 2), 3));'),
    "unproven",
  ],
  ["changed behaviour called kept", "(keep) `sum` adds", REAL, "unproven"],
  [
    "an old truth that reads a new data file",
    "`sum` adds",
    {
      "rows.json": "1",
      ...testOf(
        'test("AC-1 adds", async () => assert.equal(sum(1, 0), Number((await import("node:fs")).readFileSync("rows.json"))));',
      ),
    },
    "unproven",
  ],
  [
    "an empty test behind a hook that failed",
    "`sum` adds",
    testOf(
      'import { before, describe } from "node:test";\ndescribe("s", () => { before(() => all.double(1)); test("AC-1 adds", () => {}); });',
      "* as all",
    ),
    "unproven",
  ],
  [
    "an assertion in a comment of several lines",
    "`double(2)` is 4",
    testOf('test("AC-1 doubles", () => {\n/*\nassert.equal(double(2), 4);\n*/\n});', "{ double }"),
    "unproven",
  ],
  [
    "an old truth that mocks a new name",
    "`sum` adds",
    testOf(
      'test("AC-1 adds", (t) => { t.mock.method({ ...all }, "double"); assert.equal(all.sum(1, 0), 1); });',
      "* as all",
    ),
    "unproven",
  ],
  [
    "a table of a new entry point, titled by its rows",
    "`double` doubles",
    testOf(`for (const n of [1, 2]) test(\`AC-1 doubles \${n}\`, () => assert.equal(double(n), 2 * n));`, "{ double }"),
    "proved",
  ],
  ["a failing test", "`sum` adds", testOf('test("AC-1 adds", () => assert.equal(sum(1, 2), 4));'), "failed"],
])("%s", (_, criterion, tests, result) => {
  test(`is ${result}`, async () => {
    const { check } = await project({ ...BASE, ...contract(criterion) }, { ...FIX, ...tests });
    expect(await check("--contract", "issue.md")).toMatchObject({
      passed: result === "proved",
      criteria: [{ result }],
    });
  });
});

test.each([
  ["a stale report", 'test: { run: "true", reports: [junit.xml] }', /wrote no report/],
  [
    "a failure that the exit code hides",
    "test: { run: node --test --test-reporter=tap > out.tap || true, reports: [out.tap] }",
    /its report shows a failure/,
  ],
  ["output that is no report", "test: echo passed", /gave no report/],
  ["a lint failure", "lint: grep -q 'a - b' src/sum.js || exit 3\n  test: node --test", /exited with code 3/],
  ["a command past its limit", "test: sleep 60\n  timeoutMinutes: 0.005", /ran past its limit/],
])("%s is no success", async (name, checks, cause) => {
  const base = {
    ...BASE,
    ".github/throughline.yml": `checks:\n  ${checks}\n`,
    "junit.xml": '<testsuite><testcase name="a"/></testsuite>',
  };
  const { check } = await project(base, name.includes("hides") ? REAL : FIX);
  expect(await check()).toMatchObject({
    exitCode: 1,
    passed: false,
    blockers: [{ text: expect.stringMatching(cause) }],
  });
});

test("vitest is detected, and a workspace link leads to the copy's code", async () => {
  const { root, check, write } = await project(
    {
      ...contract(),
      ".gitignore": "node_modules\n",
      "package.json": '{ "type": "module", "scripts": { "test": "vitest run" } }',
      "lib/package.json": '{ "name": "lib", "type": "module", "main": "sum.js" }',
      "lib/sum.js": BASE["src/sum.js"],
    },
    {
      "lib/sum.js": FIX["src/sum.js"],
      "sum.test.js":
        'import { sum } from "lib";\nimport { expect, test } from "vitest";\ntest("AC-1 adds", () => expect(sum(1, 2)).toBe(3));\n',
    },
  );
  write({ "node_modules/.bin/.keep": "" });
  symlinkSync("../lib", join(root, "node_modules/lib"));
  for (const path of ["node_modules/vitest", "node_modules/.bin/vitest"]) symlinkSync(resolve(path), join(root, path));
  expect(await check("--contract", "issue.md")).toMatchObject({ passed: true, tests: { redToGreen: ["AC-1 adds"] } });
  expect(readdirSync(join(root, "node_modules")).sort()).toEqual([".bin", "lib", "vitest"]);
});

test("the config is read as it is at the base, and a broken one stops the run", async () => {
  const loosened = await project(
    { ...BASE, ...contract() },
    { ...FIX, ...REAL, ".github/throughline.yml": "checks:\n  test: exit 1\n" },
  );
  expect(await loosened.check("--contract", "issue.md")).toMatchObject({
    passed: false,
    criteria: [{ result: "proved" }],
    blockers: [{ id: "protected" }],
  });
  const broken = await project({ ...BASE, ".github/throughline.yml": "checks: [" });
  await expect(broken.check()).rejects.toThrow(/throughline.yml, line 1: not valid YAML/);
});

test("the repository's commands never see a model's key", async () => {
  const { root } = await project({
    ...BASE,
    ".github/throughline.yml": 'checks:\n  lint: test -z "$ANTHROPIC_API_KEY"\n  test: node --test\n',
  });
  const env = { ANTHROPIC_API_KEY: "unused", THROUGHLINE_PROVIDER: "rules" };
  expect((await execa("node", [CLI, "check", "--base", "main"], { cwd: root, env })).stdout).toContain("Checks pass");
});

test("an interrupted check leaves nothing behind", async () => {
  const { root } = await project({ ...BASE, ".github/throughline.yml": "checks:\n  test: touch started; sleep 60\n" });
  const temporary = scratch().root;
  const running = execa("node", [CLI, "check", "--base", "main"], {
    cwd: root,
    env: { TMPDIR: temporary },
    reject: false,
  });
  await vi.waitFor(() => expect(globSync("*/checkout/started", { cwd: temporary })).toHaveLength(1), 20_000);
  running.kill("SIGINT");
  expect([(await running).exitCode, readdirSync(temporary)]).toEqual([2, []]);
});

test("a crash inside the product is a failure like any other", async () => {
  const { check } = await project(
    { ...BASE, ...contract(), "src/sum.js": "export const sum = (a, b) => a.plus(b);\n" },
    { ...FIX, ...REAL },
  );
  expect(await check("--contract", "issue.md")).toMatchObject({ passed: true });
});

test("neither run sees what the other left behind", async () => {
  const leaving = testOf('test("AC-1 adds", async () => (await import("node:fs")).mkdirSync("leftover"));');
  const { check } = await project({ ...BASE, ...contract() }, { ...FIX, ...leaving });
  expect(await check("--contract", "issue.md")).toMatchObject({
    blockers: [],
    criteria: [{ evidence: expect.stringContaining("also passes") }],
  });
});

test("a fix that is already on the base branch proves nothing", async () => {
  const { check } = await project({ ...BASE, ...FIX, ...contract() }, { ...REAL, "src/other.js": "" });
  expect(await check("--contract", "issue.md")).toMatchObject({ passed: false });
});

test("of a suite of 60,000 tests, the evidence keeps the counts and the few that matter", async () => {
  const suite = `import { sum } from "./src/sum.js";
console.log(Array.from({ length: 60000 }, (_, n) => "ok " + (n + 1) + " - t" + n).join("\\n"));
console.log((sum(1, 2) === 3 ? "ok" : "not ok") + " 60001 - adds\\n1..60001");
`;
  const { root } = await project({ ...BASE, "suite.js": suite }, FIX);
  const head = await commitOf(root, "HEAD");
  const evidence = await gatherEvidence({
    root,
    where: "in-a-copy",
    commits: { head, before: head },
    config: readConfig("checks:\n  test: node suite.js").value,
  });
  expect([evidence.counts.passed, evidence.tests]).toMatchObject([60_001, [{ titles: ["adds"], before: "failed" }]]);
});

test.each([
  [
    "a change to a test helper alone proves nothing",
    { "src/testUtils.js": "export const b = 1;\n" },
    {
      "src/testUtils.js": "export const b = 0;\n",
      ...testOf('import { b } from "../src/testUtils.js";\ntest("AC-1 adds", () => assert.equal(sum(1, b), 1));'),
    },
    false,
  ],
  [
    "a crash on a missing file is a fault like any other",
    { "src/sum.js": 'import fs from "node:fs";\nexport const sum = (a) => a + fs.readFileSync("offset");\n' },
    { ...FIX, ...REAL },
    true,
  ],
  [
    "tests that run from a build's output prove a fix",
    {
      ".github/throughline.yml":
        "checks:\n  build: rm -rf out && mkdir out && cp -r src out && cp test/*.ts out/a.test.js\n  test: node --test out/a.test.js\n",
      "test/a.test.ts": "",
    },
    { ...FIX, "test/a.test.ts": REAL["test/new.test.js"].replace("../src", "./src") },
    true,
  ],
])("%s", async (_, base, change, passed) => {
  const { check } = await project({ ...BASE, ...contract(), ...base }, change);
  expect(await check("--contract", "issue.md")).toMatchObject({ passed, blockers: [] });
});

test("a task without its issue is refused, and not ignored", async () => {
  const { run } = await project(BASE, FIX);
  expect(await run("check", "--base", "main", "--task", "T-9")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("give the issue"),
  });
});

test("a test that two suites run is listed once", async () => {
  const twice = { ".github/throughline.yml": "checks:\n  test: node --test && node --no-warnings --test\n" };
  const { check } = await project({ ...BASE, ...twice }, { ...FIX, ...REAL });
  expect((await check()).tests.redToGreen).toEqual(["AC-1 adds"]);
});
