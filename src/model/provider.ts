import type { ZodType } from "zod";

export type Request = {
  readonly model: string;
  /** The skill. It is the same from call to call, so it goes first and is cached. */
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
