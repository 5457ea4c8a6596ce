import type { Logger } from "pino";
import { messageOf, UserError } from "../../core/errors.ts";
import { writeCheck } from "../../github/checks.ts";
import { type GitHub, shareLeft } from "../../github/client.ts";
import { rateLimitWaitMs } from "../../github/errors.ts";
import { pullsWithHead } from "../../github/pulls.ts";
import { snapshotOf } from "../../github/snapshot.ts";
import { affectedByPush } from "../../reconcile/affected.ts";
import { type Host, reconcile } from "../../reconcile/index.ts";
import { reconcileMergeGroup } from "../../reconcile/merge-group.ts";
import { itemsToSweep, QUOTA_KEPT } from "../../reconcile/sweep.ts";
import { md } from "../../thread/safe-text.ts";
import type { installationsOf } from "./installations.ts";
import type { Handler, Job, Queue, RepositoryJob, Subject } from "./queue/queue.ts";

const RETRY_DELAYS_MS = [2_000, 15_000, 120_000, 900_000];

export type JobContext = Omit<Host, "github"> & {
  readonly installations: ReturnType<typeof installationsOf>;
  readonly log: Logger;
  readonly sweepIntervalMs: number;
  queue(): Queue;
  /** Takes the place of the log and the retries, for a host that must not go on after an error. */
  onError?(error: unknown): void;
};

/** Does a job, and has it tried again later if it fails or the model is out of reach. The sweep takes over after that. */
export function jobHandler(context: JobContext): Handler {
  const reported = new Set<string>();
  const report = (error: unknown, job: Job) => {
    // An error of GitHub's carries its request and its answer, with people's private text.
    const err = { message: messageOf(error), stack: (error as Error).stack };
    if (!(error instanceof UserError)) return context.log.error({ err, job }, "A job failed");
    if (!reported.has(error.message)) context.log.error({ job }, error.message);
    reported.add(error.message);
  };
  const retry = async ({ failures = 0, ...job }: Job, waitMs = 0) => {
    const delay = RETRY_DELAYS_MS[failures];
    if (delay !== undefined) await context.queue().add({ ...job, failures: failures + 1 }, Math.max(delay, waitMs));
  };

  return async (job, assertHeld) => {
    const started = performance.now();
    try {
      const isFinished =
        "repository" in job ? await runOn(context, job, assertHeld) : await sweepAll(context, job.subject, report);
      context.log.info({ job, ms: Math.round(performance.now() - started), isFinished }, "A job ended");
      if (!isFinished && !context.onError) await retry(job);
    } catch (error) {
      if (context.onError) return context.onError(error);
      report(error, job);
      if (!(error instanceof UserError))
        await retry(job, rateLimitWaitMs(error)).catch((failure) => report(failure, job));
    }
  };
}

async function sweepAll(
  { installations, queue }: JobContext,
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

async function runOn(context: JobContext, job: RepositoryJob, assertHeld: () => Promise<void>): Promise<boolean> {
  const { installation, repository, subject } = job;
  const github = await context.installations.connect(job, assertHeld);
  if (job.isSweep && shareLeft(github) < QUOTA_KEPT) return true;
  const result = "item" in subject ? await reconcile(subject.item, { ...context, github }) : undefined;
  if (result?.obstacle) context.log.warn({ job }, result.obstacle.message);
  const sweep = "lookBackMs" in subject && { isSweep: true };
  for (const item of result?.wakes ?? (await itemsOf(subject, github, context.sweepIntervalMs)))
    await context.queue().add({ installation, repository, subject: { item }, ...sweep });
  return !result?.obstacle?.isPassing;
}

async function itemsOf(subject: Subject, github: GitHub, intervalMs: number): Promise<readonly number[]> {
  const snapshot = snapshotOf(github);
  if ("push" in subject) return affectedByPush(snapshot, subject.push);
  if ("head" in subject) return pullsWithHead(github, subject.head);
  if ("lookBackMs" in subject) return itemsToSweep(github, { ...subject, now: new Date(), intervalMs });
  if ("mergeGroup" in subject) await reconcileMergeGroup(snapshot, subject.mergeGroup);
  if (!("rerun" in subject)) return [];

  const pulls = (await snapshot.openPulls()).filter(({ commit }) => commit === subject.rerun);
  const summary = md`Someone asked for this check to run again.`;
  if (pulls.length > 0)
    await writeCheck(github, { kind: "check", commit: subject.rerun, state: "pending", title: "Judging", summary });
  return pulls.map(({ number }) => number);
}
