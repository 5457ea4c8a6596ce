import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import type { Logger } from "pino";
import { Probot, ProbotOctokit } from "probot";
import { messageOf, UserError } from "../../core/errors.ts";
import { statusOf } from "../../github/errors.ts";
import { listen } from "./events.ts";
import { installationsOf, requirePermissions } from "./installations.ts";
import { jobHandler, type Worksite } from "./jobs.ts";
import { memoryQueue } from "./queue/memory.ts";
import type { Queue } from "./queue/queue.ts";

const ONE_DAY_MS = 86_400_000;

export type AppOptions = Pick<Worksite, "provider" | "environment" | "onError"> & {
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

/** Probot verifies deliveries and signs for the App. A delivery is answered as soon as its item is queued. */
export async function startApp(options: AppOptions) {
  const { appId, privateKey, secret, baseUrl, log, redisUrl, sweepIntervalMs } = options;
  // Only the function form turns these off. Probot's client makes no request but the App's own.
  const Octokit = ProbotOctokit.defaults((given: object) => ({
    ...given,
    throttle: { enabled: false },
    retry: { enabled: false },
  }));
  const probot = await new Probot({ appId, privateKey, secret, baseUrl, log, Octokit }).ready();
  const app = await probot.auth();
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

  const server = createServer(await routes(probot, queue)).listen(options.port, options.host);
  await once(server, "listening").catch(async (error) => {
    await queue.close();
    throw new UserError(`Cannot listen on port ${options.port}: ${messageOf(error)}`);
  });

  await sweep(ONE_DAY_MS);
  const sweepIfFirst = async (intervalMs: number) =>
    (await queue.claim("sweep", Math.ceil(intervalMs * 0.9))) && sweep(3 * intervalMs);
  const schedule = sweepIntervalMs && setInterval(() => sweepIfFirst(sweepIntervalMs).catch(onError), sweepIntervalMs);

  return {
    queue,
    webhookUrl: `http://${options.host}:${(server.address() as AddressInfo).port}${probot.webhookPath}`,
    async close(): Promise<void> {
      clearInterval(schedule);
      server.close();
      await queue.close();
      server.closeAllConnections();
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

async function routes(probot: Probot, queue: Queue): Promise<RequestListener> {
  const webhooks = await probot.getNodeMiddleware();
  return async (request, response) => {
    if (request.url === "/healthz") return void response.writeHead(200).end("ok\n");
    if (request.url === "/readyz")
      return void (queue.isReady()
        ? response.writeHead(200).end("ready\n")
        : response.writeHead(503).end("not ready\n"));
    // Probot's set-up flow registers the root as the webhook's address.
    if (request.method === "POST" && request.url === "/") request.url = probot.webhookPath;
    if (!(await webhooks(request, response))) response.writeHead(404).end();
  };
}
