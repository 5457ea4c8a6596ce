import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";

const job = (item, installation = 1) => ({ installation, repository: { id: installation }, subject: { item } });

/** What both queues promise. */
export function describeQueue(create) {
  async function logging(milliseconds) {
    const log = [];
    const queue = await create(async ({ installation, subject }) => {
      log.push(`start ${installation}.${subject.item}`);
      await sleep(milliseconds);
      log.push(`end ${installation}.${subject.item}`);
    });
    onTestFinished(() => queue.close());
    const drained = () => vi.waitFor(async () => expect(await queue.isBusy()).toBe(false), 20_000);
    return { log, queue, drained };
  }

  test("a burst for a running item makes one more run, after it and beside other items", async () => {
    const { log, queue, drained } = await logging(500);
    await queue.add(job(1));
    await vi.waitFor(() => expect(log).toHaveLength(1), 5_000);
    for (const item of [1, 2, 1, 1]) await queue.add(job(item));
    await drained();
    expect(log.slice(0, 2)).toEqual(["start 1.1", "start 1.2"]);
    expect(log.filter((entry) => entry.endsWith("1.1"))).toEqual(["start 1.1", "end 1.1", "start 1.1", "end 1.1"]);
  });

  test("a busy installation does not hold up a quiet one", async () => {
    const { log, queue, drained } = await logging(200);
    await Promise.all(Array.from({ length: 100 }, (_, item) => queue.add(job(item))));
    await queue.add(job(1, 2));
    await drained();
    expect(log.filter((entry) => entry.startsWith("start")).indexOf("start 2.1")).toBeLessThan(33);
  });

  test("an installation whose passes hang leaves room for another, and loses no job", async () => {
    const [started, gate] = [[], new EventEmitter().setMaxListeners(0)];
    let isHanging = true;
    const queue = await create(async ({ installation }) => {
      started.push(installation);
      if (installation === 1 && isHanging) await once(gate, "open");
    });
    const open = () => {
      isHanging = false;
      gate.emit("open");
    };
    onTestFinished(() => {
      open();
      return queue.close();
    });
    for (let item = 0; item < 40; item++) await queue.add(job(item));
    await vi.waitFor(() => expect(started).toHaveLength(8), 10_000);
    await queue.add(job(1, 2));
    await vi.waitFor(() => expect(started).toEqual([...Array(8).fill(1), 2]), 10_000);
    open();
    await vi.waitFor(() => expect(started).toHaveLength(41), 20_000);
  });

  test("a retry runs when it is due, and does not hold up a new event", async () => {
    const { log, queue } = await logging(0);
    await queue.add(job(1), 60_000);
    await queue.add(job(2), 50);
    await queue.add(job(1));
    await vi.waitFor(() => expect(log).toEqual(expect.arrayContaining(["end 1.1", "end 1.2"])), 10_000);
  });
}
