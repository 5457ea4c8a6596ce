import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { secureHeaders } from "hono/secure-headers";
import { messageOf, UserError } from "../../core/errors.ts";
import { LABEL } from "../../core/labels.ts";
import { issueNumbered } from "../../sandbox/state.ts";
import type { LocalGitHub } from "../demo/local-github.ts";
import { SCRIPT, STYLE } from "./assets.ts";
import type { Copy } from "./copy.ts";
import { homeView, itemView, layout } from "./views.ts";

const MAX_FORM_BYTES = 1_000_000;
const SELF = ["'self'"];

/**
 * A push runs the repository's code, so no other page may drive this one. Its address holds a secret, which a cookie
 * could not keep from other ports, and a request that names another host or origin is refused.
 */
export async function servePage(github: LocalGitHub, copy: Copy, port: number) {
  const server = createServer().listen(port, "127.0.0.1");
  await once(server, "listening").catch((error) =>
    Promise.reject(new UserError(`Cannot listen on port ${port}: ${messageOf(error)}`)),
  );
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const root = `/${randomBytes(16).toString("hex")}/`;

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
      const isOwn = req.header("host") === host && (req.method === "GET" || req.header("origin") === `http://${host}`);
      return isOwn && req.path.startsWith(root)
        ? next()
        : context.text("Open the address that `throughline sandbox` printed.", 403);
    })
    .use(bodyLimit({ maxSize: MAX_FORM_BYTES }))
    .route("/", pages(github, copy, root));
  server.on("request", getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  return { url: `http://${host}${root}`, close: () => server.close().closeAllConnections() };
}

function pages({ sandbox, app: { queue } }: LocalGitHub, { repo, you, branches, push }: Copy, root: string): Hono {
  const mermaid = createRequire(import.meta.url).resolve("@mermaid-js/tiny");
  const isBusy = async () => (await queue.isBusy()) || sandbox.isBusy();
  const version = async () =>
    `${sandbox.wire.exchanges.filter(({ method }) => method !== "GET").length} ${await isBusy()}`;
  const show = async (context: Context, view: () => ReturnType<typeof layout> | Promise<ReturnType<typeof layout>>) => {
    const error = sandbox.wire.errors.map(messageOf).at(-1);
    return context.html(
      layout({ name: repo.name, version: await version(), isBusy: await isBusy(), error }, await view()),
    );
  };
  /** `act` resolves to the item to go to. */
  const form =
    (act: (field: (name: string) => string, item: number) => Promise<number>) => async (context: Context) => {
      sandbox.wire.errors.length = 0;
      const fields = await context.req.parseBody();
      return context.redirect(
        root + (await act((name) => String(fields[name] ?? "").trim(), Number(context.req.param("item")))),
        303,
      );
    };
  const onItem = (act: (item: number, body: string) => unknown) =>
    form(async (field, item) => {
      await act(item, field("body"));
      return item;
    });
  const script = { "content-type": "text/javascript; charset=utf-8", "cache-control": "max-age=3600" };

  return new Hono()
    .get(root, (context) => show(context, async () => homeView(repo, await branches())))
    .get(`${root}:item{[0-9]+}`, (context) =>
      show(context, () => itemView(repo, issueNumbered(repo, Number(context.req.param("item"))))),
    )
    .get(`${root}version`, async (context) => context.text(await version()))
    .get(`${root}style.css`, (context) => context.body(STYLE, 200, { "content-type": "text/css" }))
    .get(`${root}page.js`, (context) => context.body(SCRIPT, 200, script))
    .get(`${root}mermaid.js`, async (context) => context.body(await readFile(mermaid, "utf8"), 200, script))
    .post(
      `${root}issues`,
      form((field) => you.openIssue({ title: field("title"), body: field("body") }, [LABEL.tracked])),
    )
    .post(
      `${root}push`,
      form((field) => push(field("branch"), field("body"))),
    )
    .post(
      `${root}:item/comment`,
      onItem((item, body) => body && you.comment(item, body)),
    )
    .post(
      `${root}:item/review`,
      onItem((item, body) => body && you.review(item, { state: "COMMENTED", body })),
    )
    .post(
      `${root}:item/merge`,
      onItem((item, body) => {
        if (body) you.comment(item, body);
        return you.merge(item);
      }),
    )
    .onError((error, context) =>
      context.text(`${messageOf(error)}\n\nGo back to try again. What you typed is still there.`, 422),
    );
}
