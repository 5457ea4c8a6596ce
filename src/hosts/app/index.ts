import type { Logger } from "pino";
import { Probot, ProbotOctokit } from "probot";
import { messageOf, UserError } from "../../core/errors.ts";
import { API_VERSION } from "../../github/client.ts";
import { statusOf } from "../../github/errors.ts";
import { listen } from "./events.ts";
import { installationsOf, requirePermissions } from "./installations.ts";
import { type JobContext, jobHandler } from "./jobs.ts";
import { memoryQueue } from "./queue/memory.ts";
import type { Queue } from "./queue/queue.ts";
import { startReceiver, WEBHOOK_PATH } from "./receiver.ts";

const ONE_DAY_MS = 86_400_000;

export type AppOptions = Pick<JobContext, "provider" | "environment" | "onError"> & {
  readonly appId: number;
  readonly privateKey: string;
  readonly secret: string;
  readonly baseUrl: string;
  readonly host: string;
  readonly port: number;
  readonly log: Logger;
  readonly redisUrl?: string;
  /** No sweeps without it. */
  readonly sweepIntervalMs?: number;
  readonly writesPerMinute?: number;
};

/** Deliveries and sweeps fill a queue, and passes empty it. Probot receives the deliveries, and holds the tokens. */
export async function startApp(options: AppOptions) {
  const { appId, privateKey, secret, baseUrl, log, redisUrl, sweepIntervalMs } = options;
  const headers = { "x-github-api-version": API_VERSION };
  // Only the function form outranks Probot's own options. Its client makes no request but the App's.
  const Octokit = ProbotOctokit.defaults((given: { auth: { request: ProbotOctokit["request"] } }) => ({
    ...given,
    // Left alone, Probot asks api.github.com for tokens, whatever `baseUrl` is.
    auth: { ...given.auth, request: given.auth.request.defaults({ baseUrl, headers }) },
    throttle: { enabled: false },
    retry: { enabled: false },
  }));
  const probot = await new Probot({ appId, privateKey, secret, baseUrl, log, Octokit }).ready();
  const app = await probot.auth();
  app.hook.before("request", (request) => void Object.assign(request.headers, headers));
  const slug = await slugOf(app, baseUrl);

  const installations = installationsOf(app, { ...options, slug });
  const handle = jobHandler({
    ...options,
    installations,
    sweepIntervalMs: sweepIntervalMs ?? ONE_DAY_MS,
    queue: () => queue,
  });
  const onError = (error: unknown) => log.warn({ reason: messageOf(error) }, "The queue has a fault");
  const sweep = (lookBackMs: number) =>
    sweepIntervalMs ? queue.add({ installation: 0, subject: { lookBackMs } }).catch(onError) : undefined;
  const queue: Queue = redisUrl
    ? await (await import("./queue/redis.ts")).redisQueue(redisUrl, handle, {
        onError,
        onReconnect: () => sweep(ONE_DAY_MS),
      })
    : memoryQueue(handle);
  listen(probot, `${slug}[bot]`, queue.add);
  const receiver = await startReceiver(probot, options, queue.isReady).catch(async (error) => {
    await queue.close();
    throw error;
  });

  await sweep(ONE_DAY_MS);
  const sweepIfFirst = async (intervalMs: number) =>
    (await queue.claim("sweep", Math.ceil(intervalMs * 0.9))) && sweep(3 * intervalMs);
  const schedule = sweepIntervalMs && setInterval(() => sweepIfFirst(sweepIntervalMs).catch(onError), sweepIntervalMs);

  return {
    queue,
    webhookUrl: `http://${options.host}:${receiver.port}${WEBHOOK_PATH}`,
    async close(): Promise<void> {
      clearInterval(schedule);
      await Promise.all([receiver.close(), queue.close()]);
    },
  };
}

async function slugOf(app: ProbotOctokit, baseUrl: string): Promise<string> {
  const { data } = await app.rest.apps.getAuthenticated().catch((error) => {
    const isRefused = statusOf(error) === 401 || statusOf(error) === 404;
    throw new UserError(
      isRefused
        ? "GitHub does not accept this APP_ID with this PRIVATE_KEY."
        : `${baseUrl} cannot be reached: ${messageOf(error)}`,
    );
  });
  requirePermissions(data?.permissions ?? {}, "The App");
  return data?.slug ?? "";
}
