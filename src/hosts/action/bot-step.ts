import { getBooleanInput, getInput, info, setFailed, setOutput } from "@actions/core";
import { LeftOut, messageOf, UserError } from "../../core/errors.ts";
import { ACTIONS_BOT, connect } from "../../github/client.ts";
import { chooseProvider } from "../../model/choose-provider.ts";
import type { Provider } from "../../model/provider.ts";
import type { Host } from "../../reconcile/index.ts";
import { blocks, join, md } from "../../thread/safe-text.ts";
import { pacer } from "../pacer.ts";
import { BOT_WORKFLOW, SWEEP_WORKFLOW } from "../setup/names.ts";
import { ownItem, runBot } from "./bot-run.ts";
import { ownWorkflow, readEvent, variable, writeSummary } from "./context.ts";
import { filesFromGit } from "./git-files.ts";

/** The wait is billed, so it is kept short. */
const RETRY_DELAYS_MS = [15_000, 60_000, 180_000];
const POLL_MS = 10_000;

export async function botStep(): Promise<void> {
  const event = await readEvent();
  const host = await hostOf();
  const item = ownItem(event, getInput("item"));
  const startedBy = getBooleanInput("start") ? variable("GITHUB_ACTOR") : undefined;
  if (startedBy !== undefined && item === undefined)
    throw new UserError("`start` needs an `item`: the number of the issue to start on.");

  // A called workflow is told only its caller's name.
  const own = ownWorkflow();
  const workflow = own === undefined || own === SWEEP_WORKFLOW ? BOT_WORKFLOW : own;
  const { result, others } = await runBot(host, {
    event,
    item,
    startedBy,
    workflow,
    retryDelaysMs: RETRY_DELAYS_MS,
    pollMs: POLL_MS,
  });

  const summary = blocks(
    item === undefined ? md`Looked for items with work to do.` : md`Brought #${item} up to date.`,
    result?.verdict?.summary,
    others.length > 0 &&
      md`Started a run for ${join(
        others.map((other) => md`#${other}`),
        ", ",
      )}.`,
  );
  info(item === undefined ? "Looked for items with work to do." : `Brought item ${item} up to date.`);
  setOutput("item", item ?? "");
  setOutput("verdict", result?.verdict?.state ?? "");
  setOutput("dispatched", JSON.stringify(others));
  await writeSummary(summary);
  if (result?.obstacle) setFailed(result.obstacle.message);
}

async function hostOf(): Promise<Host> {
  const [owner = "", repo = ""] = variable("GITHUB_REPOSITORY").split("/");
  const token = getInput("token", { required: true });
  const access = { baseUrl: variable("GITHUB_API_URL"), token: async () => token, beforeWrite: pacer() };
  // A missing key is reported when a model is first needed, so that it shows in the thread where people are waiting.
  const provider = await chooseProvider(process.env, { provider: getInput("provider") }).catch(
    (error): Provider =>
      () =>
        Promise.reject(
          error instanceof LeftOut
            ? error
            : new UserError(`${messageOf(error)} Keys are the repository's Actions secrets.`),
        ),
  );
  const url = `${variable("GITHUB_SERVER_URL")}/${owner}/${repo}`;
  const runUrl = process.env.GITHUB_RUN_ID && `${url}/actions/runs/${process.env.GITHUB_RUN_ID}`;
  const filesAt = filesFromGit({
    url,
    token,
    folder: variable("RUNNER_TEMP"),
  });
  return {
    github: { ...connect(access, { owner, repo }, ACTIONS_BOT), filesAt, runUrl },
    provider,
    environment: process.env,
  };
}
