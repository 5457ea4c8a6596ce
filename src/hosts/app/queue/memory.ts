import PQueue from "p-queue";
import { CONCURRENCY, type Handler, type Job, keyOf, MOST_PER_INSTALLATION, type Queue } from "./queue.ts";

type Slot = { job: Job; hasStarted: boolean; next?: Job };

export function memoryQueue(handle: Handler): Queue {
  const pool = new PQueue({ concurrency: CONCURRENCY });
  const slots = new Map<string, Slot>();
  const delayed = new Map<string, NodeJS.Timeout>();
  const lanes = new Map<number, PQueue>();
  let isClosed = false;

  const laneOf = ({ installation }: Job) => {
    const lane = lanes.get(installation) ?? new PQueue({ concurrency: MOST_PER_INSTALLATION });
    lanes.set(installation, lane);
    return lane;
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
      if (slot.next) add(slot.next);
    };
    const lane = laneOf(job);
    void lane.add(() => pool.add(run, { priority: -(lane.size + lane.pending) }));
  };

  return {
    add: async (job, delayMs) => add(job, delayMs),
    claim: async () => true,
    isReady: () => !isClosed,
    isBusy: async () => !isClosed && slots.size > 0,
    async close() {
      isClosed = true;
      // What is still waiting is found by the sweep at the next start.
      for (const waiting of [...lanes.values(), pool]) waiting.clear();
      for (const timer of delayed.values()) clearTimeout(timer);
      await pool.onIdle();
    },
  };
}
