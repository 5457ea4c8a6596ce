import type { EventType } from "../../core/events.ts";
import { AGAIN, type Wanted } from "../../core/wanted.ts";
import { specBranch } from "../../spec/names.ts";
import { readProposed, type SpecFolder } from "../../spec/spec-folder.ts";
import { briefOf, interview } from "../../stages/interview/index.ts";
import { feedbackOn } from "../../stages/planning/feedback.ts";
import { intentToPlan, objectionToRedrafting, plan } from "../../stages/planning/index.ts";
import { ownerOf } from "../../thread/thread.ts";
import { type Means, Unanswered } from "../facts.ts";
import { isObstructed } from "../notice.ts";
import type { GoalFacts } from "./facts.ts";

export async function interviewing({ item, thread }: GoalFacts, means: Means): Promise<Wanted[]> {
  const wanted = await interview({ issue: item, thread }, means.ports());
  return records(wanted, "concluded") ? [...wanted, AGAIN] : wanted;
}

/** Proposes a spec, or takes in the reviews of the one that is open. */
export async function planning(facts: GoalFacts, merged: SpecFolder | undefined, means: Means): Promise<Wanted[]> {
  const { item, thread, spec, pastSpec, settings } = facts;
  const goal = { issue: item.number, owner: ownerOf(thread) ?? "", thread };
  const version = (merged?.state === "unsealed" ? (merged.contract?.version ?? 0) : 0) + 1;
  if (spec) {
    const { number, head, body } = spec.pull;
    const specFolder = await readProposed(item.number, spec.files, settings.base.repo);
    const pull = { number, head: head.commit, body, thread: spec.thread };
    const feedback = await feedbackOn(spec, thread);
    return plan({ ...goal, at: "review", specFolder, feedback, version, pull }, means.ports());
  }
  if (means.done.some((thing) => thing.kind === "pull-request" && thing.branch === specBranch(item.number))) return [];
  if (pastSpec?.isJustMerged) return [{ kind: "wake", item: item.number }];
  if (facts.awaitsOpening) return [];

  const isMerged = pastSpec?.state === "merged";
  const objection = pastSpec && !(isMerged && merged) && objectionToRedrafting(thread, pastSpec.number, isMerged);
  if (objection) return [objection];
  const thenReview = (wanted: Wanted[]) =>
    wanted.some(({ kind }) => kind === "pull-request") ? [...wanted, AGAIN] : wanted;
  if (merged)
    return thenReview(await plan({ ...goal, at: "merged-unsealed", specFolder: merged, version }, means.ports()));

  const brief = await briefOf({ issue: item, thread }, settings.base.repo);
  if (!brief || brief.awaitsAnswer) return interviewing(facts, means);
  // A try that ended in a notice did finish, and trying again must stay free while the cause lasts.
  const maySpend = isObstructed(thread) || records(means.done, "planning");
  return plan({ ...goal, at: "start", brief }, means.ports({ maySpend })).then(thenReview, (error) =>
    error instanceof Unanswered ? [intentToPlan(thread), AGAIN] : Promise.reject(error),
  );
}

function records(wanted: readonly Wanted[], type: EventType): boolean {
  return wanted.some((thing) => thing.kind === "comment" && thing.events?.some((event) => event.type === type));
}
