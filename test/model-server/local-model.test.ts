import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { chooseProvider } from "../../src/model/choose-provider.ts";
import { listTree } from "../../src/sandbox/git.ts";
import { freePort } from "../support/free-port.js";
import { NO_REVISION, SENSIBLE, scriptedModel } from "../support/scripted-model.js";
import { createWorld, VAGUE_ISSUE } from "../support/world.ts";

const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "throughline-model");
const MODEL = join(CACHE, "model.gguf");
const SERVER = join(CACHE, "llama/bin/llama-server");
const HALF_AN_HOUR = 1_800_000;

beforeAll(async () => {
  const run = (command) => execa(command, { shell: true, cwd: CACHE, stdio: "inherit" });
  mkdirSync(CACHE, { recursive: true });
  if (!existsSync(SERVER))
    await run('micromamba create --yes --quiet --prefix "$PWD/llama" --channel conda-forge "llama.cpp=*=cpu*"');
  if (existsSync(MODEL)) return;
  await run("python3 -m venv python && python/bin/pip install --quiet gguf numpy huggingface_hub");
  await run(
    `python/bin/python "${join(import.meta.dirname, "to-gguf.py")}" partial.gguf && mv partial.gguf model.gguf`,
  );
}, HALF_AN_HOUR);

/** The context is small, which also ends an answer that rambles. */
async function localProvider(name, maxTokens) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const server = execa(
    SERVER,
    [
      "-m",
      MODEL,
      "--host",
      "127.0.0.1",
      "--port",
      port,
      "-c",
      3072,
      "-n",
      maxTokens,
      "-np",
      1,
      // Threads wait for each other by spinning, which crawls on a busy machine.
      "-t",
      1,
      "--seed",
      1,
      "--jinja",
    ].map(String),
    { reject: false, stdio: "ignore" },
  );
  onTestFinished(() => void server.kill("SIGKILL"));
  await vi.waitFor(async () => expect((await fetch(`${url}/health`)).status).toBe(200), 60_000);
  return chooseProvider({
    THROUGHLINE_PROVIDER: name,
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_MODEL: "local",
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: "none",
  });
}

/** Plays a goal with a script, only to collect one request for each skill. */
async function requestsOfEverySkill() {
  const requests = new Map();
  const scripted = scriptedModel({
    planner: () => ({
      ...SENSIBLE.planner(),
      closure: [{ ...SENSIBLE.planner().closure[0], domains: ["backend", "testing"] }],
    }),
    "role-view": () => ({ advice: [{ task: "T-1", text: "Mind it." }] }),
    consensus: () => ({ advice: [] }),
    reviser: () => NO_REVISION,
    "role-writer": () => ({
      name: "keeper",
      description: "Keeps.",
      domain: ["csv"],
      outlook: "You keep.",
      concerns: ["Cells."],
    }),
    advisor: () => ({ observation: "AC-2 fails.", move: "Assert it.", amendment: "" }),
    "lateral-thinker": () => ({ observation: "AC-2 fails.", move: "Add it.", amendment: "" }),
    "quick-criteria": () => ({ criteria: [{ text: "It holds.", kind: "new" }] }),
  });
  const world = await createWorld({ provider: (request) => requests.set(request.skill, request) && scripted(request) });
  const goal = await world.start(VAGUE_ISSUE);
  for (const text of ["1a", "/tl revise anything", "/tl agent"]) await world.admin.comment(goal, text);
  await world.admin.merge(world.specPull(goal));
  await world.propose(`Closes #${goal}`, "push-1", "work");
  for (const text of ["1", "2"]) await world.implementer.push("work", { "notes.md": text });
  await world.admin.comment(await world.reporter.openIssue(VAGUE_ISSUE), "/tl quick");
  return [...requests.values()];
}

describe.each(["openai", "anthropic"])("%s, against llama.cpp with a small model", (name) => {
  test("every schema is accepted", { timeout: HALF_AN_HOUR }, async () => {
    const requests = await requestsOfEverySkill();
    const provider = await localProvider(name, 16);
    // `brief-reader` has the product manager's schema.
    expect(requests.length).toBe(readdirSync("skills").length - 1);
    for (const request of requests) {
      const { tokens } = await provider({ ...request, instructions: "Say one word.", prompt: "Hello" });
      expect([request.skill, tokens > 0]).toEqual([request.skill, true]);
    }
  });

  test("a weak model's answers end in a valid spec or a clear escalation", { timeout: HALF_AN_HOUR }, async () => {
    const world = await createWorld({ provider: await localProvider(name, 700) });
    const goal = await world.start(VAGUE_ISSUE);
    const isOver = () => world.specPull(goal) !== undefined || world.labels(goal).includes(":needs-human");
    for (const text of ["defaults", "/tl spec"]) if (!isOver()) await world.admin.comment(goal, text);
    console.log(world.said(goal));

    expect([isOver(), world.keys(goal).includes("notice")]).toEqual([true, false]);
    if (world.specPull(goal) === undefined)
      return expect(world.said(goal)).toMatch(/A decision is needed[\s\S]*\/tl choose/);
    const written =
      (await listTree(world.repo, `throughline/spec-${goal}`, true)).length -
      (await listTree(world.repo, "main", true)).length;
    expect([world.check(world.specPull(goal)).state, written]).toEqual(["success", 5]);
  });
});
