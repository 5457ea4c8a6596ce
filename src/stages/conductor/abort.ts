import type { Event } from "../../core/events.ts";
import { LABEL } from "../../core/labels.ts";
import type { Wanted } from "../../core/wanted.ts";
import { ABORT } from "../../spec/attempts.ts";
import type { Contract } from "../../spec/types.ts";
import { commentsThatRan } from "../../thread/commands.ts";
import { answeredEscalations } from "../../thread/escalations.ts";
import { eventsIn, latestEvent, STATUS, type Thread, tokensSpent } from "../../thread/thread.ts";
import { criteriaStates, type TaskState } from "./progress.ts";
import { retrospective } from "./wording.ts";

/** The comments in a goal's or a pull request's thread by which a maintainer asked to abort. */
export function abortsIn(thread: Thread): number[] {
  const chosen = answeredEscalations(thread).filter((raised) => raised.chosen === ABORT.id);
  const asked = [...commentsThatRan(thread, "abort"), ...chosen.map(({ post }) => post)].map(({ id }) => id);
  return [...asked, ...eventsIn(thread, "aborting").map(({ subject }) => Number(subject))];
}

/** A goal that is closed reads its pull requests no more, so it first records their requests as its own. */
export function adoptedAborts(thread: Thread, requests: readonly number[]): Event[] {
  const known = abortsIn(thread);
  return requests.filter((id) => !known.includes(id)).map((id) => ({ type: "aborting", subject: String(id) }));
}

/** What to record once the goal is aborted. Empty when each request has been carried out, so a goal can start again. */
export function pendingAborts(thread: Thread, requests: readonly number[]): Event[] {
  const done = eventsIn(thread, "aborted").map(({ subject }) => Number(subject));
  return requests.filter((id) => !done.includes(id)).map((id) => ({ type: "aborted", subject: String(id) }));
}

export function timesAborted(thread: Thread): number {
  return eventsIn(thread, "aborted").length;
}

/** The tasks that an abort closed, which are reopened when the goal is taken up again. */
export function shelvedTasks(thread: Thread): readonly string[] {
  return latestEvent(thread, "shelved")?.tasks ?? [];
}

export function shelvedRecord(tasks: readonly string[]): Event {
  return { type: "shelved", tasks };
}

export function abort(
  goal: number,
  thread: Thread,
  contract: Contract | undefined,
  tasks: readonly TaskState[],
): Wanted[] {
  const criteria = contract ? criteriaStates(contract, tasks) : [];
  const open = tasks.filter(({ isOpen }) => isOpen).map(({ task }) => task.id);
  const text = retrospective({ tasks, criteria, tokens: tokensSpent(thread) });
  return [
    { kind: "comment", key: STATUS, text, events: [shelvedRecord([...shelvedTasks(thread), ...open])] },
    ...tasks.flatMap(({ issue }) => dropTask(issue)),
    { kind: "state", issue: goal, state: "not-planned" },
    { kind: "labels", remove: Object.values(LABEL).toReversed() },
  ];
}

export function dropTask(issue: number): Wanted[] {
  return [
    { kind: "state", issue, state: "not-planned" },
    { kind: "labels", issue, remove: [LABEL.ready] },
  ];
}
