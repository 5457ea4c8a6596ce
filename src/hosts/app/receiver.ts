import { once } from "node:events";
import { createServer } from "node:http";
import type { Probot } from "probot";
import { listenOn } from "../listen.ts";

export const WEBHOOK_PATH = "/api/github/webhooks";
/** GitHub sends nothing larger, and a body is held in memory before its signature can be checked. */
const MAX_DELIVERY_BYTES = 25 * 1024 * 1024;

/** The App's HTTP server. Probot verifies each delivery, and answers as soon as the item that it names is queued. */
export async function startReceiver(
  probot: Probot,
  { host, port }: { host: string; port: number },
  isReady: () => boolean,
) {
  const receive = await probot.getNodeMiddleware({ path: WEBHOOK_PATH });
  const server = createServer(async (request, response) => {
    if (request.url === "/healthz" || request.url === "/readyz") {
      const isFine = isReady() || request.url === "/healthz";
      return void response.writeHead(isFine ? 200 : 503).end(isFine ? "ok\n" : "not ready\n");
    }
    let size = 0;
    request.on("data", ({ length }) => {
      size += length;
      if (size > MAX_DELIVERY_BYTES) request.destroy();
    });
    // An App may be registered with the root as its webhook's address.
    if (request.method === "POST" && request.url === "/") request.url = WEBHOOK_PATH;
    if (!(await receive(request, response))) response.writeHead(404).end();
  });
  return { port: await listenOn(server, port, host), close: () => once(server.close(), "close") };
}
