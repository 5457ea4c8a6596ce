import { expect, test } from "vitest";
import { sampleFiles } from "../../src/hosts/demo/sample.ts";
import { SENSIBLE } from "../support/scripted-model.js";
import { underContract, withModel } from "../support/under-contract.ts";
import { createWorld, TWO_TASK_ISSUE } from "../support/world.ts";

const SCANNER = `import { writeFileSync } from "node:fs";
const at = (region) => [{ physicalLocation: { artifactLocation: { uri: "file://" + process.cwd() + "/src/many.js" }, region } }];
const results = Array.from({ length: 64 }, (_, index) => ({ ruleId: "R", level: "note", message: { text: "Ask @org/team" }, locations: at({ startLine: index + 1 }) }));
results.push({ ruleId: "WHOLE", level: "error", message: { text: "The file is unsafe." }, locations: at() });
writeFileSync("scan.sarif", JSON.stringify({ version: "2.1.0", runs: [{ tool: { driver: { name: "scan" } }, results }] }));
process.exit(1);
`;

test("a tool's 65 findings, one off the diff, make one accepted review that is not repeated, and a waiver lasts while their file does", async () => {
  const config = "audit:\n  tools:\n    security: { run: node scan.js, sarif: scan.sarif }\n";
  const { world, closes } = await underContract({ config, files: { "scan.js": SCANNER } });
  const many = Array.from({ length: 64 }, (_, index) => `export const v${index} = 0;\n`).join("");
  const pull = await world.propose(closes, { ...(await sampleFiles("push-2")), "src/many.js": many }, "work");
  const { reviews } = world.issue(pull).pull;
  expect([world.check(pull).state, reviews.map(({ comments }) => comments.length)]).toEqual(["failure", [30]]);
  expect(reviews[0].comments[0].body).toBe("**security, minor:** R: Ask `@org/team`");
  expect(world.said(pull)).toMatch(/security audit scores 2\.30[\s\S]*The file is unsafe[\s\S]*64 more findings/);

  await world.writer.comment(pull, "/tl accept security known and harmless");
  await world.implementer.push("work", { "NOTES.md": "x" });
  expect([world.check(pull).state, reviews.length]).toEqual(["success", 1]);
  await world.expectSettled();
});

test("a review that stays hedged blocks, is not paid for again, and `verify` asks anew", async () => {
  const hedged = (input) => ({ ...SENSIBLE.reviewer(input), conclusion: "Seems fine." });
  const { world, provider, closes } = await withModel({ reviewer: hedged });
  const pull = await world.propose(closes, "push-2");
  expect([world.check(pull).state, world.said(pull)]).toEqual([
    "failure",
    expect.stringContaining("hedged or cited nothing"),
  ]);
  await world.expectSettled();
  provider.script.reviewer = SENSIBLE.reviewer;
  await world.writer.comment(pull, "/tl verify");
  expect(world.said(pull)).toMatch(
    /2 of 2 criteria proved[\s\S]*Score 1\.00 · alignment 1\.00 · drift 0\.00 · audit · 4,000 tokens/,
  );
});

test("a green check goes to pending while a changed contract or config is judged, and a push meanwhile is not judged green", async () => {
  const { world, provider, closes } = await withModel();
  const pull = await world.propose(closes, "push-2", "work");
  const first = world.issue(pull).pull.head.sha;
  const seen = [];
  provider.script.reviewer = async (input) => {
    seen.push(world.check(pull)?.state);
    if (seen.length === 1) await world.implementer.hasty.push("work", await sampleFiles("push-1"));
    return SENSIBLE.reviewer(input);
  };
  await world.writer.comment(pull, "/tl verify");
  expect([
    seen[0],
    world.repo.checkRuns.findLast(({ sha }) => sha === first).conclusion,
    world.check(pull).state,
  ]).toEqual(["pending", null, "failure"]);

  const runs = world.repo.checkRuns.length;
  await world.admin.push("main", {
    ".github/throughline.yml": "checks:\n  test: node --test\nverdict:\n  successThreshold: 1\n",
  });
  expect(world.repo.checkRuns).toHaveLength(runs + 1);
});

test("a later pull request may not drop the test that proved an earlier task, until a maintainer retires it", async () => {
  const world = await createWorld();
  const [first] = world.tasks(await world.underContract(TWO_TASK_ISSUE));
  await world.admin.merge(await world.propose(`Closes #${first}`, "push-2"));
  const pull = await world.propose("Tidy up", { "test/spreadsheet.test.js": null });
  expect([world.check(pull).state, world.said(pull)]).toEqual([
    "failure",
    expect.stringContaining("The test that proved AC-1.2 is gone"),
  ]);
  await world.writer.comment(pull, "/tl accept all the export is retired");
  expect(world.check(pull).state).toBe("neutral");
});

test("`requireContract` refuses a pull request without one, except by author or by path", async () => {
  const world = await createWorld({
    config: "requireContract:\n  enabled: true\n  exceptAuthors: writer\n  exceptPaths: ['**/*.md']\n",
  });
  await world.writer.push("own", { "a.js": "" });
  const pulls = [
    await world.propose("", { "a.js": "" }),
    await world.propose("", { "docs/a.md": "" }),
    await world.writer.openPull({ title: "Own", head: "own" }),
  ];
  expect(pulls.map((pull) => world.check(pull).state)).toEqual(["failure", "neutral", "neutral"]);
});
