import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import PQueue from "p-queue";
import { z } from "zod";
import { openGoals } from "../../github/issues.ts";
import { rootOf } from "../../runner/local-repo.ts";
import { evaluate } from "../local/evaluate.ts";
import { shelfInMemory } from "../local/kept-evidence.ts";
import { goalLine } from "../remote/describe.ts";
import { connectAsUser, statusOfItem } from "../remote/host.ts";
import { originOnGitHub } from "../remote/origin.ts";
import { interviewOnFile, roleOnFile, specOnFile, statusOfFiles } from "./on-files.ts";
import { actOnIssue } from "./on-github.ts";
import { createPages } from "./pages.ts";
import { createRelay } from "./relay.ts";

const INSTRUCTIONS = `Throughline turns an issue into a contract, and proves a change against it with executed tests.
Call interview, then spec, then implement, then evaluate. It has no model: a result that begins with "Step:" is a question
for you. Give your answer to \`answer\`, until a result is no step. Questions about the issue are for your user, not for you.`;

const goal = {
  file: z
    .string()
    .optional()
    .describe(
      "A local issue, with its title on the first line. Without it, `issue` is on GitHub, and is commented on.",
    ),
  issue: z.number().int().positive().optional().describe("The issue's number."),
};
const reply = z.string().optional().describe("Your user's answer to the last questions.");

/** `close` lets work that awaits an answer keep what it has. */
export function createMcpServer(version: string): { server: McpServer; close(): Promise<void> } {
  const server = new McpServer({ name: "throughline", version }, { instructions: INSTRUCTIONS });
  const relay = createRelay();
  const [shelf, pages] = [shelfInMemory(), createPages()];
  const calls = new PQueue({ concurrency: 1 });
  const inTurn = async (call: () => Promise<string>) => ({
    content: [{ type: "text" as const, text: await calls.add(() => call().then(pages.first)) }],
  });
  const begin: (task: Parameters<typeof relay.begin>[0]) => ReturnType<typeof inTurn> = (task) =>
    inTurn(() => relay.begin(task));

  server.registerTool(
    "interview",
    {
      description: "Rates how clear an issue is, and gives the questions to put to its author.",
      inputSchema: { ...goal, reply },
    },
    ({ file, ...rest }) =>
      begin((provider) =>
        file === undefined ? actOnIssue("interview", rest, provider) : interviewOnFile({ file, ...rest }, provider),
      ),
  );
  server.registerTool(
    "spec",
    {
      description:
        "Ends the interview and drafts the spec, the plan and the contract: as local files, or as a pull request on GitHub.",
      inputSchema: { ...goal, reply, revise: z.string().optional().describe("A change to the spec that exists.") },
    },
    ({ file, ...rest }) =>
      begin((provider) =>
        file === undefined ? actOnIssue("spec", rest, provider) : specOnFile({ file, ...rest }, provider),
      ),
  );
  server.registerTool(
    "create_agent",
    { description: "Drafts a specialist role from a finished interview.", inputSchema: goal },
    ({ file, issue }) =>
      begin((provider) =>
        file === undefined ? actOnIssue("agent", { issue }, provider) : roleOnFile({ file, issue }, provider),
      ),
  );
  server.registerTool(
    "evaluate",
    {
      description:
        "Runs lint, build and test on a copy of the working tree, with and without the change, and gives the verdict. It publishes nothing.",
      inputSchema: {
        base: z.string().describe("The branch that the change is to be merged into."),
        issue: goal.issue.describe("The issue whose contract, on `base`, applies."),
        task: z.string().optional().describe("One task of it, such as T-1."),
        contract: z
          .string()
          .optional()
          .describe('Any Markdown file with a list under "Acceptance criteria", in place of that contract.'),
      },
    },
    (options, { signal, sendNotification, _meta: { progressToken } = {} }) => {
      let progress = 0;
      const onProgress = (message: string) =>
        void (
          progressToken !== undefined &&
          sendNotification({
            method: "notifications/progress",
            params: { progressToken, progress: ++progress, message },
          }).catch(() => {})
        );
      return begin(
        async (provider) => (await evaluate(options, { provider, shelf, signal, onProgress })).text.markdown,
      );
    },
  );
  server.registerTool(
    "status",
    {
      description:
        "Lists the contracts here and, with a token, the goals on GitHub. With `issue`, gives its next step.",
      inputSchema: { issue: goal.issue },
      annotations: { readOnlyHint: true },
    },
    ({ issue }) => inTurn(() => statusOf(issue)),
  );
  server.registerTool(
    "answer",
    {
      description:
        "Answers the step that the last result put to you. An answer that fails its checks is asked for once more, with the reasons.",
      inputSchema: {
        answer: z
          .union([z.record(z.string(), z.unknown()), z.string()])
          .describe("JSON that follows the step's schema."),
      },
    },
    ({ answer }) => inTurn(() => relay.answer(typeof answer === "string" ? answer : JSON.stringify(answer))),
  );
  server.registerTool(
    "more",
    { description: "Gives the next page of a long result.", annotations: { readOnlyHint: true } },
    () => ({ content: [{ type: "text" as const, text: pages.next() }] }),
  );
  return { server, close: relay.abandon };
}

async function statusOf(issue: number | undefined): Promise<string> {
  if (issue === undefined && !(await originOnGitHub(await rootOf(".")))) return statusOfFiles();
  const github = await connectAsUser();
  if (issue !== undefined) return (await statusOfItem(github, issue)).markdown;
  return [await statusOfFiles(), ...(await openGoals(github)).map(goalLine)].join("\n");
}
