import { messageOf } from "../core/errors.ts";
import { INCIDENT_LABEL, LABEL } from "../core/labels.ts";
import { connect } from "../github/client.ts";
import { type Issue, openGoals, updatedSince } from "../github/issues.ts";
import { openPulls } from "../github/pulls.ts";
import type { Provider } from "../model/provider.ts";
import { reconcile } from "./index.ts";
import type { Host } from "./pass.ts";

const SLICE = 3;
/** The share of the rate limit that looking around never uses. */
export const QUOTA_KEPT = 0.3;

export type Sweep = {
  readonly now: Date;
  /** How often sweeps run, which turns the slice, and how far back this one looks for changes. */
  readonly intervalMs: number;
  readonly lookBackMs: number;
};

class WouldAct extends Error {}

/** Finds what lost events and timers have left undone: among items changed lately, and a slice of the rest. */
export async function sweep(host: Host, { now, intervalMs, lookBackMs }: Sweep): Promise<number[]> {
  const { github } = host;
  const recent = await updatedSince(github, new Date(now.getTime() - lookBackMs));
  if (github.quota.left < QUOTA_KEPT) return [];
  const open = await openItems(host);
  const start = Math.floor(now.getTime() / intervalMs) * SLICE;
  const slice = open.slice(0, SLICE).flatMap((_, index) => open[(start + index) % open.length] ?? []);
  return unsettled(host, [...recent.filter(mayConcernUs).map(({ number }) => number), ...slice], QUOTA_KEPT);
}

/** The open items on which a change of contract or config can bear. */
export async function openItems({ github }: Host): Promise<number[]> {
  const numbers = [...(await openGoals(github)), ...(await openPulls(github))].map(({ number }) => number);
  return [...new Set(numbers)].sort((a, b) => a - b);
}

/** Those of the items, and of the items that they wake, whose pass would write or ask the model. */
export async function unsettled(host: Host, items: readonly number[], quotaKept = 0): Promise<number[]> {
  return [...(await plannedActs(host, items, quotaKept)).keys()];
}

/** The same, each with its first such act. A pass is run only as far as that, so this needs no lock and costs only reads. */
export async function plannedActs(host: Host, items: readonly number[], quotaKept = 0): Promise<Map<number, string>> {
  const { access, at, bot, quota } = host.github;
  const beforeWrite = (method: string, route: string) => Promise.reject(new WouldAct(`${method} ${route}`));
  const provider: Provider = ({ skill }) => Promise.reject(new WouldAct(`a model call for ${skill}`));
  const trial = {
    ...host,
    github: connect({ ...access, beforeWrite }, at, bot, quota),
    provider: host.provider && provider,
  };
  const toVisit = new Set(items);
  const acts = new Map<number, string>();
  for (const item of toVisit) {
    if (quota.left < quotaKept) break;
    // Any other error is met again by the real pass, which is where it is reported and retried.
    const result = await reconcile(item, trial).catch((error) => void acts.set(item, messageOf(error)));
    if (result?.wakes.includes(item)) acts.set(item, "another look");
    for (const woken of result?.wakes ?? []) toVisit.add(woken);
  }
  return acts;
}

/** An untracked issue may hold a `start` whose event was lost. */
function mayConcernUs({ isPull, labels, body, hasComments }: Issue): boolean {
  return (
    isPull ||
    hasComments ||
    labels.has(LABEL.tracked) ||
    labels.has(INCIDENT_LABEL) ||
    body.includes("<!-- throughline:")
  );
}
