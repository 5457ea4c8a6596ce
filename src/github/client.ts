import { setTimeout as sleep } from "node:timers/promises";
import { Octokit } from "@octokit/rest";
import type { Role } from "../thread/rights.ts";
import { missingPermission, rateLimitWaitMs, statusOf } from "./errors.ts";

export const API_VERSION = "2022-11-28";
const READ_RETRY_DELAYS_MS = [200, 1_000];
const REQUEST_TIMEOUT_MS = 60_000;

export type Account = { readonly id: number; readonly login: string; readonly isBot: boolean };

/** The account behind every workflow's `GITHUB_TOKEN`. */
export const ACTIONS_BOT: Account = { id: 41_898_282, login: "github-actions[bot]", isBot: true };

export type Access = {
  readonly baseUrl: string;
  /** Called for each request, since a pass can outlast a token. */
  token(): Promise<string>;
  /** Lets a host pace writes, or stop a pass that may no longer write. */
  beforeWrite?(method: string, route: string): Promise<void>;
};

/** One repository, for the length of one pass. */
export type GitHub = {
  readonly octokit: Octokit;
  readonly access: Access;
  /** It follows a rename. */
  readonly at: { owner: string; repo: string };
  /** An App writes check runs. Without an App, the check is a commit status. `peer` is an App whose records count too. */
  readonly bot: Account & { readonly appId?: number; readonly peer?: number };
  readonly roles: Map<string, Role>;
  readonly quota: Quota;
  /** The default branch, where the host has just been told it, which saves a request. */
  readonly defaultBranch?: string;
};

/** What GitHub last said of a token's rate limits. All who use the token share it. */
export type Quota = {
  /** The share of the hourly limit that is left. */
  left: number;
  /** GitHub may ban a client that goes on while it is limited, so until then this error is thrown without asking. */
  limited?: { readonly until: number; readonly error: unknown };
};

export function connect(access: Access, at: GitHub["at"], bot: GitHub["bot"], quota: Quota = { left: 1 }): GitHub {
  return { octokit: createOctokit(access, quota), access, at, bot, roles: new Map(), quota };
}

/** Reads are repeated after a server error. A write never is, because it may have landed. */
export function createOctokit({ baseUrl, token, beforeWrite }: Access, quota: Quota = { left: 1 }): Octokit {
  const quiet = () => {};
  const octokit = new Octokit({
    baseUrl,
    userAgent: "throughline",
    log: { debug: quiet, info: quiet, warn: quiet, error: quiet },
  });
  octokit.hook.wrap("request", async (request, options) => {
    const delays = options.method === "GET" ? [...READ_RETRY_DELAYS_MS] : [];
    if (options.method !== "GET") await beforeWrite?.(options.method, options.url);
    for (;;) {
      if (quota.limited && Date.now() < quota.limited.until) throw quota.limited.error;
      options.headers.authorization = `token ${await token()}`;
      options.headers["x-github-api-version"] = API_VERSION;
      // A signal from `AbortSignal.timeout` would keep each finished request in memory until it fires.
      const timeout = new AbortController();
      const timer = setTimeout(() => timeout.abort(), REQUEST_TIMEOUT_MS);
      options.request = { ...options.request, signal: timeout.signal };
      try {
        const response = await Promise.resolve(request(options)).finally(() => clearTimeout(timer));
        if (brokeOff(response))
          throw Object.assign(new Error(`GitHub's answer to ${options.method} ${options.url} broke off.`), {
            status: 502,
          });
        const limit = Number(response.headers["x-ratelimit-limit"]);
        if (limit > 0) quota.left = Number(response.headers["x-ratelimit-remaining"]) / limit;
        return response;
      } catch (error) {
        const waitMs = rateLimitWaitMs(error);
        if (waitMs !== undefined) quota.limited = { until: Date.now() + waitMs, error };
        const delay = delays.shift();
        if (delay === undefined || statusOf(error) < 500) throw missingPermission(error) ?? error;
        await sleep(delay);
      }
    }
  });
  return octokit;
}

/** Octokit hides it: such JSON comes as a string, which it pages through as an empty list, and a download as no bytes. */
function brokeOff({
  status,
  headers,
  data,
}: {
  status: number;
  headers: { "content-type"?: string };
  data: unknown;
}): boolean {
  if (status !== 200 && status !== 201) return false;
  return data instanceof ArrayBuffer
    ? data.byteLength === 0
    : typeof data === "string" && !!headers["content-type"]?.includes("json");
}
