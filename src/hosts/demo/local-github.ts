import { setTimeout as sleep } from "node:timers/promises";
import { pino } from "pino";
import type { Environment } from "../../config/read.ts";
import { EVIDENCE_ARTIFACT, EVIDENCE_FILE } from "../../evidence/evidence.ts";
import type { Provider } from "../../model/provider.ts";
import { gatherInCi } from "../../runner/ci.ts";
import { startSandbox } from "../../sandbox/index.ts";
import type { Job } from "../../sandbox/state.ts";
import { goalOfBranch } from "../../spec/names.ts";
import { issuesClosedBy } from "../../thread/closing.ts";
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
    log: pino({ enabled: false }),
    writesPerMinute: Number.POSITIVE_INFINITY,
    onError: (error) => errors.push(error),
  });
  sandbox.webhooks.urls = [app.webhookUrl];

  return {
    sandbox,
    app,
    /** Waits until nothing more happens by itself, and throws whatever went wrong on the way. */
    async settle(): Promise<void> {
      while ((await app.queue.isBusy()) || sandbox.isBusy()) await Promise.all([sandbox.idle(), sleep(5)]);
      const [error] = errors.splice(0);
      if (error) throw error;
    },
    async close(): Promise<void> {
      await app.close();
      await sandbox.close();
    },
  };
}

/** The demo and the sandbox page run on a person's machine, which is no workflow, so no challenge is run there. */
export const checksJob: Job = (event) => runChecks(event, undefined);

/** What the checks step does on a runner, as a part of `workflow`. */
export async function runChecks(
  { checkout, head, body, repo }: Parameters<Job>[0],
  workflow: string | undefined,
): ReturnType<Job> {
  if (goalOfBranch(head.branch) !== undefined) return {};
  const readIssue = async (number: number) => {
    const issue = repo.issues.find((one) => one.number === number);
    return issue && { body: issue.body ?? "", comments: issue.comments.map((comment) => comment.body) };
  };
  const own = repo.issues.findLast(({ pull }) => pull?.head.sha === head.sha);
  const links = own?.pull?.links ?? [];
  const readBotComments = async () =>
    (own?.comments ?? []).filter(({ user }) => user?.type === "Bot").map((one) => one.body);
  const issues = [...issuesClosedBy(body, `${repo.owner.login}/${repo.name}`), ...links.map(({ number }) => number)];
  const evidence = await gatherInCi({
    root: checkout,
    head: head.sha,
    issues,
    readIssue,
    readBotComments,
    workflow,
    environment: {},
  });
  return evidence ? { [EVIDENCE_ARTIFACT]: { [EVIDENCE_FILE]: JSON.stringify(evidence) } } : {};
}
