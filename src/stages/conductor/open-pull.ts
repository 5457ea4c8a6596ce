import { ADVICE, NARROW_SCOPE } from "../../spec/attempts.ts";
import type { RecordedVerdict } from "../../spec/outcome.ts";
import { answeredEscalations, openEscalation } from "../../thread/escalations.ts";
import { eventsIn, latestEvent, postWithKey, type Thread } from "../../thread/thread.ts";
import { abortsIn } from "./abort.ts";
import type { OpenPull } from "./progress.ts";

/** `verdict` is the one on its head, if there is one yet. */
export function openPullOf(
  { number, isFork }: { number: number; isFork: boolean },
  thread: Thread,
  verdict: RecordedVerdict | undefined,
): OpenPull {
  const record = latestEvent(thread, "attempts");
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
    alignment: eventsIn(thread, "verdict").findLast(({ alignment }) => alignment !== undefined)?.alignment,
    advice:
      isAdvised && !isHalted && !isFork
        ? { attempt: `${verdict.commit} ${record.total}`, text: record.advice }
        : undefined,
    amendments: [...narrowings, ...proposals].map(({ id, url, text }) => ({ id, url, text })),
    aborts: abortsIn(thread),
  };
}
