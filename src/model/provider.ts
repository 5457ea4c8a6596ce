import type { ZodType } from "zod";
import { Suspended, UserError } from "../core/errors.ts";
import type { Tier } from "../core/role.ts";

export type Request = {
  readonly skill: string;
  /** Names the skill, its input and the try. */
  readonly key: string;
  readonly tier: Tier;
  /** As the config gives it; empty for the provider's default. */
  readonly model: string;
  /** The skill's text. It is the same from call to call, so it goes first and is cached. */
  readonly instructions: string;
  readonly prompt: string;
  readonly schema: ZodType;
  /** The try before this one ran into the output limit, which thinking counts towards. */
  readonly wasCutOff?: boolean;
};

export type Completion = { readonly tokens: number } & (
  | { readonly outcome: "answered"; readonly text: string }
  /** `spoiled` is worth another try; `impossible` would end the same way again. */
  | { readonly outcome: "spoiled" | "impossible"; readonly reason: string }
);

/** Throws `Suspended` when the service cannot be used for now. */
export type Provider = (request: Request) => Promise<Completion>;

/** A provider behind an API. It must give up when `deadline` is aborted. */
export type Service = (request: Request, deadline: AbortSignal) => Promise<Completion>;

export const DOES_NOT_FIT = "the input does not fit the model's context window";
export const WAS_CUT_OFF = "the answer was cut off at the output limit; it must be shorter";

type Failure = {
  readonly service: string;
  readonly key: string;
  readonly model: string;
  readonly reason: string;
  readonly isQuotaSpent: boolean;
};

/**
 * Only what waiting can mend is `Suspended`. The wording is fixed for each usual status, since it is shown in a thread and
 * a change of it would be a write.
 */
export function errorFor(
  status: number | undefined,
  { service, key, model, reason, isQuotaSpent }: Failure,
): UserError {
  if (isQuotaSpent || status === 402)
    return new UserError(`${service} says that the quota or the credit of the key in ${key} is spent.`);
  if (status === 401 || status === 403) return new UserError(`${service} refused the key in ${key} (${status}).`);
  if (status === 404) return new UserError(`${service} has no model called ${model} (404).`);
  if (status === 429) return new Suspended(`${service} has reached its rate limit (429).`);
  if (status === 503 || status === 529) return new Suspended(`${service} is overloaded (${status}).`);
  const message = `${service} answered ${status ?? "with an error"}: ${reason}`;
  return status === 400 || status === 422 ? new UserError(message) : new Suspended(message);
}
