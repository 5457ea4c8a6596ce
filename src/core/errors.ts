import type { Escalation } from "./escalation.ts";

/** A fault in the input or the set-up. Its message is all that a person needs, so no stack is shown. */
export class UserError extends Error {}

/** The model cannot be reached for now. The item waits, and a later pass resumes from the answers kept. */
export class Suspended extends UserError {}

/** A step cannot be answered however often it is tried. */
export class NeedsPerson extends UserError {
  readonly escalation: Escalation;

  constructor(escalation: Escalation) {
    super([escalation.reason, ...escalation.evidence].join("\n"));
    this.escalation = escalation;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
