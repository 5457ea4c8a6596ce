import type { Push } from "../../../github/files.ts";
import type { MergeGroup } from "../../../reconcile/merge-group.ts";

export type Subject =
  | { readonly item: number }
  /** The head that a workflow ran on, whose pull requests are still to be found. */
  | { readonly head: { readonly owner: string; readonly branch: string; readonly commit: string } }
  | { readonly rerun: string }
  | { readonly mergeGroup: MergeGroup }
  | { readonly lookBackMs: number }
  | { readonly push: Push };

export type RepositoryJob = {
  readonly installation: number;
  readonly repository: { readonly id: number; readonly owner: string; readonly name: string };
  readonly subject: Subject;
  /** It is only looking around, and gives way when the rate limit runs low. */
  readonly isSweep?: boolean;
  readonly failures?: number;
};

/** A job without a repository starts a sweep of every one. */
export type Job = RepositoryJob | (Omit<RepositoryJob, "repository"> & { readonly installation: 0 });

/** `assertHeld` throws if the job is no longer this process's alone. A handler never throws. */
export type Handler = (job: Job, assertHeld: () => Promise<void>) => Promise<void>;

/**
 * Runs one job at a time for each subject, with at most one more waiting, since every pass reads afresh. The busier an
 * installation is, the further back its jobs go.
 */
export type Queue = {
  add(job: Job, delayMs?: number): Promise<void>;
  /** Whether this process is the first to claim a name, so that one process does what all are scheduled to. */
  claim(name: string, forMs: number): Promise<boolean>;
  isReady(): boolean;
  /** Whether anything is running or due to run. */
  isBusy(): Promise<boolean>;
  /** Takes no more jobs, and waits for those that are running. */
  close(): Promise<void>;
};

export const CONCURRENCY = 16;
/** Of those, so that an installation whose passes hang leaves room for the others. */
export const MOST_PER_INSTALLATION = 8;

export function keyOf(job: Job): string {
  return JSON.stringify(["repository" in job ? job.repository.id : 0, job.subject]);
}
