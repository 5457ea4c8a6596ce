// The ways in which a change's runs are asked for. Each takes a throwaway repository whose working tree holds the
// change, and gives the work to time. The App runs nothing itself: it reads the evidence of the Action's checks step.
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { execa } from "execa";
import { CLI, checkIn, GIT } from "./plant.js";

const ACTION = fileURLToPath(new URL("../../action/dist/index.mjs", import.meta.url));

export const INTERFACES = { cli, action, mcp };

function cli({ root, base, contract, issue }) {
  return () => checkIn(root, ["--base", base, "--contract", contract, "--issue", `${issue}`, "--provider", "rules"]);
}

/** The checks step, on the merge commit of a pull request whose issue a server of our own gives. */
async function action({ root, base, contract, issue }) {
  const git = async (...args) => (await execa("git", args, { cwd: root, env: GIT })).stdout;
  const body = await readFile(resolve(root, contract), "utf8");
  await git("add", "--all");
  const tree = await git("write-tree");
  const head = await git("commit-tree", tree, "-p", base, "-m", "Change");
  await git("checkout", "--quiet", await git("commit-tree", tree, "-p", base, "-p", head, "-m", "Merge"));

  return async () => {
    const temporary = await mkdtemp(join(tmpdir(), "throughline-bench-"));
    const server = createServer(({ url }, response) => {
      const isIssue = url.endsWith(`/issues/${issue}`);
      response.writeHead(isIssue ? 200 : 404, { "content-type": "application/json" });
      response.end(JSON.stringify(isIssue ? { body, comments: 0 } : {}));
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    const files = { GITHUB_EVENT_PATH: "event", GITHUB_OUTPUT: "output", GITHUB_STEP_SUMMARY: "summary" };
    const event = { pull_request: { number: issue + 1, body: `Closes #${issue}`, head: { sha: head } } };
    for (const name of Object.values(files)) await writeFile(join(temporary, name), JSON.stringify(event));
    const env = {
      ...Object.fromEntries(Object.entries(files).map(([variable, name]) => [variable, join(temporary, name)])),
      GITHUB_API_URL: `http://127.0.0.1:${server.address().port}`,
      GITHUB_EVENT_NAME: "pull_request",
      GITHUB_REPOSITORY: "example/calc",
      GITHUB_WORKSPACE: root,
      RUNNER_TEMP: temporary,
      INPUT_STEP: "checks",
      INPUT_TOKEN: "none",
    };
    try {
      await execa("node", [ACTION], { env });
      const { tests, probes } = JSON.parse(await readFile(join(temporary, "throughline/evidence.json"), "utf8"));
      return { passed: probes.length > 0 && tests.some(({ before, hollow }) => [before, hollow].includes("failed")) };
    } finally {
      server.close();
      await rm(temporary, { recursive: true });
    }
  };
}

/** From the server's start until `evaluate` asks the agent for its review, which comes after all runs. */
function mcp({ root, base, contract, issue }) {
  return async () => {
    const client = new Client({ name: "bench", version: "1" });
    await client.connect(
      new StdioClientTransport({ command: "node", args: [CLI, "mcp"], cwd: root, env: process.env }),
    );
    const request = { name: "evaluate", arguments: { base, contract, issue } };
    const { content } = await client.callTool(request, undefined, { timeout: 600_000 }).finally(() => client.close());
    return { passed: content[0].text.startsWith("Step: reviewer") };
  };
}
