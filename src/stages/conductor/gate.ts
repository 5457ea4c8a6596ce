import type { Escalation } from "../../core/escalation.ts";
import type { Event } from "../../core/events.ts";
import type { Wanted } from "../../core/wanted.ts";
import { HOTFIX, INCIDENT } from "../../spec/added-tasks.ts";
import { answeredEscalations } from "../../thread/escalations.ts";
import { eventsIn, latestEvent, STATUS, type Thread } from "../../thread/thread.ts";
import type { CriterionState } from "./progress.ts";

const GATE = "phase-gate";
const WAIVE = "waive";

/** What a maintainer last answered at the gate. `reopening` is the event to record once tasks have been reopened. */
export function answerAtGate(thread: Thread): { isWaived: boolean; reopening?: Event } {
  const answer = answeredEscalations(thread, GATE).at(-1);
  // An answer speaks for what was unmet then, and not for a hotfix that came later.
  const isOutdated = answeredEscalations(thread, INCIDENT).some(
    ({ chosen, post }) => chosen === HOTFIX && post.id > (answer?.post.id ?? 0),
  );
  if (!answer || isOutdated) return { isWaived: false };
  if (answer.chosen === WAIVE) return { isWaived: true };
  const isDone = eventsIn(thread, "reopened").some(({ escalation }) => escalation === answer.post.id);
  return { isWaived: false, reopening: isDone ? undefined : { type: "reopened", escalation: answer.post.id } };
}

/** Every task is closed and criteria are unmet. That gets one follow-up, and after it a person. */
export function unmetAtGate(goal: number, thread: Thread, unmet: readonly CriterionState[]): Wanted[] {
  const criteria = unmet.map(({ id }) => id);
  // A merged pull request that a read has missed would look the same, so this is acted on only when seen twice.
  if (latestEvent(thread, "unmet")?.criteria.join() !== criteria.join()) {
    return [
      { kind: "comment", key: STATUS, events: [{ type: "unmet", criteria }] },
      { kind: "wake", item: goal },
    ];
  }
  if (latestEvent(thread, "follow-up")) return [{ kind: "escalation", escalation: stillUnmet(unmet) }];
  return [
    { kind: "state", issue: goal, state: "open" },
    { kind: "comment", key: STATUS, events: [{ type: "follow-up", criteria }] },
    { kind: "wake", item: goal },
  ];
}

function stillUnmet(unmet: readonly CriterionState[]): Escalation {
  return {
    cause: GATE,
    reason: "Every task is closed, but not every criterion is met.",
    evidence: unmet.map(
      ({ id, text, proof }) =>
        `${id} ${text} (${proof ? `pull request ${proof.pull}: ${proof.basis}` : "no pull request was merged for it"})`,
    ),
    choices: [
      { id: "reopen", label: "Reopen the tasks whose criteria are still unmet" },
      { id: WAIVE, label: "Close the goal anyway; the report shows what is unmet" },
    ],
  };
}
