import { readFileSync } from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import { CLI, scratch } from "../support/project.ts";
import { ONE_TASK_ISSUE, VAGUE_ISSUE } from "../support/world.ts";

const lines = (stdout) => stdout.split("\n").map((line) => JSON.parse(line));
const stored = (name) => readFileSync(new URL(`../fixtures/format-1/${name}`, import.meta.url), "utf8");

test("the stuck demo goes through every persona and both labels, and on to a merge", async () => {
  const { stdout } = await execa("node", [CLI, "demo", "--scenario", "stuck"], { cwd: scratch().root });
  expect(stdout).toMatch(
    /missing piece.*throughline:stuck.*Cut down.*Repeat what.*another angle.*throughline:needs-human.*tl choose 2.*throughline:done/s,
  );
});

test("the demo plays the whole journey, and spends nothing even with a key at hand", async () => {
  const env = { ANTHROPIC_API_KEY: "unused", ANTHROPIC_BASE_URL: "http://127.0.0.1:1" };
  const { stdout, stderr } = await execa("node", [CLI, "demo"], { cwd: scratch().root, env });
  expect(stdout).toMatch(
    /questions before the spec[\s\S]*blocked by #3[\s\S]*unproven[\s\S]*2 of 2 criteria proved[\s\S]*Done: 3 of 3/,
  );
  expect(stdout + stderr).not.toMatch(/<!--|<details>|\[\d+m/);
});

test("score gives a line for each issue", async () => {
  const text = ({ title, body }) => `# ${title}\r\n\r\n${body}`;
  const { run } = scratch({ "vague.md": text(VAGUE_ISSUE), "clear.md": text(ONE_TASK_ISSUE), "empty.md": "" });
  const { stdout, exitCode } = await run("score", "--json", "vague.md", "clear.md", "empty.md");
  expect(exitCode).toBe(0);
  expect(lines(stdout)).toMatchObject([
    { file: "vague.md", ready: false, dimensions: { goal: expect.any(Number) }, questions: [{}, {}, {}] },
    { file: "clear.md", ready: true, questions: [] },
    { file: "empty.md", ready: false, ambiguity: 1 },
  ]);
  expect((await run("score", "empty.md")).stdout).toContain("the issue has no description");
});

test("validate shows how each kind of file is read", async () => {
  const files = {
    "throughline.yml": "interview:\n  maxRounds: 0\n",
    "a.md": stored("spec.md"),
    "b.md": stored("plan.md"),
    "c.md": stored("contract.md"),
    "SKILL.md": readFileSync("skills/planner/SKILL.md"),
    "junit.xml": '<testsuite><testcase name="a"/><testcase name="b"><error/></testcase></testsuite>',
    "out.log": "1..1\nok 1 # SKIP\n",
    "notes.txt": "Hello",
  };
  const { stdout, exitCode } = await scratch(files).run("validate", "--json", ...Object.keys(files));
  expect(exitCode).toBe(1);
  expect(lines(stdout)).toMatchObject([
    {
      file: "throughline.yml",
      kind: "config",
      ok: false,
      problems: [{ line: 2 }],
      value: { interview: { maxRounds: 10 } },
    },
    { kind: "spec", ok: true, problems: [], value: { issue: 42 } },
    { kind: "plan", ok: true },
    { kind: "contract", ok: true },
    { kind: "skill", ok: true, value: { tier: "frontier" } },
    { kind: "report", ok: true, value: { passed: 1, failed: 1, skipped: 0 } },
    { kind: "report", ok: true, value: { passed: 0, failed: 0, skipped: 1 } },
    { kind: "unknown", ok: false, value: null },
  ]);
});

test.each([
  [["chek"], /unknown command 'chek'[\s\S]*Did you mean check/],
  [["score", "missing.md"], /missing.md: no such file/],
  [["validate", "missing.yml"], /missing.yml: no such file/],
  [["validate", "."], /is a folder/],
  [["check"], /--base/],
  [["check", "--base", "main"], /not a git repository/],
  [["check", "--base", "main", "--issue", "x"], /must be an issue's number/],
  [["demo", "--provider", "anthropic"], /ANTHROPIC_API_KEY is not set/],
])("%j could not run, and says why without a stack", async (args, cause) => {
  const { stdout, stderr, exitCode } = await scratch().run(...args);
  expect([exitCode, stdout + stderr]).toEqual([2, expect.stringMatching(cause)]);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test("validate shows the criteria that `check --contract` would take from any Markdown", async () => {
  const { run } = scratch({ "issue.md": "Title\n\n## Acceptance criteria\n\n- One row each\n" });
  expect((await run("validate", "issue.md")).stdout).toMatch(
    /^issue.md: a valid checklist, read as:\n {2}- id: AC-1\n {4}text: One row each/,
  );
});

test("--help loads no grammar", async () => {
  const { root } = scratch({
    "spy.cjs":
      'WebAssembly.instantiate = () => { throw new Error("loaded"); };\nprocess.on("exit", () => console.log(Object.keys(require.cache).join()));',
  });
  const { stdout } = await execa("node", ["--require", `${root}/spy.cjs`, CLI, "--help"]);
  expect([stdout.includes("replay"), stdout.includes("tree-sitter")]).toEqual([true, false]);
});
