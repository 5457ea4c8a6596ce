import { z } from "zod";

export const PERSONAS = ["Simplicity", "Reification", "Invariance", "Multistability"] as const;

/** The key of a pull request's one comment of advice. */
export const ADVICE = "advice";

/** The causes of a stalled pull request's two escalations, and the answers that its goal acts on. */
export const STUCK = "stuck";
export const EXHAUSTED = "exhausted";
export const NARROW_SCOPE = "narrow";
export const ABORT = { id: "abort", label: "Abort the goal, and close its open tasks as not planned" } as const;

const attempt = z.object({
  commit: z.string(),
  score: z.number(),
  /** The criteria, axes and checks that stood in the way. */
  failing: z.array(z.string()),
  persona: z.enum(PERSONAS).optional(),
  move: z.string().optional(),
});

/** A pull request's failed tries since it was last green, or a person last decided. Only the latest event counts. */
export const attemptsEvent = z.object({
  type: z.literal("attempts"),
  /** The escalation whose answer began this count. */
  since: z.number(),
  /** How many attempts there have ever been, and what the last one changed. */
  total: z.number(),
  edit: z.string(),
  attempts: z.array(attempt),
  /** Whether every persona had had its turn before the last attempt. */
  isExhausted: z.boolean(),
  /** For the implementer. */
  advice: z.string(),
  /** What narrowing the scope would ask of the spec, and what an advisor asks of it. */
  narrowing: z.string().optional(),
  amendment: z.string().optional(),
});

export type Persona = (typeof PERSONAS)[number];
export type Attempt = z.infer<typeof attempt>;
export type Attempts = z.infer<typeof attemptsEvent>;

/** Something in a failed verdict that the implementer can mend. */
export type Shortfall = {
  readonly id: string;
  readonly kind: "criterion" | "check" | "other";
  readonly text: string;
  readonly next: string;
  readonly output?: string;
};

/** What recovery needs of a failed verdict. */
export type Setback = {
  readonly score: number;
  readonly shortfalls: readonly Shortfall[];
  readonly met: readonly { readonly id: string; readonly basis: string }[];
};
