import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { createNodeMiddleware, Webhooks } from "@octokit/webhooks";
import { listen } from "./events.ts";
import type { Job } from "./queue/queue.ts";

export const WEBHOOK_PATH = "/api/github/webhooks";
/** GitHub sends nothing larger, and a body is held in memory before its signature can be checked. */
const MAX_DELIVERY_BYTES = 25 * 1024 * 1024;

export type ReceiverOptions = {
  readonly secret: string;
  readonly ownLogin: string;
  readonly host: string;
  readonly port: number;
};

/** What the receiver needs of the rest of the App. */
export type Intake = {
  enqueue(job: Job): Promise<void>;
  isReady(): Promise<boolean>;
  warn(reason: string): void;
};

export type Receiver = { readonly port: number; close(): Promise<void> };

/** The App's HTTP server. It verifies each delivery, and answers as soon as the item that it names is queued. */
export async function startReceiver(
  { secret, ownLogin, host, port }: ReceiverOptions,
  intake: Intake,
): Promise<Receiver> {
  const webhooks = new Webhooks({ secret });
  listen(webhooks, ownLogin, intake.enqueue);
  const quiet = () => {};
  const log = { debug: quiet, info: quiet, warn: quiet, error: (error: unknown) => intake.warn(String(error)) };
  const receive = createNodeMiddleware(webhooks, { path: WEBHOOK_PATH, log });

  const server = createServer(async (request, response) => {
    if (request.url === "/healthz" || request.url === "/readyz") {
      const isFine = (await intake.isReady()) || request.url === "/healthz";
      return void response.writeHead(isFine ? 200 : 503).end(isFine ? "ok\n" : "not ready\n");
    }
    let size = 0;
    request.on("data", ({ length }) => {
      size += length;
      if (size > MAX_DELIVERY_BYTES) request.destroy();
    });
    // Probot's set-up flow registers the root as the webhook's address.
    if (request.method === "POST" && request.url === "/") request.url = WEBHOOK_PATH;
    if (!(await receive(request, response))) response.writeHead(404).end();
  }).listen(port, host);
  await once(server, "listening");
  return {
    port: (server.address() as AddressInfo).port,
    close: async () => void (await once(server.close(), "close")),
  };
}
