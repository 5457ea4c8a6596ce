import { once } from "node:events";
import { type Job as BullJob, Queue as BullQueue, DelayedError, Worker } from "bullmq";
import { Redis } from "ioredis";
import { messageOf, UserError } from "../../../core/errors.ts";
import { hashOf } from "../../../thread/hash.ts";
import { CONCURRENCY, type Handler, type Job, keyOf, MOST_PER_INSTALLATION, type Queue } from "./queue.ts";

const NAME = "throughline";
const LOCK_MS = 15_000;
const BUSY_WINDOW_SECONDS = 300;
const ASKED_SECONDS = 3_600;
const LOWEST_PRIORITY = 2_097_151;
/** A job that stands back is let in when another of its installation ends, or after this long. */
const STAND_BACK_MS = 30_000;

type Listeners = {
  /** Redis may have come back empty, and deliveries were turned away while it was gone. */
  onReconnect(): void;
  onError(error: unknown): void;
};

export async function redisQueue(url: string, handle: Handler, { onReconnect, onError }: Listeners): Promise<Queue> {
  const retryStrategy = () => 500;
  // A delivery must be answered in time, so adding fails at once while Redis is away. Workers wait for it.
  const producer = new Redis(url, { retryStrategy, enableOfflineQueue: false });
  await once(producer, "ready").catch((error) => {
    producer.disconnect();
    throw new UserError(`Redis cannot be reached at REDIS_URL: ${messageOf(error)}`);
  });
  const consumer = new Redis(url, { retryStrategy, maxRetriesPerRequest: null });
  const queue = new BullQueue<Job>(NAME, {
    connection: producer,
    defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
  });

  const add = async (job: Job, delayMs = 0) => {
    const id = hashOf(keyOf(job));
    // A delayed job holds its deduplication id, so a retry waits under another, and new events still get through.
    if (delayMs > 0)
      return void (await queue.add("later", job, { delay: delayMs, deduplication: { id: `later-${id}` } }));
    // It may be merged into a sweep's job that waits, which then must not give way.
    if (!job.isSweep) await producer.set(`${NAME}:asked:${id}`, "", "EX", ASKED_SECONDS);
    const counter = `${NAME}:added:${job.installation}`;
    const added = await producer.incr(counter);
    if (added === 1) await producer.expire(counter, BUSY_WINDOW_SECONDS);
    await queue.add("now", job, {
      priority: Math.min(added, LOWEST_PRIORITY),
      deduplication: { id, keepLastIfActive: true },
    });
  };

  const run = async ({ id = "", data }: BullJob<Job>, token: string) => {
    const wasAsked = (await producer.del(`${NAME}:asked:${hashOf(keyOf(data))}`)) > 0;
    // If Redis has forgotten the lock, another process may be on this item already.
    await handle({ ...data, ...(wasAsked && { isSweep: false }) }, async () => {
      if ((await producer.get(`${queue.toKey(id)}:lock`)) !== token) throw new Error("The lock on this item is lost.");
    });
  };

  const lanes = new Map<number, { running: number; readonly waiting: Map<string | undefined, BullJob<Job>> }>();
  const worker = new Worker<Job>(
    NAME,
    async (taken, token = "") => {
      if (taken.name === "later") return add(taken.data);
      const lane = lanes.get(taken.data.installation) ?? { running: 0, waiting: new Map() };
      lanes.set(taken.data.installation, lane);
      if (lane.running >= MOST_PER_INSTALLATION) {
        await taken.moveToDelayed(Date.now() + STAND_BACK_MS, token);
        lane.waiting.set(taken.id, taken);
        if (lane.running < MOST_PER_INSTALLATION) await letOneIn(lane.waiting);
        throw new DelayedError();
      }
      lane.running++;
      await run(taken, token).finally(() => lane.running--);
      await letOneIn(lane.waiting);
    },
    {
      connection: consumer,
      concurrency: CONCURRENCY,
      lockDuration: LOCK_MS,
      stalledInterval: LOCK_MS / 3,
      maxStalledCount: 5,
      runRetryDelay: 1_000,
    },
  );
  for (const emitter of [producer, consumer, queue, worker] as NodeJS.EventEmitter[]) emitter.on("error", onError);
  producer.on("ready", onReconnect);

  return {
    add,
    claim: async (name, forMs) => (await producer.set(`${NAME}:claim:${name}`, "", "PX", forMs, "NX")) !== null,
    isReady: () => producer.status === "ready" && worker.isRunning(),
    isBusy: async () =>
      (await queue.getJobs(["active", "waiting", "prioritized", "delayed"])).some(
        (job) => job?.name !== "later" || job.timestamp + job.delay <= Date.now(),
      ),
    async close() {
      await worker.close(producer.status !== "ready");
      await queue.close();
      for (const connection of [producer, consumer]) connection.disconnect();
    },
  };
}

async function letOneIn(waiting: Map<unknown, BullJob<Job>>): Promise<void> {
  for (const [id, job] of waiting) {
    waiting.delete(id);
    try {
      return await job.promote();
    } catch {
      // Its time came first, and it has been taken.
    }
  }
}
