import { setTimeout as sleep } from "node:timers/promises";
import { Octokit } from "@octokit/rest";
import type { Account } from "../core/items.ts";
import type { Repo } from "../core/repo.ts";
import type { Role } from "../thread/rights.ts";
import { type Cache, createCaches } from "./cache.ts";
import { faultIn, headersOf, missingPermission, type Response, rateLimitWaitMs, statusOf } from "./errors.ts";

export const API_VERSION = "2022-11-28";
const READ_RETRY_DELAYS_MS = [200, 1_000];
const REQUEST_TIMEOUT_MS = 60_000;

/** The account behind every workflow's `GITHUB_TOKEN`. */
export const ACTIONS_BOT: Account = { id: 41_898_282, login: "github-actions[bot]", isBot: true };

export type Access = {
  readonly baseUrl: string;
  /** Called for each request, since a pass can outlast a token. */
  token(): Promise<string>;
  /** Lets a host pace writes, or stop a pass that may no longer write. */
  beforeWrite?(method: string): Promise<void>;
  /** These two outlive a connection where the host keeps them. */
  readonly quota?: Quota;
  readonly cache?: Cache;
};

/** One repository, for the length of one pass. */
export type GitHub = {
  readonly octokit: Octokit;
  /** It follows a rename. */
  readonly at: { owner: string; repo: string };
  /** An App writes check runs. Without an App, the check is a commit status. `peer` is an App whose records count too. */
  readonly bot: Account & { readonly appId?: number; readonly peer?: number };
  readonly roles: Map<string, Role>;
  readonly quota: Quota;
  readonly cache: Cache;
  /** Where a status leads when there is no comment: the page of the run, which shows its summary. */
  readonly runUrl?: string;
  /** Where the host can read a commit's files without the API. */
  filesAt?(commit: string): Repo;
};

/** What GitHub last said of a token's rate limits. All who use the token share it. */
export type Quota = {
  /** The share of the hourly limit that is left, until it is reset. REST and GraphQL each have their own. */
  readonly left: Map<string, { readonly share: number; readonly until: number }>;
  /** GitHub may ban a client that goes on while it is limited, so until then this error is thrown without asking. */
  limited?: { readonly until: number; readonly error: unknown };
};

export function shareLeft({ quota }: GitHub): number {
  return Math.min(1, ...Array.from(quota.left.values(), ({ share, until }) => (Date.now() < until ? share : 1)));
}

export function connect(access: Access, at: GitHub["at"], bot: GitHub["bot"]): GitHub {
  const { quota = { left: new Map() }, cache = createCaches()("") } = access;
  return { octokit: createOctokit({ ...access, quota, cache }), at, bot, roles: new Map(), quota, cache };
}

/** Reads are repeated after a server error. A write never is, because it may have landed. */
export function createOctokit({ baseUrl, token, beforeWrite, cache, quota = { left: new Map() } }: Access): Octokit {
  const quiet = () => {};
  const octokit = new Octokit({
    baseUrl,
    userAgent: "throughline",
    log: { debug: quiet, info: quiet, warn: quiet, error: quiet },
  });
  if (cache) sendETags(octokit, cache);
  octokit.hook.wrap("request", async (request, options) => {
    // GraphQL is used only to read.
    const isRead = options.method === "GET" || options.url.endsWith("/graphql");
    const delays = isRead ? [...READ_RETRY_DELAYS_MS] : [];
    if (!isRead) await beforeWrite?.(options.method);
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
        const fault = faultIn(response, `${options.method} ${options.url}`);
        if (fault) throw fault;
        const [limit, remaining, reset, resource] = ["limit", "remaining", "reset", "resource"].map(
          (name) => response.headers[`x-ratelimit-${name}`],
        );
        if (Number(limit) > 0)
          quota.left.set(String(resource), { share: Number(remaining) / Number(limit), until: Number(reset) * 1000 });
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

/** A 304 does not count against the rate limit. */
function sendETags(octokit: Octokit, cache: Cache): void {
  octokit.hook.wrap("request", async (request, options) => {
    // What is under `git` and `contents` is mostly named by a SHA, and kept by that.
    if (options.method !== "GET" || /\/(?:git\/trees|contents|compare)\//.test(options.url)) return request(options);
    const { url } = octokit.request.endpoint.parse(options);
    const earlier = cache.get(url) as Response | undefined;
    if (earlier) options.headers["if-none-match"] = earlier.headers.etag;
    try {
      const response = await request(options);
      // A full last page stays the same when a further one appears.
      const mayGrow = Array.isArray(response.data) && response.data.length >= 100;
      if (response.headers.etag && !mayGrow && !faultIn(response, url) && !(response.data instanceof ArrayBuffer))
        cache.set(url, structuredClone(response));
      return response;
    } catch (error) {
      if (!earlier || statusOf(error) !== 304) throw error;
      return { ...structuredClone(earlier), headers: { ...earlier.headers, ...headersOf(error) } };
    }
  });
}
