import { type Escalation, RETRY } from "../../core/escalation.ts";
import type { Problem } from "../../core/problem.ts";
import type { Analysis } from "../../spec/types.ts";

export const SPEC_CLOSED = "spec-closed";
export const NO_PLAN = "no-plan";
const REDRAFT = "redraft";
export const NARROW = "narrow";
export const EDIT = "edit";

const DRAFT_AGAIN = { id: RETRY, label: "Draft again, after you have edited the issue or commented" } as const;
const EDIT_BY_HAND = {
  id: EDIT,
  label: "Open the draft as a pull request, to edit its criteria and plan by hand",
} as const;

export function infeasible({ direction, risks }: Analysis): Escalation {
  return {
    cause: "infeasible",
    reason: "The tech lead finds that this cannot be built as specified.",
    evidence: [direction, ...risks],
    choices: [DRAFT_AGAIN],
  };
}

export function specAtFault(defects: readonly string[]): Escalation {
  const choices = [{ id: REDRAFT, label: "Redraft the spec to mend that" }, EDIT_BY_HAND] as const;
  return { cause: NO_PLAN, reason: "No plan can be made from the spec as drafted:", evidence: defects, choices };
}

export function planRejected(tries: number, faults: readonly string[]): Escalation {
  const choices = [
    { id: NARROW, label: "Narrow the scope to what is essential, and plan again" },
    EDIT_BY_HAND,
  ] as const;
  return {
    cause: NO_PLAN,
    reason: `No plan passed review in ${tries} tries. The last review found:`,
    evidence: faults,
    choices,
  };
}

export function neverFinished(tries: number): Escalation {
  return {
    cause: "unfinished",
    reason: `Planning was begun ${tries} times and never finished. The run may be timing out or crashing; its log says which.`,
    evidence: [],
    choices: [{ id: "go-on", label: "Try again" }],
  };
}

export function unreadableDraft(problems: readonly Problem[]): Escalation {
  return {
    cause: "draft",
    reason: "The draft is not a valid spec.",
    evidence: problems.map(({ message }) => message),
    choices: [DRAFT_AGAIN],
  };
}

export function specGone(pull: number, isMerged: boolean): Escalation {
  const fate = isMerged
    ? "was merged, but its files are no longer on the base branch"
    : "was closed without being merged";
  return {
    cause: SPEC_CLOSED,
    mark: pull,
    reason: `The spec (pull request ${pull}) ${fate}.`,
    evidence: [],
    choices: [DRAFT_AGAIN],
  };
}

export function mergedButInvalid(folder: string, problems: readonly string[]): Escalation {
  return {
    cause: "spec-invalid",
    reason: `The files in \`${folder}\` on the base branch do not make a valid contract.`,
    evidence: problems,
    choices: [{ id: RETRY, label: "Read them again, after you have mended them" }],
  };
}
