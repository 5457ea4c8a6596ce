import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { Suspended } from "../../src/core/errors.ts";
import { ACTIONS_BOT, connect } from "../../src/github/client.ts";
import { runBot as passes } from "../../src/hosts/action/bot-run.ts";
import { sampleFiles } from "../../src/hosts/demo/sample.ts";
import { git } from "../../src/sandbox/git.ts";
import { project, scratch } from "../support/project.ts";
import { scriptedModel } from "../support/scripted-model.js";
import { createWorld, ONE_TASK_ISSUE, VAGUE_ISSUE } from "../support/world.ts";

const ALL = { actions: "write", contents: "write", issues: "write", pull_requests: "write", statuses: "write" };

/** Runs the bundle as a runner would, from a folder that has no `node_modules` above it. */
async function runStep(name, event, env) {
  const { root } = scratch({
    "event.json": JSON.stringify(event),
    output: "",
    summary: "",
  });
  cpSync(resolve("action/dist"), root, { recursive: true });
  const files = {
    GITHUB_EVENT_PATH: join(root, "event.json"),
    GITHUB_OUTPUT: join(root, "output"),
    GITHUB_STEP_SUMMARY: join(root, "summary"),
  };
  const result = await execa("node", ["index.mjs"], {
    cwd: root,
    reject: false,
    env: { ...files, GITHUB_EVENT_NAME: name, RUNNER_TEMP: root, INPUT_START: "false", ...env },
  });
  const read = (path) => readFileSync(join(root, path), "utf8");
  return { ...result, read, errors: result.stdout.split("\n").filter((line) => line.startsWith("::error")) };
}

function runBotIn({ sandbox: { hub, tokens }, repo }, [name, event], permissions, env) {
  const token = tokens.issue({ actor: hub.actionsBot, owner: repo.owner, permissions });
  const runner = {
    INPUT_TOKEN: token,
    GITHUB_API_URL: hub.url,
    GITHUB_SERVER_URL: hub.url,
    GITHUB_REPOSITORY: "example/shop",
  };
  return runStep(name, event, { INPUT_STEP: "bot", ...runner, ...env });
}

async function runBot(permissions, env) {
  const world = await createWorld({ hasApp: false });
  const number = await world.start(VAGUE_ISSUE);
  const event = { issue: { number, labels: [{ name: "throughline" }] } };
  return { ...(await runBotIn(world, ["issues", event], permissions, env)), world, number };
}

test("the bot step brings its item up to date, and reports that", async () => {
  const { exitCode, read, world, number } = await runBot(ALL, { THROUGHLINE_PROVIDER: "rules" });
  expect([exitCode, world.keys(number), read("summary")]).toEqual([0, ["round-1"], "Brought #1 up to date.\n"]);
  expect(read("output")).toMatch(/^item<<.*\n1\n/);
});

test("the step reads files with git, and through the API where git fails", async () => {
  const fileReads = ({ world }) => world.sandbox.wire.exchanges.filter(({ route }) => /contents|trees/.test(route));
  const [direct, indirect] = [
    await runBot(ALL, { THROUGHLINE_PROVIDER: "rules" }),
    await runBot(ALL, { THROUGHLINE_PROVIDER: "rules", GITHUB_SERVER_URL: "file:///nowhere" }),
  ];
  expect([fileReads(direct).length, fileReads(indirect).length > 0]).toEqual([0, true]);
  expect(direct.world.said(1)).toBe(indirect.world.said(1));
});

test("a spec that the step redrafts gets a run of its own, for its check", async () => {
  const world = await createWorld({ hasApp: false, files: { ".github/workflows/throughline.yml": "" } });
  world.repo.mayActionsOpenPulls = true;
  const step = (item) =>
    runBotIn(world, ["workflow_dispatch", {}], ALL, { THROUGHLINE_PROVIDER: "rules", INPUT_ITEM: String(item) });
  const goal = await world.start(ONE_TASK_ISSUE);
  for (const item of [goal, goal + 1]) await step(item);
  await world.writer.comment(goal, "/tl revise remove AC-2");
  expect((await step(goal)).read("summary")).toContain(`Started a run for #${goal + 1}.`);
});

test("of two pull requests from one branch, the step judges the first and starts a run for the second", async () => {
  const world = await createWorld({ hasApp: false, files: { ".github/workflows/throughline.yml": "" } });
  world.repo.jobs.set("throughline-relay.yml", async () => ({}));
  await world.admin.push("release", { "NOTES.md": "x" });
  const first = await world.propose("", { "specs/9-old/contract.md": "x" }, "work");
  const second = await world.implementer.openPull({ title: "Back-port", body: "", head: "work", base: "release" });
  await world.admin.comment(second, "/tl status");
  const { event, payload } = world.sandbox.webhooks.deliveries.findLast(({ event }) => event === "workflow_run");

  const { read } = await runBotIn(world, [event, payload], ALL, { THROUGHLINE_PROVIDER: "rules" });
  expect([world.status(first).state, world.keys(second)]).toEqual(["failure", []]);
  expect(read("summary")).toContain(`Started a run for #${second}.`);
  expect(world.sandbox.webhooks.deliveries.at(-1).payload.inputs).toEqual({ item: String(second) });
});

test("a pull request from a run's branch into another repository is not taken for one of ours", async () => {
  const world = await createWorld({ hasApp: false, files: { ".github/workflows/throughline.yml": "" } });
  world.repo.jobs.set("throughline-relay.yml", async () => ({}));
  const goal = await world.start(VAGUE_ISSUE);
  const pull = await world.propose("", { "specs/9-old/contract.md": "x" });
  const { event, payload } = world.sandbox.webhooks.deliveries.findLast(({ event }) => event === "workflow_run");
  const [ours] = payload.workflow_run.pull_requests;
  const foreign = { ...ours, number: goal, base: { ...ours.base, repo: { ...ours.base.repo, id: 1 } } };

  for (const pull_requests of [[foreign, ours], [foreign]]) {
    const listing = { ...payload, workflow_run: { ...payload.workflow_run, pull_requests } };
    const { read } = await runBotIn(world, [event, listing], ALL, { THROUGHLINE_PROVIDER: "rules" });
    expect([world.keys(goal), read("summary")]).toEqual([[], expect.stringContaining(`Started a run for #${pull}.`)]);
  }
});

test("an event on an untracked issue ends the step with no request", async () => {
  const event = { issue: { number: 1, body: null, labels: [{ name: "bug" }] }, comment: { body: "+1" } };
  const { exitCode, read } = await runStep("issue_comment", event, { INPUT_STEP: "bot" });
  expect([exitCode, read("output")]).toEqual([0, "dispatched=[]\n"]);
});

test("a comment that only looks like a command still gets a pass, for the run that it may have displaced", async () => {
  const world = await createWorld({ hasApp: false });
  const number = await world.reporter.openIssue(VAGUE_ISSUE);
  await world.writer.comment(number, "/tl start");
  const event = { issue: { number, labels: [] }, comment: { body: "See src/tls/index.js" } };
  await runBotIn(world, ["issue_comment", event], ALL, { THROUGHLINE_PROVIDER: "rules" });
  expect(world.keys(number)).toEqual(["round-1"]);
});

test("a run waits out an outage of the model, and of GitHub", async () => {
  const world = await createWorld({ hasApp: false });
  const { hub, tokens, wire } = world.sandbox;
  const item = await world.start(VAGUE_ISSUE);
  const token = tokens.issue({ actor: hub.actionsBot, owner: world.repo.owner, permissions: ALL });
  const github = connect(
    { baseUrl: hub.url, token: async () => token },
    { owner: "example", repo: "shop" },
    ACTIONS_BOT,
  );
  const [outages, faults, model] = [[1], ["fail"], scriptedModel()];
  const provider = (request) => (outages.pop() ? Promise.reject(new Suspended("Overloaded.")) : model(request));
  wire.faultFor = ({ route }) => (route.endsWith("/labels") ? faults.pop() : undefined);
  const { result } = await passes({ github, provider, environment: {} }, { event: {}, item, retryDelaysMs: [0, 0] });
  expect([result.obstacle, outages, faults, world.keys(item)]).toEqual([undefined, [], [], ["notice", "round-1"]]);
});

test("a missing secret gives one error that names it, and the thread is told", async () => {
  const { exitCode, errors, world, number } = await runBot(ALL, { THROUGHLINE_PROVIDER: "anthropic" });
  const message = expect.stringContaining("ANTHROPIC_API_KEY is not set");
  expect([exitCode, errors, world.said(number)]).toEqual([1, [message], message]);
});

test("a missing permission gives one error that names it", async () => {
  const { exitCode, errors } = await runBot({ ...ALL, contents: undefined }, { THROUGHLINE_PROVIDER: "rules" });
  expect([exitCode, errors]).toEqual([
    1,
    ["::error::Throughline lacks the permission `contents: read` on this repository."],
  ]);
});

async function shallowMerge(change) {
  const { root: origin, write } = await project(await sampleFiles("shop"));
  await git(origin, ["checkout", "--quiet", "-b", "work"]);
  write(change);
  for (const args of [
    ["add", "."],
    ["commit", "--quiet", "-m", "Work"],
    ["checkout", "--quiet", "-b", "merge", "main"],
    ["merge", "--quiet", "--no-ff", "-m", "Merge", "work"],
  ])
    await git(origin, args);
  const { root } = scratch();
  await git(root, ["clone", "--quiet", "--depth=1", `file://${origin}`, "."]);
  const event = { pull_request: { head: { sha: await git(origin, ["rev-parse", "work"]) } } };
  return {
    root,
    event,
    base: await git(origin, ["rev-parse", "main"]),
    env: { INPUT_STEP: "checks", GITHUB_WORKSPACE: root },
  };
}

test("the checks step fetches a missing parent, works in place, and leaves the checkout as its own run left it", async () => {
  const { root, event, base, env } = await shallowMerge(await sampleFiles("push-2"));
  const { exitCode, read } = await runStep("pull_request", event, env);
  expect([exitCode, JSON.parse(read("throughline/evidence.json")).commits.before]).toEqual([0, base]);
  expect(read("summary")).toMatch(/3 passed[\s\S]*AC-1.2 handles no orders/);
  expect(await git(root, ["status", "--porcelain"])).toBe("?? dist/");
  expect(readFileSync(join(root, "dist/orders.js"), "utf8")).toContain("quote");
});

test("a failing test fails the step, is annotated, and still leaves evidence", async () => {
  const { event, env } = await shallowMerge({
    ...(await sampleFiles("push-2")),
    "src/orders.js": (await sampleFiles("push-1"))["src/orders.js"],
  });
  const { exitCode, errors, read } = await runStep("pull_request", event, env);
  expect([exitCode, errors[0]]).toEqual([1, "::error file=test/spreadsheet.test.js::AC-1.2 handles no orders fails"]);
  expect(read("output")).toContain("evidence.json");
});

test("the checks step runs nothing under `pull_request_target`", async () => {
  const { root, event, env } = await shallowMerge({ a: "a" });
  expect((await runStep("pull_request_target", event, env)).errors).toEqual([expect.stringContaining("refuses")]);
  expect(readdirSync(root)).not.toContain("dist");
});
