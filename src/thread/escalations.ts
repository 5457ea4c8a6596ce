import type { Choice, Escalation } from "../core/escalation.ts";
import type { Event, EventOf } from "../core/events.ts";
import { LABEL } from "../core/labels.ts";
import type { Markdown, Wanted } from "../core/wanted.ts";
import { clip } from "./markdown.ts";
import { blocks, code, join, list, md, mention } from "./safe-text.ts";
import { eventsIn, type Post, type Thread } from "./thread.ts";

const HOLD: Choice = { id: "hold", label: "Hold until someone comments `/tl start`" };
const WITHDRAWN = "withdrawn";
const MAX_EVIDENCE = 10;

export type Raised = EventOf<"escalated"> & {
  readonly post: Post;
  readonly chosen: string | undefined;
  /** A held escalation stays open: going on is still to be decided. */
  readonly isOpen: boolean;
};

export function escalationsIn(thread: Thread): Raised[] {
  return thread.posts.flatMap((post) => {
    const chosen = eventsIn(post, "chosen").at(-1)?.choice;
    const isOpen = chosen === undefined || chosen === HOLD.id;
    return eventsIn(post, "escalated").map((raised) => ({ ...raised, post, chosen, isOpen }));
  });
}

/** The one that halts the item. An offer halts nothing unless it is held. */
export function openEscalation(thread: Thread): Raised | undefined {
  return escalationsIn(thread).find(({ isOpen, isOffer, chosen }) => isOpen && (!isOffer || chosen !== undefined));
}

export function answeredEscalations(thread: Thread, cause?: string): Raised[] {
  return escalationsIn(thread).filter(
    (raised) => !raised.isOpen && raised.chosen !== WITHDRAWN && raised.cause === (cause ?? raised.cause),
  );
}

export function raise(thread: Thread, owner: string | undefined, escalation: Escalation): Wanted[] {
  const { cause, reason, evidence, mark, isOffer } = escalation;
  const choices = [...escalation.choices, HOLD];
  const text = blocks(
    isOffer ? md`### This looks stuck` : md`### A decision is needed`,
    join([owner !== undefined && md`${mention(owner)}:`, reason], " "),
    list([
      ...evidence.slice(0, MAX_EVIDENCE).map((item) => clip(item, 400)),
      evidence.length > MAX_EVIDENCE && `… and ${evidence.length - MAX_EVIDENCE} more`,
    ]),
    md`**Next:** ${isOffer && md`push again, or `}someone with write access comments ${code("/tl choose N")}.`,
    join(
      choices.map((choice, index) => md`${index + 1}. ${choice.label}`),
      "\n",
    ),
  );
  const numbers = thread.posts.map((post) => Number(/^escalation-(\d+)$/.exec(post.record.key)?.[1] ?? 0));
  const key = `escalation-${Math.max(0, ...numbers) + 1}`;
  return [
    { kind: "labels", add: isOffer ? [] : [LABEL.needsHuman] },
    {
      kind: "comment",
      key,
      text,
      events: [{ type: "escalated", cause, choices, mark, isOffer, evidence: evidence.slice(0, MAX_EVIDENCE) }],
    },
  ];
}

/** The record comes last, here and in `withdraw`, so that a pass which is cut short is taken up again. */
export function decide(raised: Raised, choice: Choice, by: string): Wanted[] {
  const key = raised.post.record.key;
  const events: Event[] = [{ type: "chosen", choice: choice.id, by }];
  if (choice.id === HOLD.id) {
    return [
      { kind: "labels", add: [LABEL.paused], remove: [LABEL.needsHuman] },
      { kind: "comment", key, events },
    ];
  }
  const text = blocks(md`### Decided`, questionOf(raised), md`${code(by)} chose: ${choice.label}`);
  return [
    { kind: "labels", remove: [LABEL.needsHuman, LABEL.paused], isCommanded: raised.chosen === HOLD.id },
    { kind: "comment", key, text, events },
  ];
}

/** Takes back a question that events have answered. */
export function withdraw(raised: Raised, why: string): Wanted[] {
  const text = blocks(md`### No decision is needed here`, questionOf(raised), why);
  return [
    raised.chosen === HOLD.id
      ? { kind: "labels", remove: [LABEL.paused], isCommanded: true }
      : { kind: "labels", remove: raised.isOffer ? [] : [LABEL.needsHuman] },
    { kind: "comment", key: raised.post.record.key, text, events: [{ type: "chosen", choice: WITHDRAWN }] },
  ];
}

function questionOf({ post }: Raised): Markdown {
  return { markdown: (post.text.split("\n\n**Next:**")[0] ?? "").split("\n\n").slice(1).join("\n\n") };
}
