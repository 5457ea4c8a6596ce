import type { Event } from "../../core/events.ts";
import { type Command, commentsThatRan } from "../../thread/commands.ts";
import { inBackticks } from "../../thread/markdown.ts";
import { eventsIn, latestEvent, type Thread } from "../../thread/thread.ts";
import { isNamed, mayAccept } from "./acceptance.ts";
import type { ManualTie } from "./types.ts";

const MAX_NAMED = 10;

/** The record of a `tie`, or why it is refused. A part of the test's name will do, and with one such test, none. */
export function tie({ argument, remark }: Command, thread: Thread, author: string | undefined): Event[] | string {
  if (!mayAccept(remark, author))
    return "A pull request's author can tie a test on it only as an admin. Put the tag in the test's name, or ask another maintainer.";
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
  const wording = verdict?.criteria.find(({ tag }) => tag === subject)?.wording ?? "";
  return [{ type: "tied", subject: `${subject} ${test}`, tag: subject, wording, test, comment: remark.id }];
}

/** A record alone grants nothing: the comment must still be there, by someone who may accept. */
export function tiesIn(thread: Thread, author: string | undefined): ManualTie[] {
  const remarks = commentsThatRan(thread, "tie").filter((remark) => mayAccept(remark, author));
  return eventsIn(thread, "tied").flatMap(({ tag, wording, test, comment }) => {
    const by = remarks.find(({ id }) => id === comment)?.author;
    return by === undefined ? [] : [{ tag, wording, test, by }];
  });
}
