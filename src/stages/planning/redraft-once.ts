import { z } from "zod";
import type { Ports } from "../../config/ports.ts";
import type { Wanted } from "../../core/wanted.ts";
import type { Agreement } from "../../spec/agreement.ts";
import { hashOf } from "../../thread/hash.ts";
import { eventsIn, STATUS, type Thread } from "../../thread/thread.ts";
import { type Redraft, type RedraftTerms, redraft } from "./redraft.ts";
import type { Feedback } from "./steps/revision.ts";

const intentEvent = z.object({
  type: z.literal("redrafting"),
  /** Names the spec and the plan as they will be once the commit has landed. */
  result: z.string(),
  handled: z.array(z.number()),
  faults: z.array(z.string()),
  reply: z.string().optional(),
  notApplied: z.array(z.string()).optional(),
  highestCriterion: z.number(),
});

type Outcome = Redraft & {
  /** The feedback that has been taken in, by this draft or by one that is committed already. */
  readonly handled: readonly number[];
  readonly hasChanged: boolean;
  /** To be written before the draft is committed. */
  readonly intent: readonly Wanted[];
};

/**
 * Takes in the first review or comment that waits, so that each gets its own answer. A commit and that answer are two
 * writes, and a pass that dies between them must not take it in twice.
 */
export async function redraftOnce(
  goal: Thread,
  agreement: Agreement,
  waiting: readonly Feedback[],
  terms: RedraftTerms,
  ports: Ports,
): Promise<Outcome> {
  const [first] = waiting;
  const feedback = waiting.filter((one) => one === first || (one.review !== undefined && one.review === first?.review));
  const ids = feedback.map(({ id }) => id);
  const landed = eventsIn(goal.posts, intentEvent).findLast(
    ({ result, handled }) =>
      result === hashOf([agreement.texts.spec, agreement.texts.plan]) && ids.some((id) => handled.includes(id)),
  );
  if (landed) return { ...landed, hasChanged: true, intent: [] };

  const { draft, ...rest } = await redraft(agreement, feedback, terms, ports);
  const outcome = { ...rest, handled: ids };
  const result = draft && hashOf([draft.texts.spec, draft.texts.plan]);
  const events = [{ type: "redrafting", result, ...outcome }];
  return {
    ...outcome,
    draft,
    hasChanged: draft !== undefined,
    intent: draft && ids.length > 0 ? [{ kind: "comment", key: STATUS, events }] : [],
  };
}
