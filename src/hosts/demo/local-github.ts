import { DEFAULT_CONFIG, type Environment, readConfig } from "../../config/read.ts";
import { CONFIG_PATH } from "../../config/schema.ts";
import { EVIDENCE_ARTIFACT, EVIDENCE_FILE } from "../../evidence/evidence.ts";
import type { Provider } from "../../model/provider.ts";
import { gatherEvidence } from "../../runner/gather.ts";
import { commitOf } from "../../runner/git.ts";
import { repoAt } from "../../runner/local-repo.ts";
import { startSandbox } from "../../sandbox/index.ts";
import type { Job } from "../../sandbox/state.ts";
import { goalOfBranch } from "../../spec/agreement.ts";
import { PERMISSIONS } from "../app/events.ts";
import { startApp } from "../app/index.ts";

export type LocalGitHub = Awaited<ReturnType<typeof startLocalGitHub>>;

/** The real App, installed on the sandbox. */
export async function startLocalGitHub(provider: Provider | undefined, environment: Environment = {}) {
  const sandbox = await startSandbox(PERMISSIONS);
  const { errors } = sandbox.wire;
  const app = await startApp({
    ...sandbox.credentials,
    host: "127.0.0.1",
    port: 0,
    provider,
    environment,
    logLevel: "fatal",
    onError: (error) => errors.push(error),
  });
  sandbox.webhooks.url = app.webhookUrl;

  return {
    sandbox,
    app,
    /** Waits until nothing more happens by itself, and throws whatever went wrong on the way. */
    async settle(): Promise<void> {
      while (sandbox.isBusy() || app.queue.isBusy()) await Promise.all([sandbox.idle(), app.queue.idle()]);
      const [error] = errors.splice(0);
      if (error) throw error;
    },
    async close(): Promise<void> {
      await app.close();
      await sandbox.close();
    },
  };
}

/** What the checks workflow does on a runner: the test merge is "after", and its first parent is "before". */
export const checksJob: Job = async ({ checkout, head }): ReturnType<Job> => {
  if (goalOfBranch(head.branch) !== undefined) return {};
  const before = await commitOf(checkout, "HEAD^1");
  const { checks } = readConfig(await repoAt(checkout, before).read(CONFIG_PATH)).value ?? DEFAULT_CONFIG;
  const evidence = await gatherEvidence({ root: checkout, commits: { head: head.sha, before }, checks });
  return { [EVIDENCE_ARTIFACT]: { [EVIDENCE_FILE]: JSON.stringify(evidence) } };
};
