import { generateKeyPairSync, randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, realpath, rm } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { createApi, type Wire } from "./api.ts";
import { git } from "./git.ts";
import { personOn } from "./person.ts";
import type { Hub, Permissions, Repository, Role, User } from "./state.ts";
import { createTokens } from "./tokens.ts";
import { createWebhooks } from "./webhooks.ts";

const { publicKey, privateKey } = generateKeyPairSync("rsa", {
  modulusLength: 2048,
  publicKeyEncoding: { type: "spki", format: "pem" },
  privateKeyEncoding: { type: "pkcs8", format: "pem" },
});

/** Its id is its installation's, and Octokit shares a pending token among all the Apps of a process by that. */
let lastOrganization = 4_000_000_000;

/** A GitHub on loopback, with one App installed on every repository. */
export async function startSandbox(permissions: Permissions) {
  const folder = await realpath(await mkdtemp(join(tmpdir(), "throughline-sandbox-")));
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");

  const wire: Wire = { exchanges: [], errors: [], faultFor: () => undefined };
  const background = new Set<Promise<unknown>>();
  const inBackground = (work: Promise<unknown>) => {
    const tracked = work.catch((error) => wire.errors.push(error)).finally(() => background.delete(tracked));
    background.add(tracked);
  };
  const secret = randomBytes(20).toString("hex");
  const webhooks = createWebhooks(secret, inBackground);

  let lastId = 5_000_000_000;
  let lastSecond = 0;
  const bot: User = { id: ++lastId, login: "throughline[bot]", type: "Bot" };
  const actionsBot: User = { id: 41_898_282, login: "github-actions[bot]", type: "Bot" };
  const hub: Hub = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    folder,
    gitAnswers: new Map(),
    app: { id: 4711, slug: "throughline", bot, publicKey, permissions },
    actionsBot,
    users: new Map([bot, actionsBot].map((user) => [user.login, user])),
    repositories: [],
    nextId: () => ++lastId,
    now() {
      lastSecond = Math.max(lastSecond + 1, Math.floor(Date.now() / 1000));
      return new Date(lastSecond * 1000).toISOString().replace(".000", "");
    },
    emit: webhooks.send,
    inBackground,
  };
  const tokens = createTokens();
  server.on("request", getRequestListener(createApi(hub, tokens, wire).fetch, { overrideGlobalObjects: false }));

  const account = (login: string, type: User["type"]) => {
    const user = hub.users.get(login) ?? {
      id: type === "Organization" ? ++lastOrganization : hub.nextId(),
      login,
      type,
    };
    hub.users.set(login, user);
    return user;
  };
  const idle = async () => {
    while (background.size > 0) await Promise.all(background);
  };

  return {
    hub,
    wire,
    webhooks,
    tokens,
    credentials: { appId: hub.app.id, privateKey, secret, baseUrl: hub.url },
    isBusy: () => background.size > 0,
    /** Resolves when every delivery is made and every workflow has ended. */
    idle,

    /** Empty, or a fork of another. */
    async createRepository(owner: string, name: string, parent?: Repository): Promise<Repository> {
      const id = hub.nextId();
      const gitDir = join(folder, `${id}.git`);
      const defaultBranch = parent?.defaultBranch ?? "main";
      await git(
        folder,
        parent
          ? ["clone", "--quiet", "--bare", parent.gitDir, gitDir]
          : ["init", "--quiet", "--bare", "--template=", `--initial-branch=${defaultBranch}`, gitDir],
      );
      const state = {
        branches: new Map(parent?.branches),
        roles: new Map(),
        labelIds: new Map(),
        issues: [],
        checkRuns: [],
        jobs: new Map(),
        runs: [],
        disabled: new Map(),
        statuses: [],
        secrets: new Map(),
        mayActionsOpenPulls: false,
        isFork: parent !== undefined,
      };
      const repo = { ...state, hub, id, owner: account(owner, "Organization"), name, defaultBranch, gitDir };
      hub.repositories.push(repo);
      return repo;
    },

    person(repo: Repository, login: string, role?: Role) {
      if (role) repo.roles.set(login, role);
      return personOn(repo, account(login, login.endsWith("[bot]") ? "Bot" : "User"));
    },

    async close(): Promise<void> {
      await idle();
      server.closeAllConnections();
      server.close();
      await rm(folder, { recursive: true, force: true });
    },
  };
}
