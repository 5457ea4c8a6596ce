import { ADVICE, attemptsEvent, NARROW_SCOPE } from "../../spec/attempts.ts";
import { type RecordedVerdict, verdictEvent } from "../../spec/outcome.ts";
import { answeredEscalations, openEscalation } from "../../thread/escalations.ts";
import { eventsIn, latestEvent, postWithKey, type Thread } from "../../thread/thread.ts";
import { abortsIn } from "./abort.ts";

/** What an open pull request's own thread tells its goal. */
export type OpenPull = {
  readonly number: number;
  readonly standing: "green" | "needs-human" | "in-work";
  readonly alignment?: number;
  /** For the implementer, when its head has failed and it is to go on. `attempt` differs for each. */
  readonly advice?: { readonly attempt: string; readonly text: string };
  readonly amendments: readonly { readonly id: number; readonly url: string; readonly text: string }[];
  readonly aborts: readonly number[];
};

/** `verdict` is the one on its head, if there is one yet. */
export function openPullOf(
  { number, isFork }: { number: number; isFork: boolean },
  thread: Thread,
  verdict: RecordedVerdict | undefined,
): OpenPull {
  const record = latestEvent(thread, attemptsEvent);
  const isHalted = openEscalation(thread) !== undefined;
  const isAdvised =
    record && verdict?.state === "failure" && record.attempts.at(-1)?.commit === verdict.commit && !record.isExhausted;
  const narrowings = answeredEscalations(thread)
    .filter(({ chosen }) => chosen === NARROW_SCOPE)
    .map(({ post, choices }) => ({ ...post, text: choices.find(({ id }) => id === NARROW_SCOPE)?.label ?? "" }));
  const advice = postWithKey(thread, ADVICE);
  const proposals = advice && record?.amendment ? [{ ...advice, text: record.amendment }] : [];
  return {
    number,
    standing: isHalted ? "needs-human" : verdict?.state === "success" ? "green" : "in-work",
    // A push does not make the goal forget how well the last one kept to the plan.
    alignment: eventsIn(thread.posts, verdictEvent).findLast(({ alignment }) => alignment !== undefined)?.alignment,
    advice:
      isAdvised && !isHalted && !isFork
        ? { attempt: `${verdict.commit} ${record.total}`, text: record.advice }
        : undefined,
    amendments: [...narrowings, ...proposals].map(({ id, url, text }) => ({ id, url, text })),
    aborts: abortsIn(thread),
  };
}
