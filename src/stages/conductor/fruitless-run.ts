import type { Escalation } from "../../core/escalation.ts";
import { answeredEscalations } from "../../thread/escalations.ts";
import { eventsIn, type Thread } from "../../thread/thread.ts";
import type { TaskState } from "./progress.ts";

const AGAIN = "dispatch-again";
/** A run that succeeds may only have handed the task on, to an agent that opens its pull request a little later. */
const GRACE_MS = 15 * 60_000;

const causeFor = (task: string) => `no-pull ${task}`;

/** The last run that was started for a task, unless a person has been asked about it already. */
export function awaitedRun(thread: Thread, task: string): number | undefined {
  const id = eventsIn(thread, "run").findLast(({ subject }) => subject === task)?.id;
  return answeredEscalations(thread, causeFor(task)).some(({ mark }) => mark === id) ? undefined : id;
}

/** How often a person has had a task dispatched again. */
export function timesRetried(thread: Thread, task: string): number {
  return answeredEscalations(thread, causeFor(task)).filter(({ chosen }) => chosen === AGAIN).length;
}

export function questionAbout({ task, issue, fruitlessRun: run }: TaskState, now: Date): Escalation | undefined {
  if (!run || (run.hasSucceeded && now.getTime() - Date.parse(run.endedAt) < GRACE_MS)) return undefined;
  return {
    cause: causeFor(task.id),
    mark: run.id,
    reason: `The implementer's run for issue ${issue} ${run.hasSucceeded ? "has ended" : "did not succeed"}, and no open pull request closes that issue.`,
    evidence: [run.url],
    choices: [
      { id: AGAIN, label: "Dispatch it again" },
      { id: "wait", label: "Wait for a pull request from elsewhere" },
    ],
  };
}
