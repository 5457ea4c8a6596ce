import { UserError } from "../core/errors.ts";

/** These say only that what a write was based on has changed, or was read from a replica that lagged. */
const OUTDATED = /fast forward|already exists|already been taken|duplicate sub-issues|could not be resolved/;

/** What a pass has read is no longer so. It writes nothing more, and another pass reads afresh. */
export class Overtaken extends Error {}

export function statusOf(error: unknown): number {
  return error instanceof Error && "status" in error && typeof error.status === "number" ? error.status : 0;
}

function headersOf(error: unknown): { readonly [name: string]: string | undefined } {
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
