import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import Ajv from "ajv";
import { execa } from "execa";
import { globSync } from "tinyglobby";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { git } from "../../src/sandbox/git.ts";
import { CLI, project } from "../support/project.ts";
import { createWorld } from "../support/world.ts";

const NODE = {
  "package.json": '{ "scripts": { "test": "node --test" } }',
  "a.test.js": 'require("node:test")("a", () => {});',
  "package-lock.json": "{}",
  ".nvmrc": "22",
  ".gitignore": "dist\nnode_modules\n",
};
const BOT = ".github/workflows/throughline.yml";
const CHECKS = ".github/workflows/throughline-checks.yml";
const LOCK = ".github/throughline/init.lock";

async function initialised(files = NODE, ...args) {
  const folder = await project(files);
  const read = (path) => readFileSync(join(folder.root, path), "utf8");
  const edit = (path, from, to) => folder.write({ [path]: read(path).replace(from, to) });
  return { ...folder, read, edit, first: await folder.run("init", ...args) };
}

test("init writes a set-up in which the doctor finds no fault, and says what is left to do", async () => {
  const { first, run, read, root } = await initialised();
  expect(first.stdout).toMatch(/Checks:\n {2}npm test[\s\S]*Commit \.github[\s\S]*ANTHROPIC_API_KEY/);
  expect(parse(read(CHECKS)).jobs.checks.steps.slice(1, 3)).toMatchObject([
    { with: { "node-version-file": ".nvmrc" } },
    { run: "npm ci" },
  ]);
  expect(await git(root, ["status", "--porcelain", "--untracked-files"])).toContain(
    ".github/throughline/action/node_modules/throughline/index.mjs",
  );
  expect(await run("doctor")).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/not committed.*No fault/s) });

  const isValid = new Ajv({ strict: false }).compile(JSON.parse(read(".github/throughline/config-schema")));
  expect([isValid({ checks: { test: "x" } }), isValid({ interview: { maxRounds: "x" } })]).toEqual([true, false]);
  expect(read(".github/throughline.yml")).toMatch(/^# yaml-language-server: \$schema=throughline\/config-schema/);
});

test("no job that holds a secret or a write token runs a pull request's code", async () => {
  const { read } = await initialised();
  const [bot, checks, relay] = [BOT, CHECKS, ".github/workflows/throughline-relay.yml"].map((path) =>
    parse(read(path)),
  );
  expect([checks.permissions, relay.permissions, bot.permissions]).toEqual([
    { contents: "read", issues: "read", "pull-requests": "read" },
    {},
    {},
  ]);
  expect(JSON.stringify([checks.jobs, relay.jobs])).not.toMatch(/secrets\.|"permissions"/);
  expect(Object.keys(bot.on).sort()).toEqual([
    "issue_comment",
    "issues",
    "push",
    "workflow_call",
    "workflow_dispatch",
    "workflow_run",
  ]);
  expect(bot.on.push.branches).toEqual(["main"]);
  expect(bot.jobs.bot.steps.map((step) => [step.run, step.with.ref, step.with.repository])).toEqual(
    Array(2).fill([undefined, undefined, undefined]),
  );
});

test("running it again upgrades, keeps edits, and remembers its options", async () => {
  const { run, read, edit, write } = await initialised(NODE, "--provider", "rules");
  edit(BOT, "runs-on: ubuntu-latest", "runs-on: self-hosted");
  for (const path of [BOT, LOCK]) edit(path, "issue_comment:", "old_trigger:");
  write({
    ".github/throughline.yml": "baseBranch: dev\n",
    ".github/throughline/action/node_modules/throughline/index.mjs": "old",
  });
  expect((await run("init")).exitCode).toBe(0);
  expect(read(BOT)).toMatch(/issue_comment:[\s\S]*runs-on: self-hosted[\s\S]*THROUGHLINE_PROVIDER: rules/);
  expect([
    read(".github/throughline.yml"),
    read(".github/throughline/action/node_modules/throughline/index.mjs").includes("import"),
  ]).toEqual(["baseBranch: dev\n", true]);
  expect((await run("init")).stdout).not.toMatch(/created|updated/);
});

test("an edit that collides with an upgrade is kept, and the new file is put beside it", async () => {
  const { run, read, edit } = await initialised();
  edit(LOCK, "timeout-minutes: 45", "timeout-minutes: 30");
  edit(BOT, "timeout-minutes: 45", "timeout-minutes: 10");
  expect(await run("init")).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("collide") });
  expect([read(BOT), read(`${BOT}.new`)]).toEqual([
    expect.stringContaining("minutes: 10"),
    expect.stringContaining("minutes: 45"),
  ]);
});

test("the App needs only the checks workflow, and a published Action is not copied", async () => {
  const { read, root, run } = await initialised({ "README.md": "" }, "--app", "--action", "example/throughline@v1");
  expect(read(CHECKS)).toContain("uses: example/throughline/action@v1");
  expect([BOT, ".github/throughline/action"].map((path) => existsSync(join(root, path)))).toEqual([false, false]);
  expect(read(".github/throughline.yml")).toContain("minimumEvidence: supported");
  expect((await run("doctor")).exitCode).toBe(0);
});

test("the doctor names each fault and its remedy", async () => {
  const { run, edit, write } = await initialised();
  edit(BOT, /.*statuses: write.*\n/, "");
  edit(BOT, /.*secrets\.ANTHROPIC.*\n/, "");
  edit(CHECKS, "name: Throughline checks", "name: CI");
  edit(CHECKS, "contents: read", "contents: write");
  write({ ".github/workflows/throughline-relay.yml": null, ".github/throughline.yml": "basebranch: x\n" });
  write({ ".github/throughline/skills/change-reviewer/SKILL.md": "Be strict." });
  const { exitCode, stdout } = await run("doctor");
  expect(exitCode).toBe(1);
  for (const fault of [
    "no step reads .github/throughline/skills/change-reviewer",
    "`statuses: write`",
    "does not pass ANTHROPIC_API_KEY",
    'when "CI" ends',
    "a token that can write",
    "throughline-relay.yml is missing",
    "did you mean `baseBranch`",
  ]) {
    expect(stdout).toContain(fault);
  }
});

test("the doctor runs the checks, and fails when they give no report", async () => {
  const { run } = await initialised({ "package.json": '{ "scripts": { "test": "echo all is well" } }' });
  expect(await run("doctor")).toMatchObject({
    exitCode: 1,
    stderr: "Running echo all is well",
    stdout: expect.stringMatching(/fault {2}`echo all is well` gave no report[\s\S]*reports:[\s\S]*│ all is well/),
  });
});

test("an upgrade takes away the files that a linter would meet, and points the config at the schema", async () => {
  const old = [".github/throughline/action/dist/steps.mjs", ".github/throughline/config.schema.json"];
  const modeline = "# yaml-language-server: $schema=throughline/";
  const { root, read } = await initialised({
    ...Object.fromEntries(old.map((path) => [path, ""])),
    ".github/throughline/skills/own/SKILL.md": "",
    ".github/throughline.yml": `${modeline}config.schema.json\r\nbaseBranch: dev\r\n`,
  });
  expect([...old, ".github/throughline/skills/own/SKILL.md"].map((path) => existsSync(join(root, path)))).toEqual([
    false,
    false,
    true,
  ]);
  expect(read(".github/throughline.yml")).toBe(`${modeline}config-schema\r\nbaseBranch: dev\r\n`);
});

async function onGitHub() {
  const { root } = await initialised();
  const world = await createWorld({ hasApp: false });
  const { sandbox, repo, admin } = world;
  await git(root, ["remote", "add", "origin", `${sandbox.hub.url}/example/shop.git`]);
  const doctor = (permissions, args = [], more = {}) => {
    const GITHUB_TOKEN = sandbox.tokens.issue({ actor: admin.user, owner: repo.owner, permissions });
    const env = { GITHUB_API_URL: sandbox.hub.url, GITHUB_TOKEN, ...more };
    return execa("node", [CLI, "doctor", ...args], { cwd: root, env, reject: false });
  };
  return { ...world, doctor };
}

test("with a token, the doctor looks at the repository on GitHub too, and writes nothing", async () => {
  const { doctor, repo, admin, sandbox } = await onGitHub();
  await admin.push("main", { ".github/workflows/throughline-sweep.yml": "" });
  repo.disabled.set("throughline-sweep.yml", "disabled_inactivity");
  const { stdout } = await doctor({ contents: "read", secrets: "read", administration: "read", actions: "read" });
  expect(stdout).toMatch(
    /throughline.yml on main is not the one here.*sweep.yml is disabled, after sixty.*ANTHROPIC_API_KEY is not set.*Actions may not open pull requests/s,
  );
  expect(sandbox.wire.exchanges.filter(({ isWrite }) => isWrite)).toEqual([]);
});

const WRITING = { contents: "write", issues: "write", pull_requests: "write", statuses: "write" };

test("`doctor --live` tries each link, a status and the model, and leaves nothing open", async () => {
  const { doctor, repo } = await onGitHub();
  const server = createServer((_, response) => response.writeHead(401).end("{}")).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  const model = {
    ANTHROPIC_API_KEY: "not-a-real-key",
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}`,
  };
  const { stdout } = await doctor(WRITING, ["--live"], { ...model, THROUGHLINE_PROVIDER: "" });
  expect(stdout.match(/On trial.*/g)).toEqual([expect.stringMatching(/a model call failed: .* refused the key/)]);
  const [goal, task, blocker] = repo.issues;
  expect([task.parent, task.blockedBy, repo.statuses.length]).toEqual([goal, [blocker], 1]);
  expect([repo.issues.filter(({ closedAt }) => !closedAt), [...repo.branches.keys()]]).toEqual([[], ["main"]]);
});

test("`doctor --live` names what GitHub refuses, goes on, and still cleans up", async () => {
  const { doctor, repo, sandbox } = await onGitHub();
  sandbox.wire.faultFor = ({ route }) => (route.endsWith("/sub_issues") ? "fail" : undefined);
  const { stdout } = await doctor({ ...WRITING, statuses: "read" }, ["--live"], { THROUGHLINE_PROVIDER: "rules" });
  expect(stdout.match(/(?<=On trial, ).*(?= failed)/g)).toEqual(["a sub-issue", "a commit status"]);
  expect([repo.issues.filter(({ closedAt }) => !closedAt), [...repo.branches.keys()]]).toEqual([[], ["main"]]);
});

test("a set-up of the first release is upgraded, with its edits kept", async () => {
  const lock = readFileSync("test/fixtures/first-set-up/init.lock", "utf8");
  const workflows = Object.entries(JSON.parse(lock).workflows).map(([name, lines]) => [
    `.github/workflows/${name}`,
    lines.join("\n").replace("timeout-minutes: 45", "timeout-minutes: 30"),
  ]);
  const { first, read, run } = await initialised({ ...NODE, [LOCK]: lock, ...Object.fromEntries(workflows) });
  const bot = parse(read(BOT));
  expect([first.exitCode, bot.jobs.bot["timeout-minutes"], "schedule" in bot.on]).toEqual([0, 30, false]);
  expect((await run("doctor")).exitCode).toBe(0);
});

test.each([
  ["comments alone", "# Ours\n"],
  ["no end of line", "baseBranch: dev"],
  ["CRLF, a BOM and another implementer", "\uFEFFimplementer: old.yml\r\nbaseBranch: dev\r\n"],
])("--implementer names its workflow in a config with %s, and is remembered", async (_, config) => {
  const { read, run } = await initialised({ ...NODE, ".github/throughline.yml": config }, "--implementer", "codex");
  expect(parse(read(".github/throughline.yml"))).toEqual({
    ...parse(config),
    implementer: "throughline-implementer.yml",
  });
  const { stdout } = await run("init");
  expect(stdout).toMatch(/OPENAI_API_KEY.*AGENT_TOKEN/s);
  expect(stdout).not.toMatch(/created|updated|Delete/);
});

test("only the grammars and the provider that a repository needs are copied, and `doctor` sees a new need", async () => {
  const { root, run, write } = await initialised({ ...NODE, "src/a.js": "" }, "--provider", "openai");
  const parts = () =>
    globSync("{anthropic,openai,bot,tree-sitter}-*", {
      cwd: join(root, ".github/throughline/action/node_modules/throughline"),
    })
      .map((name) => name.replace(/(?:-[A-Z\d]{8})?\.\w+$/, ""))
      .sort();
  expect(parts()).toEqual(["bot-step", "openai", "tree-sitter", "tree-sitter-javascript"]);
  write({ "tools/b.py": "" });
  expect((await run("doctor")).stdout).toContain("tree-sitter-python.txt is missing");
  await run("init", "--app");
  expect(parts()).toEqual(["tree-sitter", "tree-sitter-javascript", "tree-sitter-python"]);
});
