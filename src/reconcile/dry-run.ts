import { messageOf } from "../core/errors.ts";
import { connect } from "../github/client.ts";
import type { Provider } from "../model/provider.ts";
import { reconcile } from "./index.ts";
import type { Host } from "./pass.ts";
import { settingsOnce } from "./settings.ts";

class WouldAct extends Error {}

/** Runs passes only as far as their first write or model call, which needs no lock and costs only reads. */
export function dryRun(host: Host, quotaKept = 0) {
  const { access, at, bot, quota, defaultBranch } = host.github;
  const beforeWrite = (method: string, route: string) => Promise.reject(new WouldAct(`${method} ${route}`));
  const provider: Provider = ({ skill }) => Promise.reject(new WouldAct(`a model call for ${skill}`));
  const github = { ...connect({ ...access, beforeWrite }, at, bot, quota), defaultBranch };
  const trial = { ...host, github, provider: host.provider && provider, settings: settingsOnce({ ...host, github }) };
  const visited = new Set<number>();

  const run = {
    /** For each item that has something to do, how that would begin. */
    acts: new Map<number, string>(),
    requests: 0,
    /** Looks at these items, and at those that they wake. */
    async visit(items: readonly number[]): Promise<void> {
      const waiting = new Set(items);
      for (const item of waiting) {
        if (visited.has(item) || quota.left < quotaKept) continue;
        visited.add(item);
        // Any other error is met again by the real pass, which is where it is reported and retried.
        const result = await reconcile(item, trial).catch((error) => void run.acts.set(item, messageOf(error)));
        if (result?.wakes.includes(item)) run.acts.set(item, "another look");
        for (const woken of result?.wakes ?? []) waiting.add(woken);
      }
    },
  };
  github.octokit.hook.before("request", () => void run.requests++);
  return run;
}

/** Those of the items, and of the items that they wake, whose pass would write or ask the model. */
export async function unsettled(host: Host, items: readonly number[]): Promise<number[]> {
  const run = dryRun(host);
  await run.visit(items);
  return [...run.acts.keys()];
}
