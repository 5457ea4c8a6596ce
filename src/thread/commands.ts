import type { Event } from "../core/events.ts";
import { type CommandLine, parseCommands } from "./command-parser.ts";
import { hasRole } from "./rights.ts";
import { eventsIn, type Remark, type Thread } from "./thread.ts";
import { VERBS, type Verb } from "./verbs.ts";

export type Command = CommandLine & { readonly remark: Remark; readonly index: number };

export function answered({ remark, index, verb }: Command, answer: "reaction" | "reply"): Event {
  // A review has no reaction to outlast compaction, so each of its events has a subject of its own.
  const subject = [verb, answer, ...(remark.inReview ? [remark.id, index] : [])].join(" ");
  return { type: "command", subject, comment: remark.id, index, verb, by: remark.author, answer };
}

/** In the order typed. Once a comment's commands are answered, editing it adds none. */
export function unansweredCommands(thread: Thread): Command[] {
  const events = eventsIn(thread, "command");
  return thread.remarks.flatMap((remark) => {
    const done = events.filter((event) => event.comment === remark.id).map((event) => event.index);
    if (remark.isEdited && done.length > 0) return [];
    return parseCommands(remark.body)
      .map((line, index) => ({ ...line, remark, index }))
      .filter(({ index }) => !done.includes(index));
  });
}

/** One entry for each command that has been answered. */
export function answersIn(thread: Thread): { remark: Remark; didRun: boolean }[] {
  return eventsIn(thread, "command").flatMap(({ comment, answer }) => {
    const remark = thread.remarks.find(({ id }) => id === comment);
    return remark ? [{ remark, didRun: answer === "reaction" }] : [];
  });
}

/** The comments in which `verb` was carried out. A record alone grants nothing: the author must have the right. */
export function commentsThatRan(thread: Thread, verb: Verb): Remark[] {
  return acknowledged(thread, verb).filter((remark) => hasRole(remark.role, VERBS[verb].needs));
}

/** The comments in which `verb` was carried out, whoever wrote them. */
export function acknowledged(thread: Thread, verb: Verb): Remark[] {
  const ids = eventsIn(thread, "command")
    .filter((event) => event.answer === "reaction" && event.verb === verb)
    .map((event) => event.comment);
  return thread.remarks.filter((remark) => ids.includes(remark.id));
}
