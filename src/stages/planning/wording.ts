import type { Escalation } from "../../core/escalation.ts";
import type { Problem } from "../../core/problem.ts";
import type { Markdown } from "../../core/wanted.ts";
import type { Analysis, Plan, Spec } from "../../spec/types.ts";
import { blocks, code, join, list, md, mention } from "../../thread/safe-text.ts";

export const SPEC_CLOSED = "spec-closed";

export function pullRequestBody(spec: Spec, plan: Plan, owner: string, usesModel: boolean): Markdown {
  const criteria = spec.criteria.map(({ id, text, kind, weight }) => {
    const notes = [kind !== "new" && kind, weight !== "essential" && weight].filter(Boolean).join(", ");
    return md`**${id}** ${text}${notes !== "" && md` _(${notes})_`}`;
  });
  const tasks = plan.tasks.map(
    ({ id, title, blockedBy }) =>
      md`**${id}** ${title}${blockedBy.length > 0 && md` _(after ${join(blockedBy, ", ")})_`}`,
  );
  return blocks(
    md`The spec for #${spec.issue}. Once it is merged, pull requests for that issue are held to these criteria:`,
    list(criteria),
    tasks.length > 1 && blocks(md`Each task becomes a sub-issue:`, list(tasks)),
    spec.assumptions.length > 0 && blocks(md`Assumed, because nobody said:`, list(spec.assumptions)),
    md`**Next:** ${mention(owner)}, merge to approve. To change something first, edit ${code("spec.md")} or ${code("plan.md")} on this branch, and the contract will follow.`,
    !usesModel && md`No model was used: the wording comes from the issue and its answers.`,
  );
}

export function awaitingReview(pull: number): Markdown {
  return blocks(
    md`### The spec is ready for review`,
    md`**Next:** read #${pull}, and merge it to approve the contract.`,
  );
}

export function editsNeedWork(pull: number, faults: readonly string[]): Markdown {
  return blocks(md`### The edited spec does not pass review`, list(faults), md`**Next:** mend that in #${pull}.`);
}

const RETRY = { id: "retry", label: "Draft again, after you have edited the issue or commented" } as const;

export function infeasible({ direction, risks }: Analysis): Escalation {
  return {
    cause: "infeasible",
    reason: "The analysis finds that this cannot be built as specified.",
    evidence: [direction, ...risks],
    choices: [RETRY],
  };
}

export function planRejected(tries: number, faults: readonly string[]): Escalation {
  return {
    cause: "plan-rejected",
    reason: `No plan passed review in ${tries} tries. A narrower scope or plainer criteria may help. The last review found:`,
    evidence: faults,
    choices: [RETRY],
  };
}

export function unreadableDraft(problems: readonly Problem[]): Escalation {
  return {
    cause: "draft",
    reason: "The draft is not a valid spec.",
    evidence: problems.map(({ message }) => message),
    choices: [RETRY],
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
    choices: [RETRY],
  };
}

export function mergedButInvalid(folder: string, problems: readonly string[]): Escalation {
  return {
    cause: "spec-invalid",
    reason: `The files in \`${folder}\` on the base branch do not make a valid contract.`,
    evidence: problems,
    choices: [{ id: "retry", label: "Read them again, after you have mended them" }],
  };
}
