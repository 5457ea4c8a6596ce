import { randomUUID } from "node:crypto";
import { appendFile, chmod, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { html } from "hono/html";
import { ProbotOctokit } from "probot";
import { parse } from "yaml";
import { z } from "zod";
import { messageOf, UserError } from "../../core/errors.ts";
import { listenOn } from "../listen.ts";
import { WEBHOOK_PATH } from "./receiver.ts";

type Registration = {
  readonly baseUrl: string;
  readonly host: string;
  readonly port: number;
  /** What the form starts with. */
  readonly given: { readonly address?: string; readonly organization?: string };
};

const ENV_FILE = ".env";

const formSchema = z.object({
  address: z.url({ protocol: /^https?$/, error: "The address must start with https://." }),
  organization: z
    .string()
    .trim()
    .regex(/^[\w-]*$/, "Give the organization's name as it stands in its address."),
});

/** Serves the page that registers an App from `app.yml`, by GitHub's manifest flow, and keeps its credentials in `.env`. */
export async function serveRegistration({ baseUrl, host, port, given }: Registration) {
  const manifest = parse(
    await readFile("app.yml", "utf8").catch(() => {
      throw new UserError("APP_ID is not set, and there is no app.yml here to register an App from.");
    }),
  );
  // GitHub gives the credentials only once, so the place for them is made ready first.
  await appendFile(ENV_FILE, "")
    .then(() => chmod(ENV_FILE, 0o600))
    .catch((error) => Promise.reject(new UserError(`${ENV_FILE} cannot be written: ${messageOf(error)}`)));
  const site = new URL(baseUrl).origin.replace("//api.", "//");
  // Without it, any page that the person opens could have its own App's credentials saved here.
  const state = randomUUID();

  const app = new Hono()
    .get("/", (context) => context.html(questions(given)))
    .get("/confirm", (context) => {
      const { data, error } = formSchema.safeParse(context.req.query());
      if (!data) return context.html(questions(context.req.query(), error.issues[0]?.message), 422);
      const hook = new URL(data.address);
      if (hook.pathname === "/") hook.pathname = WEBHOOK_PATH;
      const filled = { ...manifest, hook_attributes: { url: hook }, redirect_url: new URL("/keep", context.req.url) };
      const owner = data.organization && `/organizations/${data.organization}`;
      return context.html(
        page(html`<p>GitHub will send the events of each repository that you install it on to <b>${hook.href}</b>.</p>
<form method="post" action="${site}${owner}/settings/apps/new?state=${state}">
<input type="hidden" name="manifest" value="${JSON.stringify(filled)}"><button>Register on GitHub</button></form>`),
      );
    })
    .get("/keep", async (context) => {
      const { code = "", state: returned } = context.req.query();
      if (returned !== state) return context.html(questions(given, "That registration did not start here."), 403);
      const { data } = await new ProbotOctokit({ baseUrl }).rest.apps.createFromManifest({ code });
      const key = Buffer.from(data.pem).toString("base64");
      await appendFile(ENV_FILE, `\nAPP_ID=${data.id}\nPRIVATE_KEY=${key}\nWEBHOOK_SECRET=${data.webhook_secret}\n`);
      return context.html(
        page(html`<p>The App is registered, and its credentials are in <code>${ENV_FILE}</code>. Start Throughline again, and
<a href="${data.html_url}/installations/new">install the App</a>.</p>`),
      );
    })
    .onError((error, context) => context.html(questions(given, messageOf(error)), 502));

  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  return {
    url: `http://localhost:${await listenOn(server, port, host)}`,
    close: () => server.close().closeAllConnections(),
  };
}

function questions({ address, organization }: Registration["given"], fault?: string) {
  return page(html`${fault && html`<p role="alert">${fault}</p>`}<form action="/confirm">
<p><label>The public address of this server<br><input name="address" type="url" size="60" value="${address}" required></label></p>
<p><label>The organization whose repositories it is for, or nothing for your own<br><input name="organization" value="${organization}"></label></p>
<button>Go on</button></form>`);
}

function page(content: ReturnType<typeof html>) {
  return html`<!doctype html><html lang="en"><meta charset="utf-8"><title>Set up Throughline</title>
<h1>Set up Throughline</h1>${content}</html>`;
}
