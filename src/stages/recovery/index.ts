import type { Ports } from "../../config/ports.ts";
import type { Change } from "../../core/change.ts";
import { LABEL } from "../../core/labels.ts";
import type { Wanted } from "../../core/wanted.ts";
import { ADVICE, type Attempt, type Attempts, EXHAUSTED, type Failure, STUCK } from "../../spec/attempts.ts";
import { VERDICT } from "../../spec/outcome.ts";
import { answeredEscalations, escalationsIn, withdraw } from "../../thread/escalations.ts";
import { hashOf } from "../../thread/hash.ts";
import { md } from "../../thread/safe-text.ts";
import { latestEvent, postWithKey, type Thread } from "../../thread/thread.ts";
import type { Advice, AdviceInput } from "./advice.ts";
import { adviceStep } from "./advice-step.ts";
import { patternOf, personaFor } from "./pattern.ts";
import { adviceText, exhausted, fixTasks, GO_ON, NEW_APPROACH, stuckOffer } from "./wording.ts";

export type RecoveryFacts = {
  readonly thread: Thread;
  readonly commit: string;
  readonly changes: readonly Change[];
  readonly isGreen: boolean;
  /** Absent when the verdict is no attempt, whatever has changed. */
  readonly failure: Failure | undefined;
  readonly mayAskModel: boolean;
  /** Whether the contract is one that a pull request can amend. */
  readonly isAmendable: boolean;
};

/** Counts failed attempts, and answers them with the tech lead, then each persona once, then a person. */
export async function recover(facts: RecoveryFacts, ports: Ports): Promise<Wanted[]> {
  const { thread, failure } = facts;
  if (facts.isGreen) return recovered(thread);
  const recorded = latestEvent(thread, "attempts");
  const decision = answeredEscalations(thread).findLast(({ cause }) => cause === STUCK || cause === EXHAUSTED);
  const since = decision?.post.id ?? 0;
  const current = recorded?.since === since ? recorded : undefined;
  const isResumed = !current && (decision?.chosen === NEW_APPROACH || decision?.chosen === GO_ON);
  const edit = editIn(facts.changes);
  if (!failure || (edit === recorded?.edit && !isResumed)) return alarms(thread, current);

  const { score, shortfalls } = failure;
  const earlier = current?.attempts ?? [];
  const attempt: Attempt = { commit: facts.commit, score, failing: shortfalls.map(({ id }) => id) };
  const pattern = patternOf([...earlier, attempt]);
  const persona = pattern && personaFor(pattern, earlier);
  const failsAgain = shortfalls.some(({ id, kind }) => kind !== "check" && earlier.at(-1)?.failing.includes(id));
  const wantsApproach = isResumed && decision?.chosen === NEW_APPROACH;

  const tried = wantsApproach ? (recorded?.attempts ?? []) : earlier;
  const isAdvised = pattern ? persona !== undefined : failsAgain || wantsApproach;
  const given = isAdvised
    ? await advise({ ...failure, persona, attempts: [...tried, attempt] }, facts, ports)
    : undefined;
  // One proposal is enough for a person to look at.
  const advice =
    given && (facts.isAmendable && recorded?.amendment === undefined ? given : { ...given, amendment: "" });

  const record: Attempts = {
    type: "attempts",
    since,
    total: (recorded?.total ?? 0) + 1,
    edit,
    attempts: [...earlier, { ...attempt, persona, move: advice?.move }],
    isExhausted: pattern !== undefined && persona === undefined,
    advice: fixTasks(shortfalls, advice),
    narrowing: facts.isAmendable ? narrowingOf(failure) : undefined,
    amendment: recorded?.amendment ?? (advice?.amendment || undefined),
  };
  const text = advice && adviceText(advice, shortfalls, record.attempts, pattern);
  return [{ kind: "comment", key: text ? ADVICE : VERDICT, text, events: [record] }, ...alarms(thread, record)];
}

async function advise(
  stall: Omit<AdviceInput, "changes" | "roles">,
  { changes, mayAskModel }: RecoveryFacts,
  ports: Ports,
): Promise<Advice> {
  const step = adviceStep(stall.persona);
  const input = { ...stall, changes, roles: (await ports.roles()).map(({ name }) => name) };
  return mayAskModel && ports.usesModel ? ports.ask(step, input) : step.byRules(input);
}

/** These follow from the record alone, so a pass that dies after writing it leaves them to the next. */
function alarms(thread: Thread, record: Attempts | undefined): Wanted[] {
  const pattern = record && patternOf(record.attempts);
  if (!pattern) return [{ kind: "labels", remove: [LABEL.stuck] }];
  const unanswered = (cause: string) =>
    escalationsIn(thread).filter((raised) => raised.cause === cause && raised.isOpen);
  const stuck: Wanted = { kind: "labels", add: [LABEL.stuck] };
  if (unanswered(EXHAUSTED).length > 0) return [stuck];
  if (record.isExhausted) {
    const superseded = unanswered(STUCK).flatMap((offer) => withdraw(offer, "A later comment takes its place."));
    return [stuck, ...superseded, { kind: "escalation", escalation: exhausted(record) }];
  }
  return unanswered(STUCK).length > 0
    ? [stuck]
    : [stuck, { kind: "escalation", escalation: stuckOffer(pattern, record) }];
}

/** Takes back the labels and the questions of a stall that is over. */
export function standDown(thread: Thread, why: string): Wanted[] {
  const open = escalationsIn(thread).filter(({ cause, isOpen }) => isOpen && (cause === STUCK || cause === EXHAUSTED));
  return [...open.flatMap((raised) => withdraw(raised, why)), { kind: "labels", remove: [LABEL.stuck] }];
}

export function recovered(thread: Thread): Wanted[] {
  const recorded = latestEvent(thread, "attempts");
  const wanted = standDown(thread, "The contract is met.");
  if (!recorded || recorded.attempts.length === 0) return wanted;
  const events = [{ ...recorded, attempts: [], isExhausted: false, edit: "", advice: "" }];
  const text = postWithKey(thread, ADVICE) && md`The contract is met, so the advice that stood here no longer applies.`;
  return [...wanted, { kind: "comment", key: text ? ADVICE : VERDICT, text, events }];
}

/** Only the lines that are added and removed, which a rebase leaves as they are. */
function editIn(changes: readonly Change[]): string {
  return hashOf(changes.map(({ path, patch, content }) => [path, patch?.match(/^[+-].*/gm) ?? content]).sort());
}

/** Narrowing leaves what is met, so with nothing met it is not offered. */
function narrowingOf({ shortfalls, met }: Failure): string | undefined {
  const ids = shortfalls.filter(({ kind }) => kind === "criterion").map(({ id }) => id.replace(/\d+\./, ""));
  return met.length > 0 && ids.length > 0 ? ids.map((id) => `Remove ${id}.`).join(" ") : undefined;
}
