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

/** `init` copies only those parts of the Action that a repository needs at the time. */
export class LeftOut extends UserError {}

/** For a failed import of such a part. */
export function leftOut(part: string): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    if (error.code !== "ERR_MODULE_NOT_FOUND") throw error;
    throw new LeftOut(
      `This copy of the Action lacks ${part}. Run \`throughline init\` again, and commit what it adds.`,
    );
  };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Gives a `UserError` as a value, for a caller that can go on in spite of it. */
export function orFault<T>(work: Promise<T>): Promise<T | UserError> {
  return work.catch((error) => (error instanceof UserError ? error : Promise.reject(error)));
}
