import { z } from "zod";
import { wordingOf } from "../../spec/criteria.ts";
import { type CriterionOutcome, criterionOutcome } from "../../spec/outcome.ts";
import { isMet, satisfiesContract } from "../../spec/score.ts";
import { tagFor } from "../../spec/tags.ts";
import type { Contract, ContractCriterion, Task } from "../../spec/types.ts";

const deliverySchema = z.object({ pull: z.number(), commit: z.string(), criteria: z.array(criterionOutcome) });

/** A merged pull request that closed a task, with its verdict. */
export type Delivery = z.infer<typeof deliverySchema>;

/** Kept once a task's criteria are met, so that its pull requests need not be read again. */
export const deliveredEvent = z.object({
  type: z.literal("delivered"),
  subject: z.string(),
  deliveries: z.array(deliverySchema),
});

export type TaskState = {
  readonly task: Task;
  /** Its sub-issue, or the goal itself when the plan has one task. */
  readonly issue: number;
  readonly isOpen: boolean;
  readonly deliveries: readonly Delivery[];
  /** Merged pull requests whose verdict is still to come. */
  readonly awaited: readonly number[];
};

export type CriterionState = ContractCriterion &
  Pick<CriterionOutcome, "result"> & {
    readonly proof?: { readonly basis: string; readonly pull: number; readonly commit: string };
  };

export function criteriaStates(contract: Contract, tasks: readonly TaskState[]): CriterionState[] {
  const outcomes = tasks.flatMap(({ deliveries }) =>
    deliveries.flatMap(({ pull, commit, criteria }) => criteria.map((outcome) => ({ ...outcome, pull, commit }))),
  );
  return contract.criteria.map((criterion) => {
    const own = outcomes.filter(
      ({ tag, wording }) => tag === tagFor(contract.issue, criterion.id) && wording === wordingOf(criterion),
    );
    const proof = own.findLast(({ result }) => isMet(result)) ?? own.at(-1);
    return { ...criterion, result: proof?.result ?? "unproven", proof };
  });
}

export function isDelivered(
  { task, deliveries }: TaskState,
  criteria: readonly CriterionState[],
  threshold: number,
): boolean {
  return (
    deliveries.length > 0 &&
    satisfiesContract(
      criteria.filter((criterion) => criterion.task === task.id),
      threshold,
    )
  );
}
