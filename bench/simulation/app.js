import { setTimeout as sleep } from "node:timers/promises";
import { pino } from "pino";
import * as host from "../../dist/hosts/app/index.js";

/** The real App with no retries of its own, so that only later events and sweeps can make up for a fault. */
export async function startApp(sandbox, _repo, provider) {
  let app;
  let isDead = false;
  const errors = [];
  const start = async () => {
    app = await host.startApp({
      ...sandbox.credentials,
      host: "127.0.0.1",
      port: 0,
      environment: {},
      log: pino({ enabled: false }),
      writesPerMinute: Infinity,
      provider,
      onError: (error) => errors.push(error),
    });
    sandbox.webhooks.urls = [app.webhookUrl];
  };
  await start();

  return {
    errors,
    close: () => app.close(),
    sweep: () => app.queue.add({ installation: 0, subject: { lookBackMs: 3_600_000 } }),
    /** A process that has died gets nothing through, and hears nothing, until it is started again. */
    isDead: () => isDead,
    die() {
      isDead = true;
      sandbox.webhooks.urls = [];
    },
    async settle() {
      while ((await app.queue.isBusy()) || sandbox.isBusy()) await Promise.all([sandbox.idle(), sleep(5)]);
      if (!isDead) return;
      await app.close();
      isDead = false;
      await start();
    },
  };
}
