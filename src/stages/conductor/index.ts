import { z } from "zod";
import type { Config } from "../../config/schema.ts";
import { atStage, LABEL } from "../../core/labels.ts";
import type { Wanted } from "../../core/wanted.ts";
import { satisfiesContract } from "../../spec/score.ts";
import type { Contract } from "../../spec/types.ts";
import { answeredEscalations } from "../../thread/escalations.ts";
import { eventsIn, STATUS, type Thread, tokensSpent } from "../../thread/thread.ts";
import { criteriaStates, deliveredRecord, isDelivered, recordedDeliveries, type TaskState } from "./progress.ts";
import { closingReport, GATE, statusText, unmetAtGate, WAIVE } from "./wording.ts";

export type ConductorFacts = {
  readonly contract: Contract;
  readonly thread: Thread;
  readonly tasks: readonly TaskState[];
};

const reopenedEvent = z.object({ type: z.literal("reopened"), escalation: z.number() });

/** Closes delivered tasks, marks the ready ones, keeps the status comment, and closes the goal at its phase gate. */
export function conduct({ contract, thread, tasks: observed }: ConductorFacts, config: Config): Wanted[] {
  const goal = contract.issue;
  const threshold = config.verdict.successThreshold;
  const criteria = criteriaStates(contract, observed);
  // A task is closed once, when its delivery is first seen, so a person who reopens it is not overruled.
  const delivered = observed.filter(
    (state) => !recordedDeliveries(thread, contract, state.task) && isDelivered(state, criteria, threshold),
  );

  const answer = answeredEscalations(thread, GATE).at(-1);
  const isReopening =
    answer &&
    answer.chosen !== WAIVE &&
    !eventsIn(thread.posts, reopenedEvent).some(({ escalation }) => escalation === answer.post.id);
  const unmet = criteria.filter(({ isMet }) => !isMet);
  const isSatisfied = satisfiesContract(criteria, threshold);
  const reopened =
    isReopening && !isSatisfied
      ? observed.filter(({ task }) => unmet.some((criterion) => criterion.task === task.id))
      : [];

  const tasks = observed.map((state) => ({
    ...state,
    isOpen: reopened.includes(state) || (state.isOpen && !delivered.includes(state)),
  }));
  const open = tasks.filter(({ isOpen }) => isOpen);
  const ready = open.filter(({ task }) => !open.some((other) => task.blockedBy.includes(other.task.id)));
  const progress = { goal, tasks, ready, criteria, tokens: tokensSpent(thread) };

  const taskWrites = tasks.flatMap((state): Wanted[] => [
    { kind: "state", issue: state.issue, state: state.isOpen ? "open" : "closed" },
    { kind: "labels", issue: state.issue, [ready.includes(state) ? "add" : "remove"]: [LABEL.ready] },
  ]);
  const events = [
    ...delivered.map((state) => deliveredRecord(contract, state)),
    ...(isReopening ? [{ type: "reopened", escalation: answer.post.id }] : []),
  ];

  if (open.length === 0 && (isSatisfied || answer?.chosen === WAIVE)) {
    const report: Wanted = { kind: "comment", key: STATUS, text: closingReport(progress), events };
    return [...taskWrites, report, { kind: "state", issue: goal, state: "closed" }, atStage(LABEL.done)];
  }
  const status: Wanted[] = [
    ...taskWrites,
    atStage(LABEL.building),
    { kind: "comment", key: STATUS, text: statusText(progress), events },
  ];
  const isAtGate = open.length === 0 && tasks.every(({ awaited }) => awaited.length === 0);
  return isAtGate ? [...status, { kind: "escalation", escalation: unmetAtGate(unmet) }] : status;
}
