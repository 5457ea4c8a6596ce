import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type Options, Probot, ProbotOctokit } from "probot";
import type { Environment } from "../../config/read.ts";
import { accountOf, connect, type GitHub } from "../../github/client.ts";
import { openItems } from "../../github/issues.ts";
import { pullsAt } from "../../github/pulls.ts";
import type { Provider } from "../../model/provider.ts";
import { reconcile } from "../../reconcile/index.ts";
import { listen } from "./events.ts";
import { createQueue, type Job } from "./queue.ts";
import { installationTokens } from "./tokens.ts";

const RETRY_DELAYS_MS = [5_000, 65_000, 300_000, 1_800_000, 3_600_000];

export type AppOptions = {
  readonly appId: number;
  readonly privateKey: string;
  readonly secret: string;
  readonly baseUrl: string;
  readonly host: string;
  readonly port: number;
  readonly provider: Provider | undefined;
  readonly environment: Environment;
  readonly logLevel?: Options["logLevel"];
  readonly retryDelaysMs?: readonly number[];
  readonly onError?: (error: unknown) => void;
};

export type RunningApp = Awaited<ReturnType<typeof startApp>>;

/** Probot verifies deliveries and mints tokens. A delivery is answered as soon as its item is queued. */
export async function startApp(options: AppOptions) {
  const { appId, privateKey, secret, baseUrl, logLevel, provider, environment } = options;
  // Only the function form turns these off. Probot's client makes no request but the App's own.
  const Octokit = ProbotOctokit.defaults((given: object) => ({
    ...given,
    throttle: { enabled: false },
    retry: { enabled: false },
  }));
  const probot = await new Probot({ appId, privateKey, secret, baseUrl, logLevel, Octokit }).ready();
  const app = await probot.auth();
  const { data: registration } = await app.rest.apps.getAuthenticated();
  const tokenFor = installationTokens(app);
  let bot: GitHub["bot"] | undefined;

  const run = async (job: Job) => {
    const access = { baseUrl, token: () => tokenFor(job.installation) };
    bot ??= { ...(await accountOf(access, `${registration?.slug}[bot]`)), appId };
    const github = connect(access, { owner: job.repository.owner, repo: job.repository.name }, bot);
    const wake = (items: readonly number[]) => {
      for (const item of items) queue.add({ ...job, subject: { item } });
    };

    if (job.subject === "open-items") wake(await openItems(github));
    else if ("commit" in job.subject) wake((await pullsAt(github, job.subject.commit)).map(({ number }) => number));
    else {
      const { wakes, isSuspended } = await reconcile(job.subject.item, { github, provider, environment });
      wake(wakes);
      return !isSuspended;
    }
    return true;
  };
  const queue = createQueue({
    run,
    retryDelaysMs: options.retryDelaysMs ?? RETRY_DELAYS_MS,
    onError: options.onError ?? ((error, job) => probot.log.error({ err: error, job }, "A pass failed")),
  });
  listen(probot, (sender) => sender === bot?.id, queue.add);

  const middleware = await probot.getNodeMiddleware();
  const server = createServer(async (request, response) => {
    if (!(await middleware(request, response))) response.writeHead(404).end();
  }).listen(options.port, options.host);
  await once(server, "listening");

  return {
    queue,
    webhookUrl: `http://${options.host}:${(server.address() as AddressInfo).port}${probot.webhookPath}`,
    async close(): Promise<void> {
      server.close();
      await queue.close();
      server.closeAllConnections();
    },
  };
}
