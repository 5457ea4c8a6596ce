import PQueue from "p-queue";

export type Job = {
  readonly installation: number;
  readonly repository: { readonly id: number; readonly owner: string; readonly name: string };
  /** An issue or a pull request, or a commit or a whole repository whose items are still to be found. */
  readonly subject: { readonly item: number } | { readonly commit: string } | "open-items";
};

export type Queue = {
  add(job: Job): void;
  isBusy(): boolean;
  /** Resolves when nothing is running or waiting to run. Jobs that wait for a retry do not count. */
  idle(): Promise<void>;
  close(): Promise<void>;
};

type Options = {
  /** Resolves to whether the job is finished. One that is not, or that throws, is tried again later. */
  run(job: Job): Promise<boolean>;
  onError(error: unknown, job: Job): void;
  readonly retryDelaysMs: readonly number[];
};

const CONCURRENCY = 8;

/** Runs one job at a time for each subject, with at most one more waiting, since every pass reads afresh. */
export function createQueue({ run, onError, retryDelaysMs }: Options): Queue {
  const pool = new PQueue({ concurrency: CONCURRENCY });
  const slots = new Map<string, { hasStarted: boolean; next?: Job }>();
  const retries = new Map<string, NodeJS.Timeout>();
  let isClosed = false;

  const add = (job: Job, failures = 0) => {
    const key = JSON.stringify([job.repository.id, job.subject]);
    const existing = slots.get(key);
    if (existing?.hasStarted) existing.next = job;
    if (existing || isClosed) return;

    clearTimeout(retries.get(key));
    retries.delete(key);
    const slot: { hasStarted: boolean; next?: Job } = { hasStarted: false };
    slots.set(key, slot);
    void pool.add(async () => {
      slot.hasStarted = true;
      const isFinished = await run(job).catch((error) => void onError(error, job));
      slots.delete(key);
      const delay = retryDelaysMs[failures];
      if (slot.next) add(slot.next);
      else if (!isFinished && delay !== undefined) retries.set(key, setTimeout(add, delay, job, failures + 1).unref());
      else retries.delete(key);
    });
  };

  return {
    add: (job) => add(job),
    isBusy: () => slots.size > 0,
    idle: () => pool.onIdle(),
    async close() {
      isClosed = true;
      for (const timer of retries.values()) clearTimeout(timer);
      await pool.onIdle();
    },
  };
}
