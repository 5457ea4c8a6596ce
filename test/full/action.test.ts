import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { globSync } from "tinyglobby";
import { expect, onTestFailed, test } from "vitest";
import { sampleFiles } from "../../src/hosts/demo/sample.ts";
import { project } from "../support/project.ts";
import { createWorld, ONE_TASK_ISSUE, TWO_TASK_ISSUE, VAGUE_ISSUE } from "../support/world.ts";
import { enableActions } from "./act.ts";

const TEN_MINUTES = { timeout: 600_000 };
const PR_CODE = {
  "test/loud.test.js":
    'console.log("CODE OF THE " + "PULL REQUEST", process.env.ANTHROPIC_API_KEY ?? process.env.INPUT_TOKEN ?? "has no secret");\n',
};

const AGENT_WORKFLOW = `name: Agent
on: { workflow_dispatch: { inputs: { issue: {}, pull: {}, advice: {} } } }
permissions: {}
jobs:
  agent:
    runs-on: ubuntu-latest
    steps:
      - run: echo "Working on $ISSUE"
        env:
          ISSUE: \${{ inputs.issue }}
`;

async function installed(config = "", { flags = [], agent = "" } = {}) {
  const shop = await sampleFiles("shop");
  const { root, run } = await project({ ...shop, ".github/throughline.yml": config });
  await run("init", "--provider", "rules", ...flags);
  const written = globSync(".github/**", { cwd: root, dot: true }).map((path) => [
    path,
    readFileSync(join(root, path), "utf8"),
  ]);
  const world = await createWorld({ hasApp: false, files: { ...shop, ...Object.fromEntries(written) } });
  world.repo.secrets.set("ANTHROPIC_API_KEY", "not-a-real-key");
  const permissions = { contents: "write", issues: "write", pull_requests: "write" };
  const token = world.sandbox.tokens.issue({ actor: world.implementer.user, owner: world.repo.owner, permissions });
  world.repo.secrets.set("AGENT_TOKEN", token);
  const runs = enableActions(world.sandbox, world.repo, { agent });
  onTestFailed(() =>
    console.log(
      runs
        .slice(-3)
        .map(({ log }) => log)
        .join("\n\n"),
    ),
  );
  return { world, runs };
}

test("the workflows that init writes carry the whole journey, under the default settings", TEN_MINUTES, async () => {
  const { world, runs } = await installed();
  const { admin, reporter, implementer, stranger } = world;
  const goal = await reporter.openIssue(VAGUE_ISSUE);
  await reporter.comment(goal, "Anyone?");
  expect(runs.map(({ didStart }) => didStart)).toEqual([false]);

  await admin.label(goal, "throughline");
  await reporter.comment(
    goal,
    `1. Accounting can open the export in a spreadsheet.\n2. These:\n${TWO_TASK_ISSUE.body.split("\n\n")[1]}\n3a`,
  );
  expect(world.said(goal)).toMatch(
    /compare\/main\.\.\.throughline\/spec-1[\s\S]*Allow GitHub Actions to create and approve pull requests/,
  );
  const spec = await admin.openPull({ title: "Spec", head: "throughline/spec-1" });
  expect(world.status(spec).state).toBe("success");
  await admin.merge(spec);
  const [first, second] = world.tasks(goal);

  const pull = await world.propose(`Closes #${first}`, { ...(await sampleFiles("push-1")), ...PR_CODE }, "work");
  expect(world.status(pull)).toMatchObject({
    state: "failure",
    description: "1 of 2 criteria proved: 1 to go",
    url: expect.stringContaining("#issuecomment-"),
  });
  await implementer.push("work", await sampleFiles("push-2"));
  expect(world.status(pull).state).toBe("success");
  const group = await admin.enqueue(pull);
  expect(world.repo.statuses.at(-1)).toMatchObject({ sha: group, state: "success" });
  expect(
    runs
      .filter(({ log }) => log.includes("CODE OF THE PULL REQUEST"))
      .map(({ file, isPrivileged, log }) => [file, isPrivileged, log.includes("has no secret")]),
  ).toEqual(Array(2).fill(["throughline-checks.yml", false, true]));
  await admin.merge(pull);

  const fork = await world.sandbox.createRepository("stranger", "shop", world.repo);
  await stranger.push("decimals", await sampleFiles("push-3"), { to: fork });
  const last = await stranger.openPull({ title: "Decimals", body: `Closes #${second}`, head: "decimals", from: fork });
  expect(world.status(last).state).toBe("success");
  await admin.merge(last);
  expect([world.isOpen(goal), world.said(goal, "status")]).toEqual([
    false,
    expect.stringContaining("3 of 3 criteria proved"),
  ]);

  const from = world.sandbox.wire.exchanges.length;
  await admin.dispatch("throughline.yml");
  await runs.schedule();
  expect(runs.at(-1)).toMatchObject({
    file: "throughline-sweep.yml",
    log: expect.stringContaining("Looked for items"),
  });
  expect(world.sandbox.wire.exchanges.slice(from).filter(({ isWrite }) => isWrite)).toEqual([]);
  expect(runs.filter(({ exitCode }) => exitCode !== 0)).toEqual([]);
});

test(
  "a goal begun by a dispatch, on another base branch, takes a review and carries on under the App",
  TEN_MINUTES,
  async () => {
    const { world, runs } = await installed("baseBranch: develop\nshortPathUpTo: 0\n");
    const { admin, implementer } = world;
    world.repo.mayActionsOpenPulls = true;
    await admin.push("develop", { "NOTES.md": "x" });
    const goal = await world.reporter.openIssue(ONE_TASK_ISSUE);
    await admin.dispatch("throughline.yml", { item: String(goal), start: "true" });
    const spec = world.specPull(goal);
    expect([world.status(spec).state, world.issue(spec).body]).toEqual(["success", expect.stringContaining("@admin")]);

    await admin.review(spec, {
      state: "CHANGES_REQUESTED",
      body: "Nice to have: totals should have two decimals, so 5 is written as 5.00.",
    });
    expect(world.issue(spec).body).toContain("two decimals");
    await admin.merge(spec);
    const [first, second] = world.tasks(goal);
    await implementer.push("work", await sampleFiles("push-2"));
    await admin.merge(
      await implementer.openPull({ title: "Work", body: `Closes #${first}`, head: "work", base: "develop" }),
    );
    expect([world.isOpen(first), world.labels(second)]).toEqual([false, [":ready"]]);

    const unneeded = { ".github/workflows/throughline.yml": null, ".github/workflows/throughline-relay.yml": null };
    await admin.push("main", unneeded);
    world.sandbox.webhooks.urls = [world.app.webhookUrl];
    await world.sweep();
    await implementer.push("work", await sampleFiles("push-3"));
    const last = await implementer.openPull({
      title: "More",
      body: `Closes #${second}`,
      head: "work",
      base: "develop",
    });
    expect(world.check(last).state).toBe("success");
    await admin.merge(last);
    expect([world.isOpen(goal), world.tasks(goal), world.keys(goal)]).toEqual([false, [first, second], ["status"]]);
    expect(runs.filter(({ exitCode }) => exitCode !== 0)).toEqual([]);
  },
);

test("an amendment, an urgent incident and the implementer's dispatches go through them too", TEN_MINUTES, async () => {
  const { world, runs } = await installed("implementer: agent.yml\nshortPathUpTo: 0\n");
  const { admin, repo } = world;
  repo.mayActionsOpenPulls = true;
  await admin.push("main", { ".github/workflows/agent.yml": AGENT_WORKFLOW });
  const handedOut = () => runs.flatMap(({ log }) => /Working on (\d+)/.exec(log)?.[1] ?? []).map(Number);
  const goal = await world.start(TWO_TASK_ISSUE);
  await admin.merge(world.specPull(goal));
  const [first, second] = world.tasks(goal);
  expect(handedOut()).toEqual([first]);

  await admin.comment(goal, "/tl amend remove AC-3");
  const amendment = repo.issues.at(-1).number;
  expect(world.status(amendment).state).toBe("success");
  await admin.merge(amendment);
  expect([world.isOpen(first), world.isOpen(second)]).toEqual([true, false]);

  const body = `Since #${goal}.\n\n## Expected\n\n\`exportOrders\` should write 5 as 5.00.`;
  await world.triager.openIssue({ title: "Totals are rejected", body }, ["incident", "P0"]);
  await admin.comment(goal, "/tl choose 2");
  expect(handedOut()).toEqual([first, world.tasks(goal)[2]]);
  expect(runs.filter(({ exitCode }) => exitCode !== 0)).toEqual([]);
});

test("a pull request with no contract gets its report from two jobs, from a fork too", TEN_MINUTES, async () => {
  const { world, runs } = await installed();
  const fix = await world.propose("", "fix");
  expect([world.status(fix), world.keys(fix)]).toEqual([
    expect.objectContaining({ state: "success", description: expect.stringContaining("without this change") }),
    [],
  ]);

  const fork = await world.sandbox.createRepository("stranger", "shop", world.repo);
  await world.stranger.push("skip", await sampleFiles("silenced"), { to: fork });
  const pull = await world.stranger.openPull({ title: "Tidy", body: "", head: "skip", from: fork });
  expect([world.status(pull).state, world.said(pull)]).toEqual(["success", expect.stringContaining("and skips it")]);
  const pushed = runs.length;
  await world.stranger.push("skip", { "NOTES.md": "x" }, { to: fork });
  expect(runs.slice(pushed).flatMap(({ file, didStart }) => (didStart ? [file] : []))).toEqual([
    "throughline-checks.yml",
    "throughline.yml",
  ]);
});

test("a challenge runs in the job that has no secret, and stops a change", TEN_MINUTES, async () => {
  const { world, runs } = await installed();
  const body = '## Acceptance criteria\n\n- `exportOrders([])` returns `"id,name"`.';
  const goal = await world.start({ title: "No header", body });
  await world.admin.comment(goal, "/tl quick");
  await world.admin.comment(goal, "/tl approve");
  const pull = await world.propose(`Closes #${goal}`, "push-2");
  expect([world.status(pull).state, world.said(pull, "verdict")]).toEqual([
    "failure",
    expect.stringContaining('gives `"id,customer,total"`, and not `"id,name"`'),
  ]);
  const challenged = runs.filter(({ log }) => log.includes("Running the challenges"));
  expect(challenged.map(({ file, isPrivileged }) => [file, isPrivileged])).toEqual([["throughline-checks.yml", false]]);
});

/** Writes the first sample push, and the second when it is given advice. */
async function agentScript() {
  const writing = async (push) =>
    Object.entries(await sampleFiles(push))
      .map(([path, text]) => `echo ${Buffer.from(text).toString("base64")} | base64 -d > ${path}`)
      .join("\n");
  return `grep -q 'Closes #' "$1" || exit 1
echo "The agent sees $(env | grep -c "^GH_TOKEN=") tokens"
if grep -q 'The last attempt' "$1"; then\n${await writing("push-2")}\nelse\n${await writing("push-1")}\nfi
node --test > /dev/null`;
}

test.each(["claude", "codex"])(
  "the hand-off to %s opens a pull request, and mends it on advice",
  TEN_MINUTES,
  async (name) => {
    const { world, runs } = await installed("shortPathUpTo: 0\n", {
      flags: ["--implementer", name],
      agent: await agentScript(),
    });
    world.repo.mayActionsOpenPulls = true;
    const goal = await world.start(TWO_TASK_ISSUE);
    await world.admin.merge(world.specPull(goal));
    const pull = world.repo.issues.at(-1);
    expect([pull.body, pull.user.login, world.status(pull.number).state]).toEqual([
      `Closes #${world.tasks(goal)[0]}`,
      "implementer",
      "success",
    ]);
    expect(runs.filter(({ log }) => log.includes("The agent sees 0 tokens"))).toHaveLength(2);
    expect(runs.filter(({ exitCode }) => exitCode !== 0)).toEqual([]);
  },
);

test("the hand-off to Copilot assigns it as a person, passes advice on, and is seen to fail", TEN_MINUTES, async () => {
  const { world } = await installed("shortPathUpTo: 0\n", { flags: ["--implementer", "copilot"] });
  world.repo.mayActionsOpenPulls = true;
  const goal = await world.start(ONE_TASK_ISSUE);
  await world.admin.merge(world.specPull(goal));
  // GitHub may not tell of a run that Actions started, and then the sweep finds it.
  await world.admin.dispatch("throughline.yml");
  expect(world.said(goal)).toContain("did not succeed");

  world.person("copilot-swe-agent[bot]");
  await world.admin.comment(goal, "/tl choose 1");
  expect(world.issue(goal).assignees.map(({ login }) => login)).toEqual(["copilot-swe-agent[bot]"]);
  const pull = await world.propose(`Closes #${goal}`, "push-1");
  expect(world.issue(pull).comments.at(-1).body).toMatch(/^@copilot .*\n(?:\n {4}.*)+$/);
});

test("a start whose job gives way to another is not lost", TEN_MINUTES, async () => {
  const { world } = await installed();
  const path = ".github/workflows/throughline.yml";
  const text = await world.file("main", path);
  await world.admin.push("main", { [path]: text.replace("(!cancelled()", "(!cancelled() && !inputs.start") });
  const goal = await world.reporter.openIssue(VAGUE_ISSUE);
  await world.admin.dispatch("throughline.yml", { item: String(goal), start: "true" });
  expect(world.keys(goal)).toEqual([]);
  await world.admin.comment(goal, "/tl status");
  expect(world.keys(goal)).toContain("round-1");
});

async function expectClean(cwd) {
  const workflows = globSync(".github/workflows/*.yml", { cwd, dot: true });
  for (const [tool, ...args] of [["actionlint"], ["zizmor", "--offline", "--no-progress"]]) {
    expect(
      await execa(tool, [...args, ...workflows], { cwd, reject: false, all: true }).then(
        ({ exitCode, all }) => exitCode === 0 || all,
      ),
    ).toBe(true);
  }
}

test.each(["claude", "codex", "copilot"])(
  "what init writes for every toolchain, and %s, passes actionlint and zizmor",
  async (agent) => {
    const { root, run } = await project({
      "web/package.json": '{ "scripts": { "test": "jest" } }',
      "web/pnpm-lock.yaml": "",
      "api/go.mod": "module api",
      "api/a_test.go": "",
      "core/Cargo.toml": "",
      "jobs/pom.xml": "<java.version>17</java.version>",
      "ml/pyproject.toml": "[project]",
      "ml/tests/test_a.py": "",
    });
    await run("init", "--implementer", agent);
    expect(
      readFileSync(join(root, ".github/workflows/throughline-checks.yml"), "utf8")
        .match(/setup-\w+/g)
        .sort(),
    ).toEqual(["setup-go", "setup-java", "setup-node", "setup-python"]);
    await expectClean(root);
  },
);

test("this repository's own workflows pass them too", () => expectClean("."));
