import type { Event } from "../../core/events.ts";
import { type Command, commentsThatRan } from "../../thread/commands.ts";
import { inBackticks } from "../../thread/markdown.ts";
import { eventsIn, latestEvent, type Thread } from "../../thread/thread.ts";
import { isNamed } from "./acceptance.ts";
import type { ManualTie } from "./types.ts";

const MAX_NAMED = 10;

/** The record of a `tie`, or why it is refused. A part of the test's name will do, and with one such test, none. */
export function tie({ argument, remark }: Command, thread: Thread): Event[] | string {
  const verdict = latestEvent(thread, "verdict");
  const [, target = "", words = ""] = /^`?([^\s:,`]*)`?[\s:,]*(?:to +)?(.*)$/.exec(argument) ?? [];
  const tags = (verdict?.criteria ?? []).map(({ tag }) => tag);
  const [subject, ...others] = tags.filter((tag) => target.toLowerCase() !== "all" && isNamed(tag, target));
  const names = (some: readonly string[]) => some.slice(0, MAX_NAMED).map(inBackticks).join(", ");
  if (tags.length === 0) return "No criterion is shown here to tie a test to.";
  if (subject === undefined || others.length > 0)
    return `Name one criterion, and then the test. These are due: ${names(tags)}.`;

  const turned = verdict?.turned ?? [];
  const wanted = words.replace(/^["'`“‘]|["'`”’]$/g, "").toLowerCase();
  const exact = turned.filter((name) => [name, name.split(" › ").at(-1)].some((one) => one?.toLowerCase() === wanted));
  const [test, ...more] = exact.length > 0 ? exact : turned.filter((name) => name.toLowerCase().includes(wanted));
  if (turned.length === 0) return "No test fails without this change, so none can be tied.";
  if (test === undefined || more.length > 0)
    return `Name one of the tests that fail without this change: ${names(turned)}.`;
  return [{ type: "tied", subject: `${subject} ${test}`, tag: subject, test, comment: remark.id }];
}

/** A record alone grants nothing: the comment must still be there, by a writer. */
export function tiesIn(thread: Thread): ManualTie[] {
  const remarks = commentsThatRan(thread, "tie");
  return eventsIn(thread, "tied").flatMap(({ tag, test, comment }) => {
    const by = remarks.find(({ id }) => id === comment)?.author;
    return by === undefined ? [] : [{ tag, test, by }];
  });
}
