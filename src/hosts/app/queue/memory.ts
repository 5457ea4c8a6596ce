import PQueue from "p-queue";
import { CONCURRENCY, type Handler, type Job, keyOf, type Queue } from "./queue.ts";

type Slot = { job: Job; hasStarted: boolean; next?: Job };

export function memoryQueue(handle: Handler): Queue {
  const pool = new PQueue({ concurrency: CONCURRENCY });
  const slots = new Map<string, Slot>();
  const delayed = new Map<string, NodeJS.Timeout>();
  const backlogs = new Map<number, number>();
  let isClosed = false;

  const countIn = ({ installation }: Job, change: number) => {
    const backlog = (backlogs.get(installation) ?? 0) + change;
    if (backlog === 0) backlogs.delete(installation);
    else backlogs.set(installation, backlog);
    return backlog;
  };

  const add = (job: Job, delayMs = 0) => {
    const key = keyOf(job);
    clearTimeout(delayed.get(key));
    delayed.delete(key);
    if (isClosed) return;
    if (delayMs > 0) return void delayed.set(key, setTimeout(add, delayMs, job).unref());
    const existing = slots.get(key);
    // A sweep's job may give way, so it never takes the place of an event's.
    if (existing?.hasStarted && !(existing.next && job.isSweep)) existing.next = job;
    else if (existing && !existing.hasStarted && !job.isSweep) existing.job = job;
    if (existing) return;

    const slot: Slot = { job, hasStarted: false };
    slots.set(key, slot);
    const run = async () => {
      slot.hasStarted = true;
      await handle(slot.job, async () => {});
      slots.delete(key);
      countIn(job, -1);
      if (slot.next) add(slot.next);
    };
    void pool.add(run, { priority: -countIn(job, 1) });
  };

  return {
    add: async (job, delayMs) => add(job, delayMs),
    claim: async () => true,
    isReady: () => !isClosed,
    isBusy: async () => pool.size + pool.pending > 0,
    async close() {
      isClosed = true;
      // What is still waiting is found by the sweep at the next start.
      pool.clear();
      for (const timer of delayed.values()) clearTimeout(timer);
      await pool.onIdle();
    },
  };
}
