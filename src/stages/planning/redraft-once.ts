import type { Ports } from "../../config/ports.ts";
import type { Event } from "../../core/events.ts";
import type { Wanted } from "../../core/wanted.ts";
import type { SpecFolder } from "../../spec/spec-folder.ts";
import { hashOf } from "../../thread/hash.ts";
import { eventsIn, STATUS, type Thread } from "../../thread/thread.ts";
import type { Feedback } from "./feedback-parts.ts";
import { type Redraft, type RedraftOptions, redraft } from "./redraft.ts";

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
  specFolder: SpecFolder,
  waiting: readonly Feedback[],
  options: RedraftOptions,
  ports: Ports,
): Promise<Outcome> {
  const [first] = waiting;
  const feedback = waiting.filter((one) => one === first || (one.review !== undefined && one.review === first?.review));
  const ids = feedback.map(({ id }) => id);
  const landed = eventsIn(goal, "redrafting").findLast(
    ({ result, handled }) =>
      result === hashOf([specFolder.texts.spec, specFolder.texts.plan]) && ids.some((id) => handled.includes(id)),
  );
  if (landed) return { ...landed, hasChanged: true, intent: [] };

  const { draft, ...rest } = await redraft(specFolder, feedback, options, ports);
  const outcome = { ...rest, handled: ids };
  const result = hashOf([draft?.texts.spec, draft?.texts.plan]);
  const events: Event[] = [{ type: "redrafting", result, ...outcome }];
  return {
    ...outcome,
    draft,
    hasChanged: draft !== undefined,
    intent: draft && ids.length > 0 ? [{ kind: "comment", key: STATUS, events }] : [],
  };
}
