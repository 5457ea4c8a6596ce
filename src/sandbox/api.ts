import { createHash, randomUUID } from "node:crypto";
import type { HttpBindings } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { createGitServer } from "./git-http.ts";
import { answerQuery, pointsFor, type Query } from "./graphql.ts";
import { appJson, installationJson, profileJson, repositoryJson } from "./payloads/accounts.ts";
import { ROUTES } from "./routes/index.ts";
import type { Answer } from "./routes/route.ts";
import { found, type Hub, Refusal, type User } from "./state.ts";
import { authorizeApp, type Tokens } from "./tokens.ts";

/** A request to the API, and its answer. */
export type Exchange = {
  readonly method: string;
  /** As spelled in GitHub's description. */
  readonly route: string;
  readonly isWrite: boolean;
  /** What it takes from a rate limit: nothing for a 304 or for the App's own routes, and its points for a query. */
  readonly cost: number;
  readonly query: { readonly [name: string]: string };
  readonly apiVersion: string | undefined;
  readonly body: unknown;
  readonly fault?: RequestFault;
  readonly status: number;
  readonly response: unknown;
};

/**
 * What goes wrong with a request: an error before or after it takes effect, a list without its newest entry, the
 * answer that the same read got last time, or one of the two rate limits, which lifts within a second.
 */
export type RequestFault = "fail" | "fail-after" | "lag" | "stale" | "primary-limit" | "secondary-limit";

export type Wire = {
  readonly exchanges: Exchange[];
  /** Requests for routes that the sandbox does not serve, and its own crashes. */
  readonly errors: unknown[];
  faultFor(
    request: Pick<Exchange, "method" | "route" | "isWrite" | "body"> & { readonly clientPort: number },
  ): RequestFault | undefined | Promise<RequestFault | undefined>;
};

const ONE_HOUR_MS = 3_600_000;

export function createApi(hub: Hub, tokens: Tokens, wire: Wire): Hono {
  const api = new Hono();
  const downloads = new Map<string, Uint8Array>();
  const lastAnswers = new Map<string, Answer>();

  const serve = (
    method: string,
    route: string,
    handle: (context: Context, body: unknown, isLagging: boolean) => Answer | Promise<Answer>,
  ) => {
    const pattern = route.replace(/\{(ref|path|basehead)\}$/, ":$1{.+}").replace(/\{(\w+)\}/g, ":$1");
    api.on(method, pattern, async (context) => {
      const text = await context.req.text();
      const isQuery = route === "/graphql";
      const request = {
        method,
        route,
        isWrite: method !== "GET" && !isQuery,
        body: text === "" ? undefined : JSON.parse(text),
      };
      const fault = await wire.faultFor({
        ...request,
        clientPort: (context.env as HttpBindings).incoming.socket.remotePort ?? 0,
      });
      let response: Response | undefined;
      try {
        if (fault === "primary-limit" || fault === "secondary-limit") throw rateLimited(fault);
        if (fault !== "fail") {
          const key = context.req.url + text;
          const answer =
            (fault === "stale" && lastAnswers.get(key)) || (await handle(context, request.body, fault === "lag"));
          if (!request.isWrite) lastAnswers.set(key, answer);
          response = respond(context, answer, fault === "lag", downloads);
          if (method === "GET") response = await unlessUnchanged(context, response);
        }
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        // GraphQL answers 200 when its hourly points are spent.
        response =
          isQuery && error.headers["x-ratelimit-remaining"] === "0"
            ? context.json({ errors: [{ type: "RATE_LIMITED", message: error.message }] }, 200, error.headers)
            : context.json({ message: error.message }, error.status, error.headers);
      }
      if (!response || fault === "fail-after") response = context.json({ message: "Server Error" }, 502);
      const json = response.headers.get("content-type")?.includes("json") ? await response.clone().json() : undefined;
      const apiVersion = context.req.header("x-github-api-version");
      wire.exchanges.push({
        ...request,
        cost: isQuery ? pointsFor(request.body) : Number(response.status !== 304 && !route.startsWith("/app")),
        query: context.req.query(),
        apiVersion,
        fault,
        status: response.status,
        response: json,
      });
      return response;
    });
  };

  serve("GET", "/app", ({ req }) => {
    authorizeApp(req.header("authorization"), hub.app);
    return { json: appJson(hub) };
  });
  const owners = () => [...new Set(hub.repositories.map(({ owner }) => owner))];
  serve("GET", "/app/installations", ({ req }) => {
    authorizeApp(req.header("authorization"), hub.app);
    return { list: owners().map((owner) => installationJson(hub, owner)) };
  });
  serve("POST", "/app/installations/{installation_id}/access_tokens", ({ req }) => {
    authorizeApp(req.header("authorization"), hub.app);
    const { bot: actor, permissions } = hub.app;
    const owner = found(owners().find(({ id }) => id === Number(req.param("installation_id"))));
    const expires_at = new Date(Date.now() + ONE_HOUR_MS).toISOString();
    return { status: 201, json: { token: tokens.issue({ actor, owner, permissions }), expires_at, permissions } };
  });
  serve("GET", "/installation/repositories", ({ req }) => {
    const { owner } = tokens.authorize(req.header("authorization"), ["metadata"], "read");
    return { under: "repositories", list: hub.repositories.filter((repo) => repo.owner === owner).map(repositoryJson) };
  });
  serve("GET", "/user", ({ req }) => {
    const { actor } = tokens.authorize(req.header("authorization"), ["metadata"], "read");
    if (actor.type === "Bot") throw new Refusal(403, "Resource not accessible by integration");
    return { json: profileJson(hub, actor) };
  });
  serve("GET", "/users/{username}", ({ req }) => ({
    json: profileJson(hub, found(hub.users.get(req.param("username") ?? ""))),
  }));

  const repositoryOf = (granted: User, owner: string | undefined, name: string | undefined) =>
    found(
      hub.repositories.find(
        (repo) => repo.owner === granted && granted.login === owner && [repo.name, repo.formerName].includes(name),
      ),
    );
  serve("POST", "/graphql", async (context, body, isLagging) => {
    const charge = { resource: "graphql", cost: pointsFor(body as Query) };
    const { owner, permissions, headers } = tokens.authorize(
      context.req.header("authorization"),
      ["metadata"],
      "read",
      charge,
    );
    for (const [name, value] of Object.entries(headers)) context.header(name, value);
    const demand = (scope: string) => {
      if (!permissions[scope]) throw new Refusal(403, "Resource not accessible by integration");
    };
    return {
      json: await answerQuery(body as Query, { demand, isLagging }, (login, name) => repositoryOf(owner, login, name)),
    };
  });

  for (const { method, path, scopes, handle } of ROUTES) {
    serve(method, `/repos/{owner}/{repo}${path}`, (context, body) => {
      const { req } = context;
      const { actor, owner, headers, refund } = tokens.authorize(
        req.header("authorization"),
        scopes,
        method === "GET" ? "read" : "write",
      );
      for (const [name, value] of Object.entries(headers)) context.header(name, value);
      context.set("refund", refund);
      const params = req.param();
      const repo = repositoryOf(owner, params.owner, params.repo);
      if (repo.name !== params.repo) {
        const location = req.url.replace(`/${params.owner}/${params.repo}`, `/${params.owner}/${repo.name}`);
        throw new Refusal(method === "GET" ? 301 : 307, "Moved", { location });
      }
      return handle({ repo, actor, params, query: req.query(), body });
    });
  }

  api.route("/", createGitServer(hub, tokens));
  api.get("/downloads/:id", ({ req }) => {
    const bytes = downloads.get(req.param("id"));
    // Node 20 refuses a body whose buffer can be resized, as that of a command's output can.
    return new Response(bytes && new Uint8Array(bytes), {
      status: bytes ? 200 : 404,
      headers: { "content-type": "application/zip" },
    });
  });
  api.notFound(({ req }) => {
    throw new Error(`The sandbox has no route ${req.method} ${req.path}`);
  });
  api.onError((error, context) => {
    wire.errors.push(error);
    return context.json({ message: error.message }, 501);
  });
  return api;
}

function respond(context: Context, answer: Answer, isLagging: boolean, downloads: Map<string, Uint8Array>): Response {
  if ("json" in answer) return context.json(answer.json, answer.status ?? 200);
  if ("list" in answer) return page(context, isLagging ? withoutNewest(answer.list) : answer.list, answer.under);
  if (!("download" in answer)) return context.body(null, answer.status);
  const id = randomUUID();
  downloads.set(id, answer.download);
  return context.redirect(new URL(`/downloads/${id}`, context.req.url));
}

/** As on GitHub, an ETag holds for one token. */
async function unlessUnchanged(context: Context, response: Response): Promise<Response> {
  if (response.status !== 200) return response;
  const hash = createHash("sha256").update(`${context.req.header("authorization")} ${await response.clone().text()}`);
  const etag = `"${hash.digest("hex")}"`;
  response.headers.set("etag", etag);
  if (context.req.header("if-none-match") !== etag) return response;
  context.get("refund")?.();
  const kept = [...response.headers].filter(([name]) => !name.startsWith("content-"));
  return new Response(null, { status: 304, headers: kept });
}

function withoutNewest(list: readonly { readonly id?: number }[]): readonly object[] {
  const newest = Math.max(...list.map(({ id = 0 }) => id));
  return list.filter(({ id }) => id !== newest);
}

function page(context: Context, list: readonly object[], under: string | undefined): Response {
  const size = Math.min(100, Number(context.req.query("per_page") ?? 30));
  const number = Number(context.req.query("page") ?? 1);
  const next = new URL(context.req.url);
  next.searchParams.set("page", String(number + 1));
  if (number * size < list.length) context.header("link", `<${next}>; rel="next"`);
  const entries = list.slice((number - 1) * size, number * size);
  return context.json(under === undefined ? entries : { total_count: list.length, [under]: entries });
}

function rateLimited(limit: "primary-limit" | "secondary-limit"): Refusal {
  const reset = String(Math.ceil(Date.now() / 1000));
  return limit === "primary-limit"
    ? new Refusal(403, "API rate limit exceeded", { "x-ratelimit-remaining": "0", "x-ratelimit-reset": reset })
    : new Refusal(403, "You have exceeded a secondary rate limit", { "retry-after": "1" });
}
