import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";

/** GitHub allows 80 content-creating requests a minute. */
const WRITES_PER_MINUTE = 70;

/** Resolves when a request of this method may go. */
export function pacer(writesPerMinute = WRITES_PER_MINUTE): (method: string) => Promise<void> {
  const sent: number[] = [];
  const turns = new PQueue({ concurrency: 1 });
  const takeTurn = async () => {
    if (sent.length >= writesPerMinute) await sleep(Math.max(0, (sent.shift() ?? 0) + 60_000 - Date.now()));
    sent.push(Date.now());
  };
  return async (method) => (method === "POST" ? turns.add(takeTurn) : undefined);
}
