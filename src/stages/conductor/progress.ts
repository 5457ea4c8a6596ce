import type { Event, EventOf } from "../../core/events.ts";
import type { EndedRun } from "../../core/items.ts";
import { tagFor } from "../../core/tags.ts";
import { FOLLOW_UP } from "../../spec/added-tasks.ts";
import { wordingOf } from "../../spec/criteria.ts";
import type { CriterionOutcome, RecordedVerdict } from "../../spec/outcome.ts";
import { satisfiesContract } from "../../spec/score.ts";
import type { Contract, ContractCriterion, Task } from "../../spec/types.ts";
import { hashOf } from "../../thread/hash.ts";
import { eventsIn, type Thread } from "../../thread/thread.ts";

/** A merged pull request that closed a task, with its verdict. */
export type Delivery = EventOf<"delivered">["deliveries"][number];

/** What an open pull request's own thread tells its goal. */
export type OpenPull = {
  readonly number: number;
  readonly standing: "green" | "needs-human" | "in-work";
  /** A link raises no event, so it may not know of the contract yet. */
  readonly isUnbound?: boolean;
  readonly alignment?: number;
  /** For the implementer, when its head has failed and it is to go on. `attempt` differs for each. */
  readonly advice?: { readonly attempt: string; readonly text: string };
  readonly amendments: readonly { readonly id: number; readonly url: string; readonly text: string }[];
  readonly aborts: readonly number[];
};

export type TaskState = {
  readonly task: Task;
  /** Its sub-issue, or the goal itself when the plan has one task. */
  readonly issue: number;
  readonly isOpen: boolean;
  readonly isAssigned: boolean;
  readonly pulls: readonly OpenPull[];
  readonly deliveries: readonly Delivery[];
  /** Merged pull requests whose verdict is still to come. */
  readonly awaited: readonly number[];
  /** The implementer's run for it, if that is over and no pull request has come of it. */
  readonly fruitlessRun?: EndedRun;
};

export type CriterionState = ContractCriterion &
  Pick<CriterionOutcome, "result" | "isMet"> & {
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
    const proof = own.findLast(({ isMet }) => isMet) ?? own.at(-1);
    return { ...criterion, result: proof?.result ?? "unproven", isMet: proof?.isMet ?? false, proof };
  });
}

export function isDelivered(
  { task, deliveries }: TaskState,
  criteria: readonly CriterionState[],
  threshold: number,
): boolean {
  return (
    (deliveries.length > 0 || task.id === FOLLOW_UP) &&
    satisfiesContract(
      criteria.filter(({ id }) => task.proves.includes(id)),
      threshold,
    )
  );
}

/** What was proved under a blocker that nobody waived may rest on that very blocker, so it does not count. */
export function deliveryOf(pull: number, { commit, alignment, criteria, blockers }: RecordedVerdict): Delivery {
  const basis = `merged while blocked by ${blockers.map(({ id }) => `\`${id}\``).join(", ")}`;
  const counted = criteria.map((outcome) =>
    blockers.length > 0 && outcome.isMet && outcome.result !== "accepted"
      ? { ...outcome, result: "unproven" as const, isMet: false, basis }
      : outcome,
  );
  return { pull, commit, alignment, criteria: counted };
}

export function deliveredRecord(contract: Contract, { task, deliveries }: TaskState): Event {
  return { type: "delivered", subject: task.id, terms: hashOfCriteria(contract, task), deliveries };
}

/** A record of delivery holds only while the task's criteria read as they did. */
export function recordedDeliveries(thread: Thread, contract: Contract, task: Task): readonly Delivery[] | undefined {
  const recorded = eventsIn(thread, "delivered").findLast(({ subject }) => subject === task.id);
  return recorded?.terms === hashOfCriteria(contract, task) ? recorded.deliveries : undefined;
}

/** The tests by which a goal's finished tasks were proved. */
export function provingTestsIn(thread: Thread) {
  const outcomes = eventsIn(thread, "delivered").flatMap(({ deliveries }) =>
    deliveries.flatMap(({ criteria }) => criteria),
  );
  return outcomes.flatMap(({ tag, provedBy = [] }) => provedBy.map((test) => ({ ...test, tag })));
}

export function hashOfCriteria({ criteria }: Contract, task: Task): string {
  return hashOf(
    criteria.filter(({ id }) => task.proves.includes(id)).map((criterion) => [wordingOf(criterion), criterion.weight]),
  );
}
