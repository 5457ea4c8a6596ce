import { once } from "node:events";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "../../test/support/free-port.js";
import { CLI, node, percentile, row } from "./measures.js";

const PER_SECOND = 200;
const SETTLING_MS = 1_000;
const beside = (name) => new URL(name, import.meta.url).pathname;

/** Each delivery starts a goal. The App's memory is its peak until every goal has had its first round. */
export async function underLoad() {
  const [few, many] = [await serveGoals(200, 1), await serveGoals(2_000, 3)];
  return [
    row(`Webhook answer, p99 at ${PER_SECOND} a second, against an empty Probot app`, many.app.p99, 1.5, {
      against: many.empty.p99,
      unit: "ms",
    }),
    row("Peak memory with 2,000 goals, against the same", many.app.megabytes, 2, {
      against: many.empty.megabytes,
      unit: "MB",
    }),
    row("Processor time for 2,000 goals, against 200", many.app.seconds, 11, { against: few.app.seconds, unit: "s" }),
  ];
}

/** Only the last run is seen to its end. The p99 is the median over the runs, since one stall of the machine can decide it. */
async function serveGoals(count, runs) {
  const world = node([beside("outside-world.js"), count], {}, { ipc: true });
  const { appId, privateKey, secret, baseUrl, modelUrl, deliveries } = await world.getOneMessage();
  const env = {
    ...{ APP_ID: String(appId), PRIVATE_KEY: privateKey, WEBHOOK_SECRET: secret, HOST: "127.0.0.1", LOG_LEVEL: "warn" },
    ...{ GHE_PROTOCOL: "http", GHE_HOST: new URL(baseUrl).host, GITHUB_API_URL: baseUrl, SWEEP_MINUTES: "0" },
    ...{ THROUGHLINE_PROVIDER: "openai", OPENAI_BASE_URL: modelUrl, OPENAI_MODEL: "slow" },
  };
  const [empty, app] = [[], []];
  for (let run = 1; run <= runs; run++) {
    empty.push(await measure([beside("empty-probot.js")], env, deliveries));
    app.push(
      await measure(
        [CLI, "serve"],
        env,
        deliveries,
        () => run === runs && Promise.all([world.sendMessage("finish"), world]),
      ),
    );
  }
  const summary = (all) => ({
    ...all.at(-1),
    p99: percentile(
      all.map(({ p99 }) => p99),
      0.5,
    ),
  });
  return { empty: summary(empty), app: summary(app) };
}

async function measure(args, env, deliveries, finish = () => {}) {
  const port = await freePort();
  const options = { cwd: tmpdir(), ipc: true, stdout: "inherit", reject: false };
  const server = node(["--import", beside("report-usage.js"), ...args], { ...env, PORT: String(port) }, options);
  try {
    const url = `http://127.0.0.1:${port}/api/github/webhooks`;
    while (!(await fetch(url).catch(() => undefined))) await sleep(100);
    await sleep(SETTLING_MS);
    const times = await timeAnswers(url, deliveries);
    await finish();
    const [usage] = await Promise.all([server.getOneMessage(), server.sendMessage("usage")]);
    return {
      p99: percentile(times, 0.99),
      megabytes: usage.maxRSS / 1024,
      seconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
    };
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
