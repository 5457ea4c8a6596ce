import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "../../core/errors.ts";
import type { RunAttempt } from "../../core/wanted.ts";
import { dispatchWorkflow, endOfRun } from "../../github/dispatch.ts";
import { statusOf } from "../../github/errors.ts";
import { pullsWithHead } from "../../github/pulls.ts";
import { type Snapshot, snapshotOf } from "../../github/snapshot.ts";
import { affectedByPush } from "../../reconcile/affected.ts";
import { unsettled } from "../../reconcile/dry-run.ts";
import { type Host, type PassResult, reconcile } from "../../reconcile/index.ts";
import { reconcileMergeGroup } from "../../reconcile/merge-group.ts";
import { itemsToSweep, QUOTA_KEPT } from "../../reconcile/sweep.ts";
import { taskOfRun } from "../relevance.ts";
import { SWEEP_INTERVAL_MS } from "../setup/names.ts";
import type { ActionEvent } from "./context.ts";

const MAX_WAIT_MS = 30 * 60_000;

type Run = {
  readonly event: ActionEvent;
  readonly item: number | undefined;
  readonly startedBy?: string;
  /** The file of the bot's own workflow. */
  readonly workflow: string;
  readonly retryDelaysMs?: readonly number[];
  readonly pollMs?: number;
};

/**
 * A run writes only to the item that its concurrency group is named for. Any other item that has something to do gets
 * a run of its own, in its own group, by a dispatch. A run is billed, so none is started for an item that is settled.
 */
export async function runBot(host: Host, run: Run) {
  const { event, item, workflow } = run;
  const result = item === undefined ? undefined : await passUntilThrough(host, item, run);
  const snapshot = result?.snapshot ?? snapshotOf(host.github);
  const onBranch = result && pullInTitle(event) ? await itemsOf(event, snapshot) : listedPulls(event);
  const onSameBranch = onBranch.filter((number) => number !== undefined).filter((number) => number !== item);
  const woken = result ? [...result.wakes, ...onSameBranch] : await itemsOf(event, snapshot);
  const isSweep = !result && event.name !== "push" && !event.workflow_run;
  const acts = await unsettled(host, woken, { snapshot, quotaKept: isSweep ? QUOTA_KEPT : 0 });
  // An item that wakes itself wants a fresh reading, which this one is not.
  const others = [...new Set([...acts.keys(), ...woken.filter((other) => other === item)])];
  for (const other of others)
    await dispatchWorkflow(host.github, workflow, (await snapshot.defaultBranch())?.branch ?? "", {
      item: String(other),
    });
  return { result, others };
}

/** Nothing else would come back before the next sweep, so the run itself waits out an outage of the model or of GitHub. */
async function passUntilThrough(
  host: Host,
  item: number,
  { startedBy, retryDelaysMs = [], pollMs = 0 }: Run,
): Promise<PassResult> {
  const wakes: number[] = [];
  const pass = async (): Promise<PassResult> => {
    const result = await reconcile(item, host, { startedBy });
    wakes.push(...result.wakes);
    const hasEnded = result.rerun && (await waitFor(result.rerun, host, pollMs));
    return hasEnded ? pass() : { ...result, wakes };
  };
  for (const delay of retryDelaysMs) {
    const result = await pass().catch((error) => (statusOf(error) >= 500 ? undefined : Promise.reject(error)));
    if (result && !result.obstacle?.isPassing) return result;
    await sleep(delay);
  }
  return pass();
}

/** The end of a run that `GITHUB_TOKEN` has started may raise no event. An answer that has not changed costs no request. */
async function waitFor({ id, attempt }: RunAttempt, { github }: Host, pollMs: number): Promise<boolean> {
  for (const until = Date.now() + MAX_WAIT_MS; Date.now() < until; ) {
    await sleep(pollMs);
    if (((await endOfRun(github, id))?.attempt ?? 0) > attempt) return true;
  }
  return false;
}

/** This mirrors the `concurrency` group of the workflow that `init` writes. */
export function ownItem(event: ActionEvent, given: string): number | undefined {
  if (given !== "" && !/^[1-9]\d*$/.test(given))
    throw new UserError(`\`item\` must be a number such as 12, not "${given}".`);
  if (given !== "") return Number(given);
  if (event.workflow_run?.event === "merge_group") return undefined;
  return event.issue?.number ?? listedPulls(event)[0] ?? pullInTitle(event);
}

/** A fork may give its run any title, so this only says which item to look at first. */
function pullInTitle({ workflow_run: run }: ActionEvent): number | undefined {
  return run?.head_repository?.fork && /^[1-9]\d{0,8}$/.test(run.display_title ?? "")
    ? Number(run.display_title)
    : undefined;
}

/** A run also lists pull requests from its branch into other repositories, whose numbers mean nothing here. */
function listedPulls({ workflow_run: run }: ActionEvent): (number | undefined)[] {
  return run?.pull_requests.map(({ number, base }) => (base.repo.id === run.repository.id ? number : undefined)) ?? [];
}

async function itemsOf(
  { name, before = "", after = "", workflow_run: run }: ActionEvent,
  snapshot: Snapshot,
): Promise<number[]> {
  const { github } = snapshot;
  if (name === "push") return affectedByPush(snapshot, { before, after });
  if (!run)
    return itemsToSweep(github, { now: new Date(), intervalMs: SWEEP_INTERVAL_MS, lookBackMs: 2 * SWEEP_INTERVAL_MS });
  const task = taskOfRun(run);
  if (task !== undefined) return [task];

  const head = { owner: run.head_repository?.owner.login ?? "", branch: run.head_branch ?? "", commit: run.head_sha };
  if (run.event !== "merge_group") return pullsWithHead(github, head);
  await reconcileMergeGroup(snapshot, head);
  return [];
}
