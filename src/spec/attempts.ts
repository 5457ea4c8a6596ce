import type { EventOf, PERSONAS } from "../core/events.ts";

/** The key of a pull request's one comment of advice. */
export const ADVICE = "advice";

/** The causes of a stalled pull request's two escalations, and the answers that its goal acts on. */
export const STUCK = "stuck";
export const EXHAUSTED = "exhausted";
export const NARROW_SCOPE = "narrow";
export const ABORT = { id: "abort", label: "Abort the goal, and close its open tasks as not planned" } as const;

export type Persona = (typeof PERSONAS)[number];
export type Attempt = Attempts["attempts"][number];
export type Attempts = EventOf<"attempts">;

/** Something in a failed verdict that the implementer can mend. */
export type Shortfall = {
  readonly id: string;
  readonly kind: "criterion" | "check" | "other";
  readonly text: string;
  readonly next: string;
  readonly output?: string;
};

/** What recovery needs of a failed verdict. */
export type Failure = {
  readonly score: number;
  readonly shortfalls: readonly Shortfall[];
  readonly met: readonly { readonly id: string; readonly basis: string }[];
};
