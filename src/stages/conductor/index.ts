import type { Ports } from "../../config/ports.ts";
import { atStage, LABEL } from "../../core/labels.ts";
import type { Wanted } from "../../core/wanted.ts";
import { satisfiesContract } from "../../spec/score.ts";
import type { ContractInForce } from "../../spec/types.ts";
import { STATUS, type Thread, tokensSpent } from "../../thread/thread.ts";
import { shelvedRecord, shelvedTasks } from "./abort.ts";
import { adherenceOf, watchAdherence } from "./adherence.ts";
import { dispatch, modeOf } from "./dispatch.ts";
import { answerAtGate, unmetAtGate } from "./gate.ts";
import type { Incident } from "./incidents.ts";
import { criteriaStates, deliveredRecord, isDelivered, recordedDeliveries, type TaskState } from "./progress.ts";
import { amendedTasks, contractRecord } from "./sub-issues.ts";
import { closingReport, statusText } from "./wording.ts";

export type ConductorFacts = {
  readonly inForce: ContractInForce;
  readonly thread: Thread;
  readonly tasks: readonly TaskState[];
  readonly incidents: readonly Incident[];
  /** Files whose language is the one in which the tests will be written. */
  readonly paths: readonly string[];
  /** The pull request of an amendment that awaits its merge. */
  readonly amendment?: number;
};

/** Closes delivered tasks, hands out the ready ones, keeps the status comment, and closes the goal at its phase gate. */
export function conduct(facts: ConductorFacts, ports: Ports): Wanted[] {
  const { inForce, thread, tasks: observed } = facts;
  const { contract } = inForce;
  const goal = contract.issue;
  const { implementer, verdict } = ports.config;
  const criteria = criteriaStates(contract, observed);
  const unmet = criteria.filter(({ isMet }) => !isMet);
  const isSatisfied = satisfiesContract(criteria, verdict.successThreshold);

  // A task is closed once, when its delivery is first seen, so a person who reopens it is not overruled.
  const delivered = observed.filter(
    (state) =>
      !recordedDeliveries(thread, contract, state.task) && isDelivered(state, criteria, verdict.successThreshold),
  );
  const { isWaived, reopening } = answerAtGate(thread);
  const amended = amendedTasks(inForce, thread);
  const shelved = shelvedTasks(thread);
  const isReopened = ({ task }: TaskState) =>
    shelved.includes(task.id) ||
    (unmet.some((criterion) => criterion.task === task.id) &&
      ((reopening && !isSatisfied) || amended.includes(task.id)));
  const tasks = observed.map((state) => ({
    ...state,
    isOpen: !delivered.includes(state) && (state.isOpen || isReopened(state)),
  }));
  const open = tasks.filter(({ isOpen }) => isOpen);
  const ready = open.filter(({ task }) => !open.some((other) => task.blockedBy.includes(other.task.id)));

  const taskWrites = tasks.flatMap((state): Wanted[] => {
    const { issue, isOpen } = state;
    const labels: Wanted = { kind: "labels", issue, [ready.includes(state) ? "add" : "remove"]: [LABEL.ready] };
    const mustStayOpen = issue === goal && open.length > 0;
    return [{ kind: "state", issue, state: isOpen || mustStayOpen ? "open" : "closed" }, labels];
  });
  const events = [
    ...delivered.map((state) => deliveredRecord(contract, state)),
    ...contractRecord(inForce, thread),
    ...(reopening ? [reopening] : []),
    ...(shelved.length > 0 ? [shelvedRecord([])] : []),
  ];
  const progress = { tasks, criteria, tokens: tokensSpent(thread) };
  const isFinished = open.length === 0 && facts.amendment === undefined;
  if (isFinished && (isSatisfied || isWaived)) {
    const report: Wanted = { kind: "comment", key: STATUS, text: closingReport(progress), events };
    return [...taskWrites, report, { kind: "state", issue: goal, state: "closed" }, atStage(LABEL.done)];
  }

  const adherence = adherenceOf(tasks);
  const orders =
    implementer === undefined ? undefined : dispatch({ contract, thread, tasks, ready }, implementer, ports.now);
  const mode = orders && modeOf(thread, inForce.plan.tasks);
  const text = statusText({ ...facts, ...progress, goal, ready, adherence, mode, handedOut: orders?.handedOut ?? [] });
  const status: Wanted[] = [...taskWrites, atStage(LABEL.building), { kind: "comment", key: STATUS, text, events }];
  const isAtGate = isFinished && tasks.every(({ awaited }) => awaited.length === 0);
  if (isAtGate) return [...status, ...unmetAtGate(goal, thread, unmet)];
  const watch = watchAdherence(adherence, thread, ports);
  const isHalting = watch.some(({ kind }) => kind === "escalation");
  return [...status, ...watch, ...(isHalting ? [] : (orders?.wanted ?? []))];
}
