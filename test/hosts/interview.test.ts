import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sampleFiles } from "../../src/hosts/demo/sample.ts";
import { git } from "../../src/sandbox/git.ts";
import { project } from "../support/project.ts";
import { SENSIBLE } from "../support/scripted-model.js";
import { ONE_TASK_ISSUE, VAGUE_ISSUE } from "../support/world.ts";

const shop = async () =>
  project({ ...(await sampleFiles("shop")), "issue.md": `# ${VAGUE_ISSUE.title}\n\n${VAGUE_ISSUE.body}` });

test("interview and spec run the same stages on local files, and keep hand edits", async () => {
  const { run, root, write } = await shop();
  const read = (name) => readFileSync(join(root, "specs/7-orders-export", name), "utf8");
  expect(await run("interview", "issue.md")).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining("Three questions"),
  });
  const reply = "1. Accounting opens the export as it is.\n2. `exportOrders([])` returns only the header.\n3a";
  expect(await run("interview", "issue.md", "--reply", reply)).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("The issue is clear"),
  });
  expect((await run("spec", "issue.md", "--issue", "7")).stdout.match(/^wrote/gm)).toHaveLength(3);
  expect((await run("spec", "issue.md", "--issue", "7")).stdout).toContain("up to date");

  write({ "specs/7-orders-export/spec.md": read("spec.md").replace("only the header", "one line") });
  await run("spec", "issue.md", "--issue", "7", "--revise", "Totals should have two decimals.");
  expect(read("contract.md")).toMatch(/AC-1.*one line\.\n.*AC-2.*two decimals/);
});

test("spec alone ends the interview, and lists what it assumed", async () => {
  const { run, root } = await shop();
  expect(await run("spec", "issue.md", "--issue", "7")).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/AC-1 .*Assumed: .*Next: commit/s),
  });
  expect(readFileSync(join(root, "specs/7-orders-export/spec.md"), "utf8")).toContain("## Assumptions");
});

test("with --answers the caller is the model: a run stops at each question, and a wrong answer is refused", async () => {
  const { run, root, write } = await shop();
  const asked = [];
  for (let result = await run("spec", "issue.md", "--issue", "7", "--answers", "answers"); result.exitCode !== 0; ) {
    const [, name, skill] = /Read (answers\/([a-z-]+)-\w{8})\.prompt\.md/.exec(result.stderr);
    const prompt = readFileSync(join(root, `${name}.prompt.md`), "utf8");
    const isFirstAnalysis = skill === "tech-lead" && !asked.includes(skill);
    if (skill === "tech-lead" && !isFirstAnalysis) expect(prompt).toContain("invented.js is not among");
    const answer = SENSIBLE[skill]({ title: VAGUE_ISSUE.title, answers: ["enough"] });
    const criteria = answer.criteria?.map((criterion) => ({ ...criterion, source: 0 }));
    write({
      [`${name}.json`]: JSON.stringify({ ...answer, criteria, ...(isFirstAnalysis && { files: ["invented.js"] }) }),
    });
    asked.push(skill);
    result = await run("spec", "issue.md", "--issue", "7", "--answers", "answers");
  }
  expect(asked).toEqual([
    "interviewer",
    "product-manager",
    "explorer",
    "tech-lead",
    "tech-lead",
    "planner",
    "plan-reviewer",
  ]);
  expect(readdirSync(join(root, "specs/7-orders-export"))).toHaveLength(3);
});

test("a local revision raises a committed version, reuses no id, and is never dropped in silence", async () => {
  const { run, root, write } = await shop();
  const spec = (...args) => run("spec", "issue.md", "--issue", "7", ...args);
  write({ "issue.md": `Orders export\n${ONE_TASK_ISSUE.body}` });
  expect((await spec("--revise", "remove AC-2")).stderr).toContain("no spec to revise");
  await spec();
  await git(root, ["add", "."]);
  await git(root, ["commit", "--quiet", "-m", "Spec"]);
  await spec("--revise", "remove AC-2");
  await spec("--revise", "Totals should have two decimals.");
  expect(readFileSync(join(root, "specs/7-orders-export/contract.md"), "utf8")).toMatch(
    /Version: 2.*AC-3\b.*two decimals/s,
  );
  expect([(await spec("--revise", "hmm")).exitCode, (await spec("--reply", "More")).exitCode]).toEqual([1, 2]);
});
