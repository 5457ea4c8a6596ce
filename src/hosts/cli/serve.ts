import { getPrivateKey } from "@probot/get-private-key";
import { config as loadDotenv } from "dotenv";
import { pino } from "pino";
import { readConfig } from "../../config/read.ts";
import { messageOf, UserError } from "../../core/errors.ts";
import { chooseProvider } from "../../model/choose-provider.ts";
import { startApp } from "../app/index.ts";
import { EXIT, type ExitCode } from "./exit-codes.ts";
import { untilStopped } from "./interrupt.ts";

/** Container platforms kill a process 30 seconds after asking it to stop. */
const GRACE_MS = 25_000;

export function serve(): Promise<ExitCode> {
  return untilStopped(serveUntil);
}

async function serveUntil(stopped: Promise<unknown>): Promise<ExitCode> {
  loadDotenv({ quiet: true });
  const { env } = process;
  const place = {
    baseUrl:
      env.GITHUB_API_URL ||
      (env.GHE_HOST ? `${env.GHE_PROTOCOL || "https"}://${env.GHE_HOST}/api/v3` : "https://api.github.com"),
    host: env.HOST || "127.0.0.1",
    port: numberIn("PORT", 3000),
  };
  if (!env.APP_ID && env.NODE_ENV !== "production") {
    const given = { address: env.WEBHOOK_PROXY_URL, organization: env.GH_ORG };
    const page = await (await import("../app/register.ts")).serveRegistration({ ...place, given });
    console.log(`Welcome to Throughline. Open ${page.url} to register the App.`);
    await stopped;
    page.close();
    return EXIT.fine;
  }

  readConfig(undefined, env);
  const log = pino({ level: env.LOG_LEVEL || "info" });
  const app = await startApp({
    appId: numberIn("APP_ID"),
    privateKey: privateKey(),
    secret: env.WEBHOOK_SECRET || missing("WEBHOOK_SECRET"),
    ...place,
    redisUrl: env.REDIS_URL,
    sweepIntervalMs: Math.round(numberIn("SWEEP_MINUTES", 30) * 60_000),
    provider: await chooseProvider(env),
    environment: env,
    log,
  });
  const proxy = env.WEBHOOK_PROXY_URL
    ? new (await import("smee-client")).default({ source: env.WEBHOOK_PROXY_URL, target: app.webhookUrl, logger: log })
    : undefined;
  proxy?.start().catch((error) => log.error({ reason: messageOf(error) }, "WEBHOOK_PROXY_URL cannot be reached"));
  log.info({ url: app.webhookUrl, queue: env.REDIS_URL ? "redis" : "in-process" }, "Listening");

  await stopped;
  log.info("Stopping once the running passes end");
  setTimeout(() => process.exit(EXIT.couldNotRun), GRACE_MS).unref();
  await proxy?.stop();
  await app.close();
  return EXIT.fine;
}

function privateKey(): string {
  if (!process.env.PRIVATE_KEY && !process.env.PRIVATE_KEY_PATH) missing("PRIVATE_KEY");
  try {
    return getPrivateKey() ?? missing("PRIVATE_KEY");
  } catch (error) {
    throw new UserError(
      messageOf(error)
        .replace(/^\[.*?\] /, "")
        .replaceAll("env.", ""),
    );
  }
}

function numberIn(name: string, fallback?: number): number {
  const text = process.env[name];
  if (!text) return fallback ?? missing(name);
  if (!(Number(text) >= 0)) throw new UserError(`${name} must be a number, not "${text}".`);
  return Number(text);
}

function missing(name: string): never {
  throw new UserError(`${name} is not set. Put it in the environment or in .env.`);
}
