import type { Logger } from "pino";
import { UserError } from "../../core/errors.ts";
import { ensureCheck } from "../../github/checks.ts";
import { rateLimitWaitMs } from "../../github/errors.ts";
import { openPulls, pullsWithHead } from "../../github/pulls.ts";
import { affectedByPush } from "../../reconcile/affected.ts";
import { reconcile } from "../../reconcile/index.ts";
import { reconcileMergeGroup } from "../../reconcile/merge-group.ts";
import type { Host } from "../../reconcile/pass.ts";
import { sweep } from "../../reconcile/sweep.ts";
import { md } from "../../thread/safe-text.ts";
import type { installationsOf } from "./installations.ts";
import type { Handler, Job, Queue, RepositoryJob, Subject } from "./queue/queue.ts";

const RETRY_DELAYS_MS = [2_000, 15_000, 120_000, 900_000];

export type Worksite = Omit<Host, "github"> & {
  readonly installations: ReturnType<typeof installationsOf>;
  readonly log: Logger;
  readonly sweepIntervalMs: number;
  queue(): Queue;
  /** Takes the place of the log and the retries, for a host that must not go on after an error. */
  onError?(error: unknown): void;
};

/** Does a job, and has it tried again later if it fails or the model is out of reach. The sweep takes over after that. */
export function jobHandler(site: Worksite): Handler {
  const reported = new Set<string>();
  const report = (error: unknown, job: Job) => {
    if (!(error instanceof UserError)) return site.log.error({ err: error, job }, "A job failed");
    if (!reported.has(error.message)) site.log.error({ job }, error.message);
    reported.add(error.message);
  };
  const retry = async ({ failures = 0, ...job }: Job, waitMs = 0) => {
    const delay = RETRY_DELAYS_MS[failures];
    if (delay !== undefined) await site.queue().add({ ...job, failures: failures + 1 }, Math.max(delay, waitMs));
  };

  return async (job, assertHeld) => {
    const started = performance.now();
    try {
      const isFinished =
        "repository" in job ? await runOn(site, job, assertHeld) : await sweepAll(site, job.subject, report);
      site.log.info({ job, ms: Math.round(performance.now() - started), isFinished }, "A job ended");
      if (!isFinished && !site.onError) await retry(job);
    } catch (error) {
      if (site.onError) return site.onError(error);
      report(error, job);
      if (!(error instanceof UserError))
        await retry(job, rateLimitWaitMs(error)).catch((failure) => report(failure, job));
    }
  };
}

async function sweepAll(
  { installations, queue }: Worksite,
  subject: Subject,
  report: (error: unknown, job: Job) => void,
): Promise<true> {
  for (const installation of await installations.list()) {
    const repositories = await installations
      .repositoriesOf(installation)
      .catch((error) => void report(error, { installation: 0, subject: { lookBackMs: 0 } }));
    // The rate limit may cut a sweep short, so it starts at a different repository each time.
    const shuffled = (repositories ?? [])
      .map((repository) => ({ repository, place: Math.random() }))
      .sort((a, b) => a.place - b.place);
    for (const { repository } of shuffled) await queue().add({ installation, repository, subject });
  }
  return true;
}

async function runOn(site: Worksite, job: RepositoryJob, assertHeld: () => Promise<void>): Promise<boolean> {
  const { installation, repository, subject } = job;
  const host = {
    provider: site.provider,
    environment: site.environment,
    github: await site.installations.connect(job, assertHeld),
  };
  const result = "item" in subject ? await reconcile(subject.item, host) : undefined;
  if (result?.obstacle !== undefined) site.log.warn({ job }, result.obstacle);
  for (const item of result?.wakes ?? (await itemsOf(subject, host, site.sweepIntervalMs))) {
    await site.queue().add({ installation, repository, subject: { item } });
  }
  return !result?.isSuspended;
}

async function itemsOf(subject: Subject, host: Host, intervalMs: number): Promise<readonly number[]> {
  const { github } = host;
  if ("push" in subject) return affectedByPush(github, subject.push);
  if ("head" in subject) return (await pullsWithHead(github, subject.head)).map(({ number }) => number);
  if ("lookBackMs" in subject) return sweep(host, { now: new Date(), intervalMs, lookBackMs: subject.lookBackMs });
  if ("mergeGroup" in subject) await reconcileMergeGroup(github, subject.mergeGroup);
  if (!("rerun" in subject)) return [];

  const pulls = (await openPulls(github)).filter(({ head }) => head.commit === subject.rerun);
  const summary = md`Someone asked for this check to run again.`;
  if (pulls.length > 0)
    await ensureCheck(github, { kind: "check", commit: subject.rerun, state: "pending", title: "Judging", summary });
  return pulls.map(({ number }) => number);
}
