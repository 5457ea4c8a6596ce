import { z } from "zod";
import type { Choice, Escalation } from "../core/escalation.ts";
import { LABEL } from "../core/labels.ts";
import type { Wanted } from "../core/wanted.ts";
import { clip } from "./markdown.ts";
import { blocks, code, join, list, md, mention } from "./safe-text.ts";
import { eventsIn, type Post, type Thread } from "./thread.ts";

const HOLD: Choice = { id: "hold", label: "Hold until someone comments `/tl start`" };
const MAX_EVIDENCE = 10;

const raisedEvent = z.object({
  type: z.literal("escalated"),
  cause: z.string(),
  choices: z.array(z.object({ id: z.string(), label: z.string() })),
  evidence: z.array(z.string()).default([]),
  mark: z.number().optional(),
});
const chosenEvent = z.object({ type: z.literal("chosen"), choice: z.string() });

export type Raised = z.infer<typeof raisedEvent> & { readonly post: Post; readonly chosen: string | undefined };

function escalationsIn(thread: Thread): Raised[] {
  return thread.posts.flatMap((post) =>
    eventsIn([post], raisedEvent).map((raised) => ({
      ...raised,
      post,
      chosen: eventsIn([post], chosenEvent).at(-1)?.choice,
    })),
  );
}

/** A held escalation stays open: going on is still to be decided. */
export function openEscalation(thread: Thread): Raised | undefined {
  return escalationsIn(thread).find(({ chosen }) => chosen === undefined || chosen === HOLD.id);
}

export function answeredEscalations(thread: Thread, cause?: string): Raised[] {
  return escalationsIn(thread).filter(
    (raised) => raised.chosen !== undefined && raised.chosen !== HOLD.id && raised.cause === (cause ?? raised.cause),
  );
}

export function raise(thread: Thread, owner: string | undefined, escalation: Escalation): Wanted[] {
  const { cause, reason, evidence, mark } = escalation;
  const choices = [...escalation.choices, HOLD];
  const text = blocks(
    md`### A decision is needed`,
    join([owner !== undefined && md`${mention(owner)}:`, reason], " "),
    list([
      ...evidence.slice(0, MAX_EVIDENCE).map((item) => clip(item, 400)),
      evidence.length > MAX_EVIDENCE && `… and ${evidence.length - MAX_EVIDENCE} more`,
    ]),
    md`**Next:** someone with write access comments ${code("/tl choose N")}.`,
    join(
      choices.map((choice, index) => md`${index + 1}. ${choice.label}`),
      "\n",
    ),
  );
  const numbers = thread.posts.map((post) => Number(/^escalation-(\d+)$/.exec(post.record.key)?.[1] ?? 0));
  const key = `escalation-${Math.max(0, ...numbers) + 1}`;
  return [
    { kind: "labels", add: [LABEL.needsHuman] },
    {
      kind: "comment",
      key,
      text,
      events: [{ type: "escalated", cause, choices, mark, evidence: evidence.slice(0, MAX_EVIDENCE) }],
    },
  ];
}

export function decide(raised: Raised, choice: Choice, by: string): Wanted[] {
  const key = raised.post.record.key;
  const events = [{ type: "chosen", choice: choice.id, by }];
  if (choice.id === HOLD.id) {
    return [
      { kind: "labels", add: [LABEL.paused], remove: [LABEL.needsHuman] },
      { kind: "comment", key, events },
    ];
  }
  const [, ...question] = (raised.post.text.split("\n\n**Next:**")[0] ?? "").split("\n\n");
  const text = blocks(md`### Decided`, { markdown: question.join("\n\n") }, md`${code(by)} chose: ${choice.label}`);
  return [
    { kind: "comment", key, text, events },
    { kind: "labels", remove: [LABEL.needsHuman, LABEL.paused] },
  ];
}
