import { randomBytes } from "node:crypto";
import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { secureHeaders } from "hono/secure-headers";
import { messageOf } from "../../core/errors.ts";
import { Refusal } from "../../sandbox/state.ts";
import type { LocalGitHub } from "../demo/local-github.ts";
import { listenOn } from "../listen.ts";
import { assets } from "./assets.ts";
import type { Copy } from "./copy.ts";
import { routes } from "./routes.ts";
import { errorPage } from "./views/error.ts";

const MAX_FORM_BYTES = 1_000_000;
const NOT_FOUND = "There is no such thing in this sandbox.";
const SELF = ["'self'"];

/**
 * A push runs the repository's code, so no other page may drive this one. Its address holds a secret, which a cookie
 * could not keep from other ports, and a request that names another host or origin is refused.
 */
export async function servePage(github: LocalGitHub, copy: Copy, port: number) {
  const server = createServer();
  const host = `127.0.0.1:${await listenOn(server, port, "127.0.0.1")}`;
  const root = `/${randomBytes(16).toString("hex")}/`;
  const url = `http://${host}${root}`;

  const app = new Hono()
    .use(
      secureHeaders({
        referrerPolicy: "same-origin",
        contentSecurityPolicy: {
          defaultSrc: SELF,
          imgSrc: ["data:"],
          // Mermaid styles its drawings inline.
          styleSrc: [...SELF, "'unsafe-inline'"],
          formAction: SELF,
          frameAncestors: ["'none'"],
        },
      }),
    )
    .use(async (context, next) => {
      const { req } = context;
      // A link home would give the secret away.
      if (!req.path.startsWith(root)) return context.text("Open the address that `throughline sandbox` printed.", 403);
      const isOwn = req.header("host") === host && (req.method === "GET" || req.header("origin") === `http://${host}`);
      return isOwn ? next() : context.html(errorPage(url, "Only the sandbox's own page may ask for this."), 403);
    })
    .use(
      bodyLimit({
        maxSize: MAX_FORM_BYTES,
        onError: (context) => context.html(errorPage(url, "That is too long to send."), 413),
      }),
    )
    .route(root, assets)
    .route("/", routes(github, copy, root))
    .notFound((context) => context.html(errorPage(url, NOT_FOUND), 404))
    .onError(async (error, context) => {
      const sent = await context.req.parseBody().catch(() => ({}));
      return error instanceof Refusal && error.status === 404
        ? context.html(errorPage(url, NOT_FOUND, sent), 404)
        : context.html(errorPage(url, messageOf(error), sent), 422);
    });
  server.on("request", getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  return { url, close: () => server.close().closeAllConnections() };
}
