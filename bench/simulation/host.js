import { setTimeout as sleep } from "node:timers/promises";
import { pino } from "pino";
import { startApp } from "../../dist/hosts/app/index.js";

const LIMIT_LIFTS_MS = 1_050;

/** The real App with no retries of its own, so that only later events and sweeps can make up for a fault. */
export async function startHost(sandbox, provider) {
  let app;
  let isDead = false;
  let wasLimited = false;
  const errors = [];
  const start = async () => {
    const options = {
      host: "127.0.0.1",
      port: 0,
      environment: {},
      log: pino({ enabled: false }),
      writesPerMinute: Infinity,
    };
    app = await startApp({ ...sandbox.credentials, ...options, provider, onError: (error) => errors.push(error) });
    sandbox.webhooks.urls = [app.webhookUrl];
  };
  await start();

  const settle = async () => {
    while ((await app.queue.isBusy()) || sandbox.isBusy()) await Promise.all([sandbox.idle(), sleep(5)]);
    if (!isDead) return;
    await app.close();
    isDead = false;
    await start();
  };
  return {
    errors,
    settle,
    close: () => app.close(),
    /** Turns a fault into what the sandbox is to do. A process that has died gets nothing through, and hears nothing. */
    suffer(fault) {
      if (isDead) return "primary-limit";
      wasLimited ||= fault?.endsWith("limit");
      if (!fault?.startsWith("death")) return fault;
      isDead = true;
      sandbox.webhooks.urls = [];
      return fault === "death" ? "fail" : "fail-after";
    },
    async sweep() {
      if (wasLimited) await sleep(LIMIT_LIFTS_MS);
      wasLimited = false;
      await app.queue.add({ installation: 0, subject: { lookBackMs: 3_600_000 } });
      await settle();
    },
  };
}
