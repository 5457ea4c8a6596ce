import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";
import { sampleFiles } from "../../src/hosts/demo/sample.ts";
import { git } from "../../src/sandbox/git.ts";
import { asUser } from "../support/as-user.ts";
import { CLI, project } from "../support/project.ts";
import { SENSIBLE, scriptedModel } from "../support/scripted-model.js";
import { createWorld, ONE_TASK_ISSUE, VAGUE_ISSUE } from "../support/world.ts";

const ROLE = { name: "keeper", description: "Keeps.", domain: ["csv"], outlook: "You keep.", concerns: ["Cells."] };

/** An agent that answers each step from a script, and returns the first result that is no step. */
async function agentIn(cwd, env = {}) {
  const client = new Client({ name: "agent", version: "1" });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [CLI, "mcp"],
      cwd,
      env: { PATH: process.env.PATH, ...env },
    }),
  );
  onTestFinished(() => client.close());
  const model = scriptedModel({ "role-writer": () => ROLE });
  const call = async (name, args = {}, options = undefined) =>
    (await client.callTool({ name, arguments: args }, undefined, options)).content[0].text;
  const use = async (...request) => {
    let text = await call(...request);
    for (let skill = /^Step: ([\w-]+)/.exec(text)?.[1]; skill; skill = /^Step: ([\w-]+)/.exec(text)?.[1]) {
      const prompt = text.split("\n\n---\n\n")[2];
      text = await call("answer", { answer: JSON.parse((await model({ skill, prompt })).text) });
    }
    return text;
  };
  return { client, model, call, use };
}

test("an agent takes a local goal from its interview to a verdict, and has a wrong answer refused on the way", async () => {
  const { root, write } = await project({
    ...(await sampleFiles("shop")),
    "issue.md": `${VAGUE_ISSUE.title}\n${VAGUE_ISSUE.body}`,
  });
  const { client, model, call, use } = await agentIn(root);
  const names = (await client.listTools()).tools.map(({ name }) => name);
  expect(names.sort()).toEqual(["answer", "create_agent", "evaluate", "interview", "more", "spec", "status"]);
  expect(await call("answer", { answer: {} })).toContain("No step awaits an answer");

  expect(await use("interview", { file: "issue.md" })).toContain("What does an empty export hold?");
  expect(await call("interview", { file: "issue.md", reply: "1a" })).toMatch(/^Step: interviewer/);
  // The step is dropped unanswered, and the reply is not lost.
  expect(await use("interview", { file: "issue.md" })).toContain("The issue is clear");

  model.script["tech-lead"] = (_, prompt) => ({
    ...SENSIBLE["tech-lead"](),
    ...(!prompt.includes("was refused") && { files: ["src/invented.js"] }),
  });
  expect((await use("spec", { file: "issue.md", issue: 1 })).match(/^Wrote /gm)).toHaveLength(3);
  expect(model.calls.findLast(({ skill }) => skill === "tech-lead").prompt).toMatch(/was refused.*src\/invented\.js/s);
  expect(await use("create_agent", { file: "issue.md", issue: 1 })).toBe(
    "Wrote .github/throughline/role-agents/keeper/AGENT.md",
  );
  expect(await use("status")).toBe("specs/1-orders-export/contract.md: version 1, 2 criteria");
  expect(readFileSync(join(root, "specs/1-orders-export/plan.md"), "utf8")).not.toContain("invented");

  await git(root, ["add", "."]);
  await git(root, ["commit", "--quiet", "-m", "Spec"]);
  write(await sampleFiles("push-1"));
  const progress = [];
  const onprogress = ({ message }) => progress.push(message);
  expect(await use("evaluate", { base: "main", issue: 1 }, { onprogress })).toContain("1 of 2 criteria proved");
  expect(progress).toContain("Running node --test");
  write(await sampleFiles("push-2"));
  expect(await use("evaluate", { base: "main", issue: 1 })).toContain("2 of 2 criteria proved");
});

test("with a token, it works in the issue's thread on GitHub, and leaves no notice while it waits for the agent", async () => {
  const world = await createWorld({ hasApp: false });
  const issue = await world.reporter.openIssue(VAGUE_ISSUE);
  const { root, env } = await asUser(world);
  const { use } = await agentIn(root, env);
  expect(await use("interview", { issue })).toContain("What does an empty export hold?");
  expect(await use("interview", { issue, reply: "/tl abort" })).toContain("no command");
  expect(await use("interview", { issue, reply: "1a" })).toContain("The spec is ready for review");
  expect(await use("status", { issue })).toContain(`read #${world.specPull(issue)}`);
  expect(await use("interview", { issue: world.specPull(issue) })).toContain("is a pull request");
  expect(world.issue(issue).comments.filter(({ body }) => body.includes(":notice:"))).toEqual([]);
});

test("a long step comes in pages that a client accepts, and a second `evaluate` of the same tree runs nothing", async () => {
  const big = Array.from({ length: 3_000 }, (_, index) => `export const 값${index} = ${index};\n`).join("");
  const base = { ...(await sampleFiles("shop")), "issue.md": ONE_TASK_ISSUE.body };
  const { root } = await project(base, { ...(await sampleFiles("push-2")), "src/big.js": big });
  const { call } = await agentIn(root);
  const steps = [];
  const evaluate = () =>
    call("evaluate", { base: "main", contract: "issue.md" }, { onprogress: ({ message }) => steps.push(message) });
  const pages = [await evaluate()];
  while (pages.at(-1).endsWith("before you go on.]")) pages.push(await call("more"));
  expect(Math.max(...pages.map((page) => Buffer.byteLength(page)))).toBeLessThan(31_000);
  expect(pages.map((page) => page.replace(/\n\[Cut here.*/, "")).join("")).toContain(big.replace(/^(?=.)/gm, "+"));
  steps.length = 0;
  await evaluate();
  expect(steps).toEqual(["Reading the change"]);
});
