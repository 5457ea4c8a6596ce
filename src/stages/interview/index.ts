import { z } from "zod";
import type { Ports } from "../../config/ports.ts";
import { atStage, LABEL } from "../../core/labels.ts";
import type { Repo } from "../../core/repo.ts";
import type { Wanted } from "../../core/wanted.ts";
import type { Brief } from "../../spec/brief.ts";
import { WORK_TYPES } from "../../spec/types.ts";
import { commentsThatRan } from "../../thread/commands.ts";
import { answeredEscalations } from "../../thread/escalations.ts";
import { hashOf } from "../../thread/hash.ts";
import { latestEvent, STATUS, type Thread } from "../../thread/thread.ts";
import { assess, type Rating } from "./assess.ts";
import { assessedEvent, type Round, roundKey, roundsIn } from "./rounds.ts";
import { type GoalIssue, hear, wordsIn } from "./transcript.ts";
import { ASSUME, conclusionText, roundText, STALL, stall } from "./wording.ts";

export type InterviewFacts = { readonly issue: GoalIssue; readonly thread: Thread };

/** A smaller change of ambiguity is noise: what was said answered nothing. */
const NOTICEABLE = 0.05;

const concludedEvent = z.object({
  type: z.literal("concluded"),
  workType: z.enum(WORK_TYPES),
  assumptions: z.array(z.string()),
});

/** Asks the next round of questions, or concludes, or does nothing while nobody has said anything new. */
export async function interview({ issue, thread }: InterviewFacts, ports: Ports): Promise<Wanted[]> {
  if (isConcluded(thread)) return [];
  const stage = atStage(LABEL.interview);
  const stalls = answeredEscalations(thread, STALL);
  const isCutShort = stalls.at(-1)?.chosen === ASSUME || commentsThatRan(thread, "spec").length > 0;
  const input = hashOf([issue.title, issue.body, wordsIn(thread), stalls.length, ports.config.interview]);
  if (!isCutShort && latestEvent(thread, assessedEvent)?.input === input) return [stage];

  const { transcript, isAnswered, strayPicks } = await hear(issue, thread, ports.repo);
  const rating = await assess(transcript, ports);
  const { ambiguity, workType, assumptions, questions } = rating;
  const assessed = { type: "assessed", input, ambiguity };
  if (rating.isReady || isCutShort) {
    const events = [assessed, { type: "concluded", workType, assumptions }];
    return [{ kind: "comment", key: STATUS, text: conclusionText(rating), events }];
  }

  const rounds = roundsIn(thread);
  const last = rounds.at(-1);
  const counted = rounds.filter(({ round }) => round > (stalls.at(-1)?.mark ?? 0));
  const isOnlyTalk = last && counted.length > 0 && !isAnswered && Math.abs(ambiguity - last.ambiguity) < NOTICEABLE;
  if (isOnlyTalk) return [stage, { kind: "comment", key: last.post.record.key, events: [assessed] }];

  const reason = reasonToStop(counted, rating, ports.config.interview.maxRounds);
  if (reason) return [stage, { kind: "escalation", escalation: stall(reason, rating, last?.round ?? 0) }];

  const round = (last?.round ?? 0) + 1;
  const text = roundText(rating, { round, previousAmbiguity: last?.ambiguity, strayPicks, usesModel: ports.usesModel });
  const events = [assessed, { type: "asked", round, ambiguity, questions }];
  return [stage, { kind: "comment", key: roundKey(round), text, events }];
}

export function isConcluded(thread: Thread): boolean {
  return latestEvent(thread, concludedEvent) !== undefined;
}

/** What planning starts from, once the interview has concluded. It includes whatever has been said since. */
export async function briefOf({ issue, thread }: InterviewFacts, repo: Repo): Promise<Brief | undefined> {
  const conclusion = latestEvent(thread, concludedEvent);
  if (!conclusion) return undefined;
  const { transcript } = await hear(issue, thread, repo);
  return { ...transcript, workType: conclusion.workType, assumptions: conclusion.assumptions };
}

function reasonToStop(rounds: readonly Round[], { ambiguity }: Rating, maxRounds: number): string | undefined {
  if (rounds.length >= maxRounds)
    return `The interview has used its ${maxRounds === 1 ? "one round" : `${maxRounds} rounds`}.`;
  const twoRoundsAgo = rounds.at(-2);
  const isStuck =
    twoRoundsAgo && [ambiguity, rounds.at(-1)?.ambiguity ?? 0].every((later) => later > twoRoundsAgo.ambiguity - 0.01);
  return isStuck ? "Two rounds of answers have not made this clearer." : undefined;
}
