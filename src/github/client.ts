import { setTimeout as sleep } from "node:timers/promises";
import { Octokit } from "@octokit/rest";
import type { Role } from "../thread/rights.ts";

const API_VERSION = "2022-11-28";
const READ_RETRY_DELAYS_MS = [200, 1_000];
const REQUEST_TIMEOUT_MS = 60_000;

export type Account = { readonly id: number; readonly login: string; readonly isBot: boolean };

export type Access = {
  readonly baseUrl: string;
  /** Called for each request, since a pass can outlast a token. */
  token(): Promise<string>;
};

/** One repository, for the length of one pass. */
export type GitHub = {
  readonly octokit: Octokit;
  readonly at: { readonly owner: string; readonly repo: string };
  readonly bot: Account & { readonly appId: number };
  readonly roles: Map<string, Role>;
};

export function connect(access: Access, at: GitHub["at"], bot: GitHub["bot"]): GitHub {
  return { octokit: createOctokit(access), at, bot, roles: new Map() };
}

export async function accountOf(access: Access, login: string): Promise<Account> {
  const { data } = await createOctokit(access).rest.users.getByUsername({ username: login });
  return { id: data.id, login: data.login, isBot: data.type === "Bot" };
}

/** Reads are repeated after a server error. A write never is, because it may have landed. */
function createOctokit({ baseUrl, token }: Access): Octokit {
  const quiet = () => {};
  const octokit = new Octokit({
    baseUrl,
    userAgent: "throughline",
    log: { debug: quiet, info: quiet, warn: quiet, error: quiet },
  });
  octokit.hook.wrap("request", async (request, options) => {
    const delays = options.method === "GET" ? [...READ_RETRY_DELAYS_MS] : [];
    for (;;) {
      options.headers.authorization = `token ${await token()}`;
      options.headers["x-github-api-version"] = API_VERSION;
      options.request = { ...options.request, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) };
      try {
        return await request(options);
      } catch (error) {
        const delay = delays.shift();
        if (delay === undefined || statusOf(error) < 500) throw error;
        await sleep(delay);
      }
    }
  });
  return octokit;
}

export function statusOf(error: unknown): number {
  return error instanceof Error && "status" in error && typeof error.status === "number" ? error.status : 0;
}

export async function unlessMissing<T>(request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (statusOf(error) === 404 || statusOf(error) === 410) return undefined;
    throw error;
  }
}

/** GitHub can answer 502 to a write that has landed, so after a server error the thing is looked for. */
export async function createOnce<T>(create: () => Promise<T>, find: () => Promise<T | undefined>): Promise<T> {
  try {
    return await create();
  } catch (error) {
    const landed = statusOf(error) >= 500 ? await find() : undefined;
    if (landed === undefined) throw error;
    return landed;
  }
}
