import { UserError } from "../core/errors.ts";

/** These say only that what a write was based on has changed, or was read from a replica that lagged. */
const OUTDATED = /fast forward|already exists|already been taken|duplicate sub-issues|could not be resolved/;

/** What a pass has read is no longer so. It writes nothing more, and another pass reads afresh. */
export class Overtaken extends Error {}

export type Response = {
  readonly status: number;
  readonly url: string;
  readonly headers: { readonly etag?: string; readonly "content-type"?: string };
  readonly data: unknown;
};

export type QueryError = {
  readonly type?: string;
  readonly message: string;
  readonly path?: readonly (string | number)[];
  readonly extensions?: { readonly code?: string };
};

/**
 * The failures that come with a 200. Octokit gives JSON that broke off as a string, which it pages through as an empty
 * list, and such a download as no bytes. GraphQL reports its rate limit and its timeouts in the body.
 */
export function faultIn(response: Response, request: string): Error | undefined {
  const { status, headers, data } = response;
  if (status !== 200 && status !== 201) return undefined;
  const failure = (message: string, status: number) => Object.assign(new Error(message), { status, response });
  const isCut = typeof data === "string" && !!headers["content-type"]?.includes("json");
  if (isCut || (data instanceof ArrayBuffer && data.byteLength === 0))
    return failure(`GitHub's answer to ${request} broke off.`, 502);
  const errors = (request.endsWith("/graphql") && (data as { errors?: QueryError[] }).errors) || [];
  const limit = errors.find(({ type }) => type?.startsWith("RATE_LIMIT"));
  const crash = errors.find(({ type, extensions }) => !type && !extensions);
  return limit ? failure(limit.message, 429) : crash && failure(crash.message, 502);
}

export function statusOf(error: unknown): number {
  return error instanceof Error && "status" in error && typeof error.status === "number" ? error.status : 0;
}

export function headersOf(error: unknown): { readonly [name: string]: string | undefined } {
  return (error as { response?: { headers?: { [name: string]: string } } } | undefined)?.response?.headers ?? {};
}

export function missingPermission(error: unknown): UserError | undefined {
  const accepted = headersOf(error)["x-accepted-github-permissions"];
  if (!accepted || !String(error).includes("Resource not accessible")) return undefined;
  const names = accepted.split(";").map((set) => `\`${set.trim().replaceAll("=", ": ").replaceAll("_", "-")}\``);
  return new UserError(`Throughline lacks the permission ${names.join(" or ")} on this repository.`);
}

/** How long a rate limit asks us to wait; nothing for any other error. */
export function rateLimitWaitMs(error: unknown): number | undefined {
  const headers = headersOf(error);
  if (statusOf(error) !== 403 && statusOf(error) !== 429) return undefined;
  if (headers["retry-after"]) return Number(headers["retry-after"]) * 1000;
  if (headers["x-ratelimit-remaining"] === "0")
    return Math.max(0, Number(headers["x-ratelimit-reset"]) * 1000 - Date.now());
  return statusOf(error) === 429 || /rate limit/i.test(String(error)) ? 60_000 : undefined;
}

/** GitHub turned a request down for a reason that waiting will not change, such as a branch rule. */
export function isRefusal(error: unknown): boolean {
  return [403, 422].includes(statusOf(error)) && rateLimitWaitMs(error) === undefined && !OUTDATED.test(String(error));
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
