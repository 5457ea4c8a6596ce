import type { Event } from "../../core/events.ts";
import { LABEL } from "../../core/labels.ts";
import type { Wanted } from "../../core/wanted.ts";
import { type Command, commentsThatRan } from "../../thread/commands.ts";
import { decide, openEscalation } from "../../thread/escalations.ts";
import { latestEvent, type Thread } from "../../thread/thread.ts";
import type { Subject } from "../facts.ts";
import type { Handler, Outcome } from "./command.ts";

export const start: Handler = (subject, command) => {
  const { item, thread } = subject;
  if (subject.kind !== "goal")
    return resume(subject, command) ?? "This is not paused, and only an issue can start a goal.";
  const isHeldWhileDone = item.labels.has(LABEL.done) && item.labels.has(LABEL.paused);
  if (!item.isOpen && !item.labels.has(LABEL.building) && !isHeldWhileDone)
    return "This issue is closed. Reopen it first.";
  const resumed = resume(subject, command) ?? [];
  if (typeof resumed === "string") return resumed;
  const isFresh = command.verb === "start" && subject.stage.at === "untracked" && thread.posts.length === 0;
  return [...begin(thread, command.remark.author, isFresh ? [LABEL.interview] : []), ...resumed];
};

/** Whoever first starts a goal owns it. A guess stands only until the command that started it is seen. */
export function begin(thread: Thread, owner: string, labels: readonly string[] = []): Wanted[] {
  const started = latestEvent(thread, "started");
  const events: Event[] = !started || started.isGuess ? [{ type: "started", owner }] : [];
  return [
    { kind: "record", events },
    { kind: "labels", add: [LABEL.tracked, ...labels] },
  ];
}

/** Nothing when the item is not halted. */
function resume({ item, thread }: Subject, { remark }: Command): Outcome | undefined {
  const escalation = openEscalation(thread);
  const goOn = escalation?.choices[0];
  if (escalation && escalation.chosen === undefined)
    return "A decision is needed first: answer it with `/tl choose N`.";
  if (escalation && goOn) return decide(escalation, goOn, remark.author);
  const lastRan = (verb: "start" | "stop") => commentsThatRan(thread, verb).at(-1)?.id ?? 0;
  const isStopped = lastRan("stop") > lastRan("start");
  const halts = [LABEL.paused, LABEL.needsHuman].filter(
    (label) => item.labels.has(label) || (label === LABEL.paused && isStopped),
  );
  return halts.length > 0 ? [{ kind: "labels", remove: halts, isCommanded: true }] : undefined;
}
