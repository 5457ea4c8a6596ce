import { once } from "node:events";
import { constants, getPriority, setPriority } from "node:os";
import { parentPort, Worker, workerData } from "node:worker_threads";
import { messageOf } from "../../core/errors.ts";
import type { Job } from "./queue/queue.ts";
import type { Intake, Receiver, ReceiverOptions } from "./receiver.ts";

type Call = { readonly job: Job } | { readonly warning: string } | { readonly asks: "isReady" };
type Message = { readonly id: number; readonly call: Call } | { readonly port: number };
type Reply = { readonly id: number; readonly value?: boolean; readonly error?: string } | "close";

/**
 * The receiver on a thread of its own, so that no pass, however heavy, holds up an answer. Where queueing `canFail`,
 * as in Redis, the answer waits for it.
 */
export async function startReceiverThread(
  options: ReceiverOptions & { canFail: boolean },
  intake: Intake,
): Promise<Receiver> {
  const worker = new Worker(new URL(import.meta.url), {
    workerData: options,
    resourceLimits: { maxYoungGenerationSizeMb: 4 },
  });
  const [{ port }] = await once(worker, "message");
  // On Linux each thread has its own priority, so with few cores the passes now give way to the receiver.
  setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
  const carryOut = async (call: Call) =>
    "job" in call ? intake.enqueue(call.job) : "warning" in call ? intake.warn(call.warning) : intake.isReady();
  worker.on("message", ({ id, call }: Extract<Message, { id: number }>) =>
    carryOut(call).then(
      (value) => worker.postMessage({ id, value }),
      (error) => worker.postMessage({ id, error: messageOf(error) }),
    ),
  );
  return {
    port,
    async close() {
      worker.postMessage("close");
      await once(worker, "exit");
    },
  };
}

if (parentPort) {
  const main = parentPort;
  const waiting = new Map<number, (reply: Exclude<Reply, "close">) => void>();
  let lastId = 0;
  const send = (call: Call) => main.postMessage({ id: ++lastId, call } satisfies Message);
  const ask = (call: Call) =>
    new Promise<boolean>((resolve, reject) => {
      send(call);
      waiting.set(lastId, ({ value = false, error }) =>
        error === undefined ? resolve(value) : reject(new Error(error)),
      );
    });

  const { startReceiver } = await import("./receiver.ts");
  const receiver = await startReceiver(workerData, {
    enqueue: async (job) => void (workerData.canFail ? await ask({ job }) : send({ job })),
    isReady: () => ask({ asks: "isReady" }),
    warn: (warning) => send({ warning }),
  });
  main.on("message", (reply: Reply) => {
    if (reply === "close") return void receiver.close().then(() => main.close());
    waiting.get(reply.id)?.(reply);
    waiting.delete(reply.id);
  });
  main.postMessage({ port: receiver.port } satisfies Message);
}
