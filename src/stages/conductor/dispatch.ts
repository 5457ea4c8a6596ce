import type { Escalation } from "../../core/escalation.ts";
import { LABEL } from "../../core/labels.ts";
import type { Wanted } from "../../core/wanted.ts";
import { isHotfix, isPlanned } from "../../spec/added-tasks.ts";
import { criticalPath } from "../../spec/task-graph.ts";
import type { Contract, Task } from "../../spec/types.ts";
import { answeredEscalations } from "../../thread/escalations.ts";
import { eventsIn, latestEvent, STATUS, type Thread } from "../../thread/thread.ts";
import { timesAborted } from "./abort.ts";
import { questionAbout, timesRetried } from "./fruitless-run.ts";
import { hashOfCriteria, recordedDeliveries, type TaskState } from "./progress.ts";

const MAX_UNFINISHED = 3;
const MAX_UNATTENDED = 100;

type Order = { readonly subject: string; readonly about: string; readonly inputs: { readonly [name: string]: string } };

export type Workload = {
  readonly contract: Contract;
  readonly thread: Thread;
  readonly tasks: readonly TaskState[];
  readonly ready: readonly TaskState[];
};

/** A team pays off only on a plan that is wide and shallow. */
export function modeOf(thread: Thread, tasks: readonly Task[]): "solo" | "team" {
  const chosen = latestEvent(thread, "mode")?.mode ?? "auto";
  if (chosen !== "auto") return chosen;
  const planned = tasks.filter(isPlanned).map((task) => ({ ...task, hours: 1 }));
  const isWide = planned.length >= 6 && planned.filter(({ blockedBy }) => blockedBy.length === 0).length >= 3;
  return isWide && criticalPath(planned).length <= 2 ? "team" : "solo";
}

/** Hands the implementer each ready task once, and each failed attempt's advice once. */
export function dispatch(
  workload: Workload,
  workflow: string,
  now: Date,
): { wanted: Wanted[]; handedOut: TaskState[] } {
  const { contract, thread, tasks, ready } = workload;
  const events = eventsIn(thread, "dispatch");
  const lastOf = ({ subject }: Pick<Order, "subject">) => events.findLast((event) => event.subject === subject);
  const wasSent = (order: Order) => lastOf(order)?.about === order.about && lastOf(order)?.isSent === true;
  const orderFor = ({ task, issue, deliveries }: TaskState): Order => ({
    subject: task.id,
    about: `${hashOfCriteria(contract, task)} ${deliveries.length} ${timesAborted(thread) + timesRetried(thread, task.id)}`,
    inputs: { issue: String(issue) },
  });

  const undone = ready.filter(({ task }) => !recordedDeliveries(thread, contract, task));
  const handedOut = undone.filter((state) => wasSent(orderFor(state)));
  const [escalation] = handedOut.flatMap((state) => questionAbout(state, now) ?? []);
  if (escalation) return { wanted: [{ kind: "escalation", escalation }], handedOut };
  const waiting = undone.filter((state) => !handedOut.includes(state) && !state.isAssigned && state.pulls.length === 0);
  const isTeam =
    modeOf(
      thread,
      tasks.map(({ task }) => task),
    ) === "team";
  const isHeldBack = ({ task }: TaskState) =>
    !isHotfix(task) &&
    (undone.some((other) => isHotfix(other.task)) ||
      handedOut.some((other) => !isTeam || shareAFile(task, other.task)));
  const orders: Order[] = [];
  for (const state of waiting) {
    if (isHeldBack(state)) continue;
    handedOut.push(state);
    orders.push(orderFor(state));
  }

  // A pull request on a task that was never handed out is a person's, and no agent is set on it.
  for (const { issue, pulls } of tasks.filter(({ task, isOpen }) => isOpen && lastOf({ subject: task.id }))) {
    for (const { number, advice } of pulls) {
      const inputs = { issue: String(issue), pull: String(number), advice: advice?.text ?? "" };
      const order = { subject: `pull ${number}`, about: advice?.attempt ?? "", inputs };
      if (advice && !wasSent(order) && !orders.some(({ subject }) => subject === order.subject)) orders.push(order);
    }
  }
  return { wanted: send(orders, workflow, thread), handedOut };
}

/** GitHub cannot be asked whether a dispatch arrived, so each is recorded before and after. */
function send(orders: readonly Order[], workflow: string, thread: Thread): Wanted[] {
  const word = `${thread.remarks.at(-1)?.id} ${answeredEscalations(thread).length}`;
  const unattended = eventsIn(thread, "dispatch").filter((event) => event.word === word);
  let count = Math.max(0, ...unattended.map((event) => event.count));
  const wanted: Wanted[] = [];
  for (const { subject, about, inputs } of orders) {
    const tries = unattended.findLast((event) => event.subject === subject && event.about === about)?.tries ?? 0;
    if (tries >= MAX_UNFINISHED) return [...wanted, { kind: "escalation", escalation: neverSent(workflow, subject) }];
    if (count >= MAX_UNATTENDED)
      return [...wanted, { kind: "escalation", escalation: runaway() }, { kind: "labels", add: [LABEL.paused] }];
    count += 1;
    const record = (isSent: boolean): Wanted => ({
      kind: "comment",
      key: STATUS,
      events: [{ type: "dispatch", subject, about, isSent, word, tries: tries + 1, count }],
    });
    wanted.push(record(false), { kind: "dispatch", subject, workflow, inputs }, record(true));
  }
  return wanted;
}

function shareAFile(one: Task, other: Task): boolean {
  return one.files.some(({ path }) => other.files.some((file) => file.path === path));
}

function neverSent(workflow: string, subject: string): Escalation {
  return {
    cause: "dispatch",
    reason: `${MAX_UNFINISHED} tries to dispatch \`${workflow}\` for ${subject} have not finished. It must be on the default branch, and take the inputs \`issue\`, \`pull\` and \`advice\`.`,
    evidence: [],
    choices: [{ id: "go-on", label: "Try again" }],
  };
}

function runaway(): Escalation {
  return {
    cause: "runaway",
    reason: `The implementer has been dispatched ${MAX_UNATTENDED} times with no word from a person, so this goal is paused.`,
    evidence: [],
    choices: [{ id: "go-on", label: `Go on, for up to ${MAX_UNATTENDED} more` }],
  };
}
