import { setTimeout as sleep } from "node:timers/promises";
import { Octokit } from "@octokit/rest";
import type { Role } from "../thread/rights.ts";
import { missingPermission, statusOf } from "./errors.ts";

const API_VERSION = "2022-11-28";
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
  readonly at: { readonly owner: string; readonly repo: string };
  /** An App writes check runs. Without an App, the check is a commit status. `peer` is an App whose records count too. */
  readonly bot: Account & { readonly appId?: number; readonly peer?: number };
  readonly roles: Map<string, Role>;
  /** The share of the hourly rate limit that was left at the last request. */
  readonly quota: { left: number };
};

export function connect(access: Access, at: GitHub["at"], bot: GitHub["bot"], quota = { left: 1 }): GitHub {
  return { octokit: createOctokit(access, quota), access, at, bot, roles: new Map(), quota };
}

/** Reads are repeated after a server error. A write never is, because it may have landed. */
export function createOctokit({ baseUrl, token, beforeWrite }: Access, quota = { left: 1 }): Octokit {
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
      options.headers.authorization = `token ${await token()}`;
      options.headers["x-github-api-version"] = API_VERSION;
      options.request = { ...options.request, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) };
      try {
        const response = await request(options);
        const limit = Number(response.headers["x-ratelimit-limit"]);
        if (limit > 0) quota.left = Number(response.headers["x-ratelimit-remaining"]) / limit;
        return response;
      } catch (error) {
        const delay = delays.shift();
        if (delay === undefined || statusOf(error) < 500) throw missingPermission(error) ?? error;
        await sleep(delay);
      }
    }
  });
  return octokit;
}
