import type { ZodType } from "zod";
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
};

export type Completion = { readonly tokens: number } & (
  | { readonly outcome: "answered"; readonly text: string }
  /** `spoiled` is worth another try; `impossible` would end the same way again. */
  | { readonly outcome: "spoiled" | "impossible"; readonly reason: string }
);

/** Throws `Suspended` when the service cannot be used for now. */
export type Provider = (request: Request) => Promise<Completion>;

export const DOES_NOT_FIT = "the input does not fit the model's context window";
export const WAS_CUT_OFF = "the answer was cut off at the output limit; it must be shorter";

type Failure = { readonly service: string; readonly key: string; readonly model: string; readonly reason: string };

/** The wording is fixed for each usual status, since it is shown in a thread and a change of it would be a write. */
export function explainStatus(status: number | undefined, { service, key, model, reason }: Failure): string {
  if (status === 401 || status === 403) return `${service} refused the key in ${key} (${status}).`;
  if (status === 404) return `${service} has no model called ${model} (404).`;
  if (status === 429) return `${service} has reached its rate limit (429).`;
  if (status === 503 || status === 529) return `${service} is overloaded (${status}).`;
  return `${service} answered ${status ?? "with an error"}: ${reason}`;
}
