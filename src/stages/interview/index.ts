import type { Ports } from "../../config/ports.ts";
import type { Event } from "../../core/events.ts";
import { atStage, LABEL } from "../../core/labels.ts";
import type { Repo } from "../../core/repo.ts";
import type { Wanted } from "../../core/wanted.ts";
import type { Brief, Transcript } from "../../spec/brief.ts";
import { listedIn } from "../../spec/listed.ts";
import { ON_THE_SHORT_PATH } from "../../spec/quick.ts";
import { type Round, roundKey, roundsIn } from "../../spec/rounds.ts";
import { statedIn } from "../../spec/stated.ts";
import { commentsThatRan } from "../../thread/commands.ts";
import { answeredEscalations } from "../../thread/escalations.ts";
import { hashOf } from "../../thread/hash.ts";
import { latestEvent, STATUS, type Thread, timedEventsIn } from "../../thread/thread.ts";
import { assess, type Rating } from "./assess.ts";
import { type GoalIssue, hear, wordsIn } from "./transcript.ts";
import { ASSUME, conclusionText, roundText, STALL, stall } from "./wording.ts";

export type InterviewFacts = { readonly issue: GoalIssue; readonly thread: Thread };

/** A smaller change of ambiguity is noise: what was said answered nothing. */
const NOTICEABLE = 0.05;
const SILENT_DAYS = 7;
export const SILENCE_MS = SILENT_DAYS * 86_400_000;

/** Asks the next round of questions, or concludes, or does nothing while nobody has said anything new. */
export async function interview({ issue, thread }: InterviewFacts, ports: Ports): Promise<Wanted[]> {
  if (isConcluded(thread)) return unansweredRound(thread) ? afterSilence(thread, ports.now) : [];
  const stage = atStage(LABEL.interview);
  const stalls = answeredEscalations(thread, STALL);
  const isCutShort = isCutShortAfter(-1, thread);
  const input = hashOf([issue.title, issue.body, wordsIn(thread), stalls.length, ports.config.interview]);
  if (!isCutShort && latestEvent(thread, "assessed")?.input === input)
    return [stage, ...afterSilence(thread, ports.now)];

  const { transcript, isAnswered, strayPicks } = await hear(issue, thread, ports.repo);
  const rating = await assess(transcript, ports);
  const { ambiguity, workType, assumptions, questions } = rating;
  const assessed = { type: "assessed", input, ambiguity } as const;
  if (rating.isReady || isCutShort) {
    const isSmall =
      !isCutShort && roundsIn(thread).length === 0 && fitsOneComment(transcript, ports.config.shortPathUpTo);
    const events: Event[] = [assessed, { type: "concluded", workType, assumptions, isSmall: isSmall || undefined }];
    return [{ kind: "comment", key: STATUS, text: isSmall ? ON_THE_SHORT_PATH : conclusionText(rating), events }];
  }

  const rounds = roundsIn(thread);
  const last = rounds.at(-1);
  const counted = rounds.filter(({ round }) => round > (stalls.at(-1)?.mark ?? 0));
  const isOnlyTalk =
    last && counted.length > 0 && !isAnswered && Math.abs(ambiguity - (last.ambiguity ?? 1)) < NOTICEABLE;
  if (isOnlyTalk) return [stage, { kind: "comment", key: last.post.record.key, events: [assessed] }];

  const reason = reasonToStop(counted, rating, ports.config.interview.maxRounds);
  if (reason) return [stage, { kind: "escalation", escalation: stall(reason, questions, last?.round ?? 0) }];

  const round = (last?.round ?? 0) + 1;
  const text = roundText(rating, {
    earlier: last?.questions ?? [],
    previousAmbiguity: last?.ambiguity,
    strayPicks,
    unreadSpecs: transcript.namedSpecs.unread,
    usesModel: ports.usesModel,
  });
  const events: Event[] = [assessed, { type: "asked", round, ambiguity, questions }];
  return [stage, { kind: "comment", key: roundKey(round), text, events }];
}

/** It says what it wants in so few criteria that three files would be ceremony. */
function fitsOneComment(transcript: Transcript, limit: number): boolean {
  const listed = listedIn(transcript);
  const count = listed.criteria.length + statedIn(transcript, listed).length;
  return count > 0 && count <= limit && transcript.namedSpecs.files.length === 0;
}

export function isConcluded(thread: Thread): boolean {
  return latestEvent(thread, "concluded") !== undefined;
}

/** What planning starts from, once the interview has concluded. It includes whatever has been said since. */
export async function briefOf({ issue, thread }: InterviewFacts, repo: Repo): Promise<Brief | undefined> {
  const conclusion = latestEvent(thread, "concluded");
  if (!conclusion) return undefined;
  const { transcript } = await hear(issue, thread, repo);
  const skipped = roundsIn(thread).filter((round) => isLate(round) && !isRepliedTo(round, thread));
  return {
    ...transcript,
    workType: conclusion.workType,
    assumptions: [
      ...conclusion.assumptions,
      ...skipped.flatMap(({ questions }) => questions.map(({ assumption }) => assumption)),
    ],
    isCutShort: isCutShortAfter(-1, thread) || transcript.namedSpecs.files.length > 0,
    awaitsAnswer: unansweredRound(thread) !== undefined,
  };
}

function isCutShortAfter(comment: number, thread: Thread): boolean {
  const choices = answeredEscalations(thread, STALL).filter(({ chosen }) => chosen === ASSUME);
  return [...choices.map(({ post }) => post), ...commentsThatRan(thread, "spec")].some(({ id }) => id > comment);
}

function isLate({ ambiguity }: Round): boolean {
  return ambiguity === undefined;
}

function isRepliedTo({ post }: Round, thread: Thread): boolean {
  return wordsIn(thread).some(({ id }) => id > post.id);
}

/** The tech lead's question, while it waits. */
function unansweredRound(thread: Thread): Round | undefined {
  const last = roundsIn(thread).at(-1);
  return last && isLate(last) && !isRepliedTo(last, thread) && !isCutShortAfter(last.post.id, thread)
    ? last
    : undefined;
}

function afterSilence(thread: Thread, now: Date): Wanted[] {
  const last = roundsIn(thread).at(-1);
  const times = (["asked", "assessed", "chosen"] as const).flatMap((type) =>
    timedEventsIn(thread, type).map(({ at }) => at),
  );
  const silentMs = now.getTime() - Date.parse(times.sort().at(-1) ?? "");
  if (!last || !(silentMs >= SILENCE_MS)) return [];
  return [
    {
      kind: "escalation",
      escalation: stall(`Nobody has answered for ${SILENT_DAYS} days.`, last.questions, last.round),
    },
  ];
}

function reasonToStop(rounds: readonly Round[], { ambiguity }: Rating, maxRounds: number): string | undefined {
  if (rounds.length >= maxRounds)
    return `The interview has used its ${maxRounds === 1 ? "one round" : `${maxRounds} rounds`}.`;
  const twoRoundsAgo = rounds.at(-2)?.ambiguity;
  const isStuck =
    twoRoundsAgo !== undefined &&
    [ambiguity, rounds.at(-1)?.ambiguity ?? 0].every((later) => later > twoRoundsAgo - 0.01);
  return isStuck ? "Two rounds of answers have not made this clearer." : undefined;
}
