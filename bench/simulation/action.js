import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { parse } from "yaml";
import { ACTIONS_BOT, connect } from "../../dist/github/client.js";
import { ownItem, runBot } from "../../dist/hosts/action/bot-run.js";
import { BOT_WORKFLOW, RELAY_WORKFLOW } from "../../dist/hosts/setup/names.js";
import { BOT_PERMISSIONS, botWorkflow } from "../../dist/hosts/setup/workflows/bot.js";
import { NAMES } from "../../dist/hosts/setup/workflows/parts.js";
import { relayWorkflow } from "../../dist/hosts/setup/workflows/relay.js";
import { listTree, readFile } from "../../dist/sandbox/git.js";
import { finishRun, startRun } from "../../dist/sandbox/workflows.js";
import { startsRunner, triggers } from "../../test/support/triggers.js";

const BOT = parse(botWorkflow({ provider: "rules", defaultBranch: "main" }));
const RELAY = parse(relayWorkflow());
const PERMISSIONS = Object.fromEntries(Object.keys(BOT_PERMISSIONS).map((scope) => [scope.replace("-", "_"), "write"]));

/** The Action's own run, started as GitHub would start the workflows that `init` writes. */
export async function startAction(sandbox, repo, provider) {
  const { hub, tokens } = sandbox;
  repo.mayActionsOpenPulls = true;
  const errors = [];
  const groups = new Map();

  // A run fetches these with git, which costs no request. Starting git for each would only slow the journeys.
  const filesAt = (commit) => ({
    paths: async () =>
      (await listTree(repo, commit, true)).filter(({ type }) => type === "blob").map(({ path }) => path),
    read: (path) => readFile(repo, commit, path),
  });

  async function work(run) {
    const grant = tokens.issue({ actor: hub.actionsBot, owner: repo.owner, permissions: PERMISSIONS });
    const death = Object.assign(new Error("The runner is gone."), { status: 0 });
    const access = { baseUrl: hub.url, token: async () => (run.isDead ? Promise.reject(death) : grant) };
    const github = { ...connect(access, { owner: "example", repo: "shop" }, ACTIONS_BOT), filesAt };
    await runBot({ github, provider, environment: {} }, run).catch((error) => errors.push(error));
  }

  /** A concurrency group holds one run at work and one that waits, which a newer one takes the place of. */
  function start(event) {
    const item = ownItem(event, event.inputs?.item ?? "");
    const run = { event, item, workflow: BOT_WORKFLOW, pollMs: 50 };
    const name = item ?? Symbol();
    if (groups.has(name)) return void Object.assign(groups.get(name), { waiting: run });
    const group = { waiting: run };
    groups.set(name, group);
    const drain = async () => {
      while (group.waiting) {
        Object.assign(group, { working: group.waiting, waiting: undefined });
        await work(group.working);
      }
      groups.delete(name);
    };
    hub.inBackground(drain());
  }

  function relay(event, { pull_request, sender }) {
    const head = { ...repo.issues[pull_request.number - 1].pull.head, sha: pull_request.head.sha };
    const details = { file: RELAY_WORKFLOW, name: NAMES.relay, event, head, actor: hub.users.get(sender.login) };
    finishRun(repo, startRun(repo, details), "success", {});
  }

  const server = createServer(async (request, response) => {
    const [name, payload] = [request.headers["x-github-event"], await json(request)];
    if (triggers(RELAY, RELAY_WORKFLOW, name, payload) && startsRunner(RELAY.jobs.relay, name, payload))
      relay(name, payload);
    // The stand-in names a run after its file.
    if (payload.workflow_run?.name === "throughline-checks.yml") payload.workflow_run.name = NAMES.checks;
    if (triggers(BOT, BOT_WORKFLOW, name, payload) && startsRunner(BOT.jobs.bot, name, payload))
      start({ ...payload, name });
    response.end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  sandbox.webhooks.urls = [`http://127.0.0.1:${server.address().port}`];

  return {
    errors,
    settle: sandbox.idle,
    close: () => server.close(),
    /** A request does not say which run sent it, so a death takes all that are at work. */
    die() {
      for (const { working } of groups.values()) working.isDead = true;
    },
    sweep: () => start({ name: "schedule" }),
  };
}
