import { generateKeyPairSync } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { getPrivateKey } from "@probot/get-private-key";
import { parse as parseEnv } from "dotenv";
import { expect, onTestFinished, test, vi } from "vitest";
import { parse } from "yaml";
import { PERMISSIONS } from "../../src/hosts/app/events.ts";
import { scratch } from "../support/project.ts";
import { appEnvironment, serve } from "../support/serve.ts";
import { createWorld, VAGUE_ISSUE } from "../support/world.ts";

async function loopback(handle) {
  const server = createServer(handle).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, "listening");
  return `127.0.0.1:${server.address().port}`;
}

test("the App reads .env, sweeps at its start, is healthy, logs JSON, and ends its pass before it stops", async () => {
  const world = await createWorld({ hasApp: false });
  const goal = await world.start(VAGUE_ISSUE);
  const { WEBHOOK_SECRET, ...env } = appEnvironment(world.sandbox);
  const gate = new EventEmitter();
  const isWriting = new Promise((resolve) => {
    world.sandbox.wire.faultFor = async ({ route }) => {
      if (!route.endsWith("/labels")) return;
      resolve(true);
      await once(gate, "open");
    };
  });
  const { child, listening } = serve(env, {
    cwd: scratch({ ".env": `WEBHOOK_SECRET=${WEBHOOK_SECRET}\nAPP_ID=1\n` }).root,
  });
  const url = await listening;
  for (const path of ["/healthz", "/readyz"]) expect((await fetch(new URL(path, url))).status).toBe(200);

  await isWriting;
  child.kill("SIGTERM");
  await vi.waitFor(() => expect(fetch(new URL("/readyz", url))).rejects.toThrow(), 10_000);
  gate.emit("open");
  const { exitCode, stdout } = await child;
  expect([exitCode, world.keys(goal)]).toEqual([0, ["round-1"]]);
  expect(stdout.split("\n").map((line) => JSON.parse(line).msg)).toContain("A job ended");
  expect(stdout).not.toMatch(/ghs_|PRIVATE KEY/);
});

const otherKey = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({
  type: "pkcs8",
  format: "pem",
});

test.each([
  [{ WEBHOOK_SECRET: "" }, "WEBHOOK_SECRET is not set"],
  [{ PRIVATE_KEY: "" }, "PRIVATE_KEY is not set"],
  [{ PRIVATE_KEY: "no key" }, '"PRIVATE_KEY" could not be validated'],
  [{ PRIVATE_KEY: otherKey }, "does not accept this APP_ID with this PRIVATE_KEY"],
  [{ APP_ID: "", NODE_ENV: "production" }, "APP_ID is not set"],
  [{ THROUGHLINE_PROVIDER: "anthropic" }, "ANTHROPIC_API_KEY is not set"],
  [{ REDIS_URL: "redis://127.0.0.1:1" }, "Redis cannot be reached at REDIS_URL"],
  [{}, "The App lacks the permission checks: write"],
])("a start that cannot work gives one message (%#)", async (env, message) => {
  const { sandbox } = await createWorld({ hasApp: false });
  if (message.includes("permission")) sandbox.hub.app.permissions = { ...PERMISSIONS, checks: "read" };
  const { exitCode, stderr } = await serve({ ...appEnvironment(sandbox), ...env }).child;
  expect([exitCode, stderr.split("\n")]).toEqual([2, [expect.stringContaining(message)]]);
});

test("without an App, the set-up page registers a private one from app.yml, and keeps its secrets in .env", async () => {
  const manifest = readFileSync("app.yml", "utf8");
  expect(parse(manifest)).toMatchObject({ public: false, default_permissions: PERMISSIONS });
  const github = await loopback((request, response) => {
    const isConversion = request.url === "/api/v3/app-manifests/abc/conversions";
    const app = {
      id: 7,
      client_id: "c",
      client_secret: "s",
      webhook_secret: "w",
      pem: otherKey,
      html_url: "http://127.0.0.1/apps/throughline",
    };
    response.writeHead(isConversion ? 201 : 404, { "content-type": "application/json" }).end(JSON.stringify(app));
  });
  const { root: cwd } = scratch({ "app.yml": manifest, ".env": "APP_ID=\nLOG_LEVEL=warn" });
  const { child } = serve({ PORT: "0", GHE_HOST: github, GHE_PROTOCOL: "http" }, { cwd });
  const [greeting] = await once(child.stdout, "data");
  const [, port] = /^Welcome to Throughline\. Open http:\/\/localhost:(\d+) /.exec(greeting);
  const open = async (path, query) => {
    const response = await fetch(`http://127.0.0.1:${port}${path}?${new URLSearchParams(query)}`);
    return { status: response.status, text: await response.text() };
  };
  const saved = () => parseEnv(readFileSync(join(cwd, ".env"), "utf8"));

  expect((await open("/")).text).toMatch(/<h1>Set up Throughline.*name="address"[^>]*value=""/s);
  expect(await open("/confirm", { address: '"><b>', organization: "" })).toEqual({
    status: 422,
    text: expect.stringMatching(/must start with https.*value="&quot;&gt;&lt;b&gt;"/s),
  });
  const { text } = await open("/confirm", { address: "https://bot.example.com", organization: " acme " });
  const [, target, state, sent] = /action="(.*)\?state=(.*)">\n.*value="(.*?)"/.exec(text);
  expect(target).toBe(`http://${github}/organizations/acme/settings/apps/new`);
  expect(JSON.parse(sent.replaceAll("&quot;", '"'))).toEqual({
    ...parse(manifest),
    hook_attributes: { url: "https://bot.example.com/api/github/webhooks" },
    redirect_url: `http://127.0.0.1:${port}/keep`,
  });

  expect((await open("/keep", { code: "abc", state: "forged" })).status).toBe(403);
  expect((await open("/keep", { code: "expired", state })).status).toBe(502);
  expect(saved().APP_ID).toBe("");
  expect((await open("/keep", { code: "abc", state })).text).toContain("/apps/throughline/installations/new");
  expect(saved()).toEqual({ APP_ID: "7", LOG_LEVEL: "warn", WEBHOOK_SECRET: "w", PRIVATE_KEY: expect.any(String) });
  expect(getPrivateKey({ env: saved() }).trim()).toBe(otherKey.trim());
  expect(statSync(join(cwd, ".env")).mode & 0o777).toBe(0o600);
});

test("with WEBHOOK_PROXY_URL, deliveries come through a smee channel", async () => {
  const world = await createWorld({ hasApp: false });
  let subscriber;
  const channel = await loopback(async (request, response) => {
    if (request.method === "GET") {
      subscriber = response.writeHead(200, { "content-type": "text/event-stream" });
      return void subscriber.write("event: ready\ndata: {}\n\n");
    }
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString());
    subscriber.write(`data: ${JSON.stringify({ ...request.headers, body, query: {}, timestamp: Date.now() })}\n\n`);
    response.end();
  });
  await serve({ ...appEnvironment(world.sandbox), SWEEP_MINUTES: "0", WEBHOOK_PROXY_URL: `http://${channel}/c` })
    .listening;
  await vi.waitFor(() => expect(subscriber).toBeDefined(), 10_000);
  world.sandbox.webhooks.urls = [`http://${channel}/c`];
  const goal = await world.start(VAGUE_ISSUE);
  await vi.waitFor(() => expect(world.keys(goal)).toEqual(["round-1"]), 20_000);
});
