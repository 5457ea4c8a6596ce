import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { createQueue } from "../../src/hosts/app/queue.ts";

const job = (item) => ({ installation: 1, repository: { id: 1 }, subject: { item } });

test("a burst for one item runs twice, one after the other, beside other items", async () => {
  const log = [];
  const run = async ({ subject }) => {
    log.push(`start ${subject.item}`);
    await sleep(5);
    return log.push(`end ${subject.item}`) > 0;
  };
  const queue = createQueue({ run, onError: () => {}, retryDelaysMs: [] });
  for (const item of [1, 1, 2, 1, 1]) queue.add(job(item));
  await queue.idle();
  expect(log.slice(0, 2)).toEqual(["start 1", "start 2"]);
  expect(log.filter((entry) => entry.endsWith("1"))).toEqual(["start 1", "end 1", "start 1", "end 1"]);
});

test("a job that fails or is unfinished is tried again, a limited number of times", async () => {
  const run = vi.fn().mockRejectedValueOnce(new Error("502")).mockResolvedValue(false);
  const onError = vi.fn();
  createQueue({ run, onError, retryDelaysMs: [1, 1] }).add(job(1));
  await vi.waitFor(() => expect(run).toHaveBeenCalledTimes(3));
  await sleep(20);
  expect([run.mock.calls.length, onError.mock.calls.length]).toEqual([3, 1]);
});
