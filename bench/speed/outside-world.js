// GitHub and the model, in a process of the lowest priority, since neither would be on the App's machine.
import { once } from "node:events";
import { createServer } from "node:http";
import { constants, setPriority } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { sign } from "@octokit/webhooks-methods";
import { getOneMessage, sendMessage } from "execa";
import { PERMISSIONS } from "../../dist/hosts/app/events.js";
import { sampleFiles } from "../../dist/hosts/demo/sample.js";
import { startSandbox } from "../../dist/sandbox/index.js";
import { SENSIBLE } from "../../test/support/scripted-model.js";
import { VAGUE_ISSUE } from "./shop.js";

const MODEL_MS = 5_000;
/** So few that no installation reaches GitHub's limit on writes a minute. */
const GOALS_PER_REPOSITORY = 20;

setPriority(constants.priority.PRIORITY_LOW);
const sandbox = await startSandbox(PERMISSIONS);
const model = await slowModel();
const { goals, deliveries } = await openGoals(sandbox, Number(process.argv[2]));
await sendMessage({ ...sandbox.credentials, modelUrl: model.url, deliveries });

await getOneMessage();
model.delayMs = 0;
while (goals.some(({ comments }) => comments.length === 0)) {
  sandbox.wire.exchanges.length = 0;
  await sleep(200);
}
model.close();
await sandbox.close();

async function openGoals(sandbox, count) {
  const first = await sandbox.createRepository("example", "shop");
  await sandbox.person(first, "maintainer", "admin").push("main", await sampleFiles("shop"));
  for (let owner = 0; owner < count / GOALS_PER_REPOSITORY; owner++) {
    const maintainer = sandbox.person(
      await sandbox.createRepository(`owner-${owner}`, "shop", first),
      "maintainer",
      "admin",
    );
    for (let goal = 0; goal < GOALS_PER_REPOSITORY; goal++) await maintainer.openIssue(VAGUE_ISSUE, ["throughline"]);
  }
  const deliveries = sandbox.webhooks.deliveries
    .filter(({ payload }) => payload.action === "labeled")
    .map(async ({ id, event, payload }) => {
      const body = JSON.stringify(payload);
      const signature = await sign(sandbox.credentials.secret, body);
      return {
        body,
        headers: {
          "content-type": "application/json",
          "x-github-event": event,
          "x-github-delivery": id,
          "x-hub-signature-256": signature,
        },
      };
    });
  return { goals: sandbox.hub.repositories.flatMap(({ issues }) => issues), deliveries: await Promise.all(deliveries) };
}

async function slowModel() {
  const content = JSON.stringify(SENSIBLE.interviewer({ title: VAGUE_ISSUE.title, answers: [] }));
  const chunk = JSON.stringify({ choices: [{ delta: { content }, finish_reason: "stop" }] });
  const server = createServer(async (request, response) => {
    request.resume();
    await sleep(model.delayMs);
    response.writeHead(200, { "content-type": "text/event-stream" }).end(`data: ${chunk}\n\ndata: [DONE]\n\n`);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const model = {
    delayMs: MODEL_MS,
    url: `http://127.0.0.1:${server.address().port}/v1`,
    close: () => server.close().closeAllConnections(),
  };
  return model;
}
