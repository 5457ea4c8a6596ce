import type { Ports } from "../../config/ports.ts";
import type { Wanted } from "../../core/wanted.ts";
import { ABORT } from "../../spec/attempts.ts";
import { answeredEscalations } from "../../thread/escalations.ts";
import { latestEvent, STATUS, type Thread } from "../../thread/thread.ts";
import type { TaskState } from "./progress.ts";

const ESCALATE_BELOW = 0.5;
export const GRACE_MS = 86_400_000;
const ADHERENCE = "adherence";

/** The mean alignment of the goal's pull requests, once there are two. */
export function adherenceOf(tasks: readonly TaskState[]): number | undefined {
  const byPull = new Map(
    tasks.flatMap(({ deliveries, pulls }) => [
      ...deliveries.map(({ pull, alignment }) => [pull, alignment] as const),
      ...pulls.map(({ number, alignment }) => [number, alignment] as const),
    ]),
  );
  const alignments = [...byPull.values()].filter((alignment) => alignment !== undefined);
  return alignments.length < 2 ? undefined : alignments.reduce((sum, alignment) => sum + alignment) / alignments.length;
}

/** Without a model the plan's files are guesses and nothing can justify another, so no person is called over them. */
export function watchAdherence(
  adherence: number | undefined,
  thread: Thread,
  { now, usesModel }: Pick<Ports, "now" | "usesModel">,
): Wanted[] {
  const answers = answeredEscalations(thread, ADHERENCE).length;
  const timer = latestEvent(thread, "adherence");
  const setTimer = (lowSince?: string): Wanted[] => [
    { kind: "comment", key: STATUS, events: [{ type: ADHERENCE, lowSince, answers }] },
  ];
  if (!usesModel || adherence === undefined || adherence >= ESCALATE_BELOW) return timer?.lowSince ? setTimer() : [];
  if (!timer?.lowSince || timer.answers !== answers) return setTimer(now.toISOString());
  if (now.getTime() - Date.parse(timer.lowSince) < GRACE_MS) return [];

  const reason = `For a day, most of what this goal's pull requests change has been outside its plan (adherence ${adherence.toFixed(2)}). If the plan is wrong, \`/tl amend\` it.`;
  const choices = [{ id: "go-on", label: "Go on, and ask again in a day if it is still so" }, ABORT] as const;
  return [{ kind: "escalation", escalation: { cause: ADHERENCE, reason, evidence: [], choices } }];
}
