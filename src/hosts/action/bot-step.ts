import { getBooleanInput, getInput, info, setFailed, setOutput } from "@actions/core";
import { messageOf, UserError } from "../../core/errors.ts";
import { ACTIONS_BOT, connect } from "../../github/client.ts";
import { dispatchWorkflow } from "../../github/dispatch.ts";
import { defaultBranch } from "../../github/files.ts";
import { pullsWithHead } from "../../github/pulls.ts";
import { chooseProvider } from "../../model/choose-provider.ts";
import type { Provider } from "../../model/provider.ts";
import { affectedByPush } from "../../reconcile/affected.ts";
import { unsettled } from "../../reconcile/dry-run.ts";
import { reconcile } from "../../reconcile/index.ts";
import { reconcileMergeGroup } from "../../reconcile/merge-group.ts";
import type { Host } from "../../reconcile/pass.ts";
import { sweep } from "../../reconcile/sweep.ts";
import { blocks, join, md } from "../../thread/safe-text.ts";
import { pacer } from "../pacer.ts";
import { BOT_WORKFLOW, SWEEP_INTERVAL_MS } from "../setup/names.ts";
import { type ActionEvent, readEvent, variable, writeSummary } from "./context.ts";

/**
 * A run writes only to the item that its concurrency group is named for. Any other item that has something to do gets
 * a run of its own, in its own group, by a dispatch.
 */
export async function botStep(): Promise<void> {
  const event = await readEvent();
  const host = await hostOf(event);
  const item = ownItem(event);
  const startedBy = getBooleanInput("start") ? variable("GITHUB_ACTOR") : undefined;
  if (startedBy !== undefined && item === undefined)
    throw new UserError("`start` needs an `item`: the number of the issue to start on.");

  const result = item === undefined ? undefined : await reconcile(item, host, startedBy);
  const onSameBranch = event.workflow_run?.pull_requests.slice(1).map(({ number }) => number) ?? [];
  const others = result ? await unsettled(host, [...result.wakes, ...onSameBranch]) : await itemsOf(event, host);
  for (const other of others) {
    const file = /([^/]+)@/.exec(process.env.GITHUB_WORKFLOW_REF ?? "")?.[1] ?? BOT_WORKFLOW;
    await dispatchWorkflow(host.github, file, await defaultBranch(host.github), {
      item: String(other),
    });
  }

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
  if (result?.obstacle !== undefined) setFailed(result.obstacle);
}

async function hostOf({ repository }: ActionEvent): Promise<Host> {
  const [owner = "", repo = ""] = variable("GITHUB_REPOSITORY").split("/");
  const token = getInput("token", { required: true });
  const access = { baseUrl: variable("GITHUB_API_URL"), token: async () => token, beforeWrite: pacer() };
  // A missing key is reported when a model is first needed, so that it shows in the thread where people are waiting.
  const provider = await chooseProvider(process.env, { provider: getInput("provider") }).catch(
    (error): Provider =>
      () =>
        Promise.reject(new UserError(`${messageOf(error)} Keys are the repository's Actions secrets.`)),
  );
  const github = { ...connect(access, { owner, repo }, ACTIONS_BOT), defaultBranch: repository?.default_branch };
  return { github, provider, environment: process.env };
}

/** This mirrors the `concurrency` group of the workflow that `init` writes. */
function ownItem({ issue, workflow_run }: ActionEvent): number | undefined {
  const given = getInput("item");
  if (given !== "" && !/^[1-9]\d*$/.test(given))
    throw new UserError(`\`item\` must be a number such as 12, not "${given}".`);
  if (given !== "") return Number(given);
  return issue?.number ?? (workflow_run?.event === "merge_group" ? undefined : workflow_run?.pull_requests[0]?.number);
}

async function itemsOf(
  { name, before = "", after = "", workflow_run: run }: ActionEvent,
  host: Host,
): Promise<number[]> {
  if (name === "push") return unsettled(host, await affectedByPush(host.github, { before, after }));
  if (!run) return sweep(host, { now: new Date(), intervalMs: SWEEP_INTERVAL_MS, lookBackMs: 2 * SWEEP_INTERVAL_MS });

  const head = { owner: run.head_repository?.owner.login ?? "", branch: run.head_branch ?? "", commit: run.head_sha };
  if (run.event !== "merge_group")
    return unsettled(
      host,
      (await pullsWithHead(host.github, head)).map(({ number }) => number),
    );
  await reconcileMergeGroup(host.github, head);
  return [];
}
