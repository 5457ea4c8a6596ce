import { once } from "node:events";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "../../test/support/free-port.js";
import { CLI, node, row } from "./measures.js";

const PER_SECOND = 200;
const SETTLING_MS = 1_000;
const beside = (name) => new URL(name, import.meta.url).pathname;

/** Each delivery starts a goal, and the App is watched until every goal has had its first round. */
export async function underLoad() {
  const [few, many] = [await serveGoals(200), await serveGoals(2_000)];
  return [
    row(`The slowest answer to a delivery, at ${PER_SECOND} a second, in ms`, Math.ceil(many.slowest), 1_000),
    row("Processor time for 2,000 goals, against 200", many.seconds, 11, { against: few.seconds, unit: "s" }),
  ];
}

async function serveGoals(count) {
  const world = node([beside("outside-world.js"), count], {}, { ipc: true });
  const { appId, privateKey, secret, baseUrl, modelUrl, deliveries } = await world.getOneMessage();
  const port = await freePort();
  const env = {
    ...{ APP_ID: String(appId), PRIVATE_KEY: privateKey, WEBHOOK_SECRET: secret, LOG_LEVEL: "warn" },
    ...{ HOST: "127.0.0.1", PORT: String(port), GITHUB_API_URL: baseUrl, SWEEP_MINUTES: "0" },
    ...{ THROUGHLINE_PROVIDER: "openai", OPENAI_BASE_URL: modelUrl, OPENAI_MODEL: "slow" },
  };
  const options = { cwd: tmpdir(), ipc: true, stdout: "inherit", reject: false };
  const server = node(["--import", beside("report-usage.js"), CLI, "serve"], env, options);
  try {
    const url = `http://127.0.0.1:${port}/api/github/webhooks`;
    while (!(await fetch(url).catch(() => undefined))) await sleep(100);
    await sleep(SETTLING_MS);
    const times = await timeAnswers(url, deliveries);
    await Promise.all([world.sendMessage("finish"), world]);
    const [usage] = await Promise.all([server.getOneMessage(), server.sendMessage("usage")]);
    return { slowest: Math.max(...times), seconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6 };
  } finally {
    server.kill("SIGKILL");
  }
}

/** It keeps its rate however slow the answers are. */
async function timeAnswers(url, deliveries) {
  const timeAnswer = async ({ headers, body }) => {
    const sent = performance.now();
    const [response] = await once(request(url, { method: "POST", headers }).end(body), "response");
    if (response.resume().statusCode !== 200) throw new Error(`A delivery got ${response.statusCode}`);
    return performance.now() - sent;
  };
  const started = performance.now();
  const answers = [];
  for (const [index, delivery] of deliveries.entries()) {
    await sleep(started + (1000 * index) / PER_SECOND - performance.now());
    answers.push(timeAnswer(delivery));
  }
  return Promise.all(answers);
}
