import { expect, test } from "vitest";
import { project, scratch } from "../support/project.ts";
import { BASE, CHANGE, config, FIX, HEAD, manifest, PROVED, testOf } from "../support/sum.ts";

const RED = { "test/red.test.js": `${HEAD}test("needs a database", () => assert.fail());\n` };
/** Finds each `var`, and names its file and line. */
const LINT = "if grep -rn var src; then exit 1; fi";
const OLD_FINDING = { "src/legacy.js": "var a;\n" };

test.each([
  ["a test", RED, /^Already failing without this change: `needs a database`$/],
  ["the lint", { ...OLD_FINDING, ...config(`lint: ${LINT}`) }, /grep.* was already failing/],
  ["a linter that is not installed", config("lint: ./missing"), /`.\/missing` could not be run/],
  ["the build", config("build: exit 2"), /`exit 2` was already failing/],
  [
    "a gate in the test script",
    manifest({ test: "node missing.js && node --test" }),
    /missing.js` was already failing/,
  ],
])("%s that fails on the base too is named, and blocks nothing", async (_, base, note) => {
  const { check } = await project({ ...BASE, ...base }, CHANGE);
  expect(await check()).toMatchObject({ ...PROVED, warnings: [expect.stringMatching(note)] });
});

test.each([
  ["moves an old finding", "\n\nvar a;\n", []],
  ["adds a finding", "var a;\nvar b;\n", ["lint"]],
  ["swaps one finding for another", "var b;\n", ["lint"]],
])("under a lint that was red, a change that %s", async (_, text, blockers) => {
  const { check } = await project(
    { ...BASE, ...OLD_FINDING, ...config(`lint: ${LINT}`) },
    { ...CHANGE, "src/legacy.js": text },
  );
  expect((await check()).blockers.map(({ id }) => id)).toEqual(blockers);
});

test("a link of a chain that was red hides no other", async () => {
  const { check } = await project({ ...BASE, ...config(`lint: "false && ${LINT}"`) }, { ...CHANGE, ...OLD_FINDING });
  expect((await check()).blockers).toMatchObject([{ id: "lint", text: expect.stringContaining("grep") }]);
});

test("a new failure beside an old one blocks, even under the old one's name", async () => {
  const twice = { "test/red.test.js": `${RED["test/red.test.js"]}test("needs a database", () => assert.fail());\n` };
  for (const change of [twice, testOf('test("adds", () => assert.equal(sum(1, 2), 4));')]) {
    const { check } = await project({ ...BASE, ...RED }, { ...CHANGE, ...change });
    expect(await check()).toMatchObject({ passed: false, blockers: [{ id: "test" }] });
  }
});

test("a criterion that rests on a test that was failing is not met", async () => {
  const tagged = { "test/red.test.js": `${HEAD}test("AC-1 adds", () => assert.fail());\n` };
  const { check } = await project({ ...BASE, ...tagged, "issue.md": "## Acceptance criteria\n- `sum` adds\n" }, CHANGE);
  expect(await check("--contract", "issue.md")).toMatchObject({ passed: false, criteria: [{ result: "failed" }] });
});

test.each([
  [
    "a runner that is not installed",
    manifest({ test: "./node_modules/.bin/mocha" }),
    /install the program that is missing/,
  ],
  ["a command that gives no report", config("test: echo passed"), /reports:\n.*junit.xml/],
  ["a command past its limit", config("test: sleep 60\n  timeoutMinutes: 0.005"), /timeoutMinutes: 1/],
])("%s is said not to have run, with what would mend it", async (_, base, remedy) => {
  const { run } = await project({ ...BASE, ...base }, CHANGE);
  const { stdout, exitCode } = await run("check", "--base", "main");
  expect([exitCode, stdout.trim().split("\n")[0]]).toEqual([1, "The checks could not be run"]);
  expect(stdout.replace(/\n(?=\w)/g, " ")).toMatch(remedy);
  expect(stdout).not.toMatch(/no test fails|step fails/);
});

test("a change that keeps the tests from running is to blame for it", async () => {
  const { check } = await project(
    { ...BASE, ...manifest({ test: "node --import ./src/sum.js --test" }) },
    { "src/sum.js": "throw 1;\n" },
  );
  expect((await check()).blockers).toMatchObject([{ id: "test" }]);
});

test("changed tests that the command leaves out are not taken for tests that pass", async () => {
  const { run } = await project({ ...BASE, ...manifest({ test: "node --test test/old.test.js" }) }, CHANGE);
  const { stdout } = await run("check", "--base", "main");
  expect(stdout).toMatch(/some tests did not run[\s\S]*test\/new.test.js/);
});

test("a package whose tests cannot run does not block a change to another", async () => {
  const { check } = await project(
    {
      "web/package.json": '{ "scripts": { "test": "./missing/jest" } }',
      ...Object.fromEntries(Object.entries(BASE).map(([path, text]) => [`api/${path}`, text])),
    },
    Object.fromEntries(Object.entries(CHANGE).map(([path, text]) => [`api/${path}`, text])),
  );
  expect(await check()).toMatchObject({ ...PROVED, warnings: [expect.stringMatching(/cd web.*could not be run/)] });
});

test.each([
  ["a check that fails at the base does not stop the before run", "grep -q 'a + b' src/sum.js", true],
  [
    "without its build, a failure at the base shows nothing",
    "grep -q 'a + b' src/sum.js && echo 3 > out || exit 1",
    false,
  ],
])("%s", async (_, gate, passed) => {
  const isRight = passed ? "sum(1, 2) === 3" : '(await import("node:fs")).existsSync("out") && sum(1, 0) === 1';
  const reading = `test("AC-1 adds", async () => assert.ok(${isRight}));`;
  const { check } = await project(
    {
      ...BASE,
      ...manifest({ pretest: gate, test: "node --test" }),
      "issue.md": "## Acceptance criteria\n- `sum` adds\n",
    },
    { ...FIX, ...testOf(reading) },
  );
  expect(await check("--contract", "issue.md")).toMatchObject({ passed, blockers: [] });
});

test.each([
  [
    "fails only now and then is named, and blocks nothing",
    () => `${scratch().root}/mark`,
    [],
    [expect.stringMatching(/^Both passed and failed.*moody/)],
  ],
  ["needs what its first run left behind blocks", () => "mark", [{ id: "test" }], []],
])("an old test that %s", async (_, markOf, blockers, warnings) => {
  const moody = `${HEAD}import fs from "node:fs";\nimport { sum } from "../src/sum.js";\nconst mark = ${JSON.stringify(markOf())};
test("moody", () => { const isWarm = fs.existsSync(mark); fs.writeFileSync(mark, ""); assert.ok(isWarm || sum(1, 2) < 0); });\n`;
  const { check } = await project({ ...BASE, "test/moody.test.js": moody }, CHANGE);
  expect(await check()).toMatchObject({ blockers, warnings });
});

test("a change that breaks another test on each run is not taken for a flaky test", async () => {
  const mark = JSON.stringify(`${scratch().root}/runs`);
  const racy = `${HEAD}import fs from "node:fs";\nimport { sum } from "../src/sum.js";\nfs.appendFileSync(${mark}, ".");
for (const name of ["first", "later"]) test(name, () => assert.ok(sum(1, 2) < 0 || (fs.statSync(${mark}).size === 1) !== (name === "first")));\n`;
  const { check } = await project({ ...BASE, "test/racy.test.js": racy }, CHANGE);
  expect((await check()).blockers).toMatchObject([{ id: "test" }]);
});
