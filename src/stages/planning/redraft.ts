import type { Ports } from "../../config/ports.ts";
import { amendmentDefects } from "../../spec/amendment.ts";
import { readPlan, writePlan } from "../../spec/plan-file.ts";
import { readSpec, writeSpec } from "../../spec/spec-file.ts";
import type { SpecFolder } from "../../spec/spec-folder.ts";
import type { Spec } from "../../spec/types.ts";
import { type Feedback, partsOfFeedback } from "./feedback-parts.ts";
import { type Draft, draftFrom } from "./files.ts";
import { withTheirEdits } from "./keep-edits.ts";
import { reviewPlan } from "./steps/review.ts";
import { notAppliedIn, numberOf, revised, revisionStep } from "./steps/revision.ts";

export type Redraft = {
  /** The files to commit, if any has changed. */
  readonly draft?: Draft;
  /** What keeps them from having a contract. */
  readonly faults: readonly string[];
  readonly reply?: string;
  readonly notApplied?: readonly string[];
  readonly highestCriterion: number;
};

export type RedraftOptions = {
  readonly version: number;
  readonly highestCriterion: number;
  /** The spec in force, when this is an amendment of it. */
  readonly amends?: Spec;
};

/** Takes in reviewers' feedback, if there is any, and remakes the contract when the other two files pass review. */
export async function redraft(
  specFolder: SpecFolder,
  said: readonly Feedback[],
  { version, highestCriterion, amends }: RedraftOptions,
  ports: Ports,
): Promise<Redraft> {
  const feedback = said.flatMap(partsOfFeedback);
  const { folder, texts: theirs } = specFolder;
  const [spec, plan] = [readSpec(theirs.spec).value, readPlan(theirs.plan).value];
  const highest = Math.max(highestCriterion, ...(spec?.criteria ?? []).map(({ id }) => numberOf(id)));
  const problems = specFolder.state === "invalid" ? specFolder.problems : [];
  if (!spec || !plan || (feedback.length === 0 && specFolder.state !== "unsealed"))
    return { faults: problems, highestCriterion: highest };

  let texts = theirs;
  let answer: Pick<Redraft, "reply" | "notApplied"> = {};
  if (feedback.length > 0) {
    const input = {
      spec,
      plan,
      feedback,
      paths: await ports.repo.paths(),
      nextCriterion: highest + 1,
      isAmendment: amends !== undefined,
    };
    const revision = await ports.ask(revisionStep, input);
    const next = revised(revision, input);
    answer = { reply: revision.reply, notApplied: notAppliedIn(revision, input) };
    texts = {
      spec: withTheirEdits(theirs.spec, writeSpec(spec, ports.usesModel), writeSpec(next.spec, ports.usesModel)),
      plan: withTheirEdits(theirs.plan, writePlan(spec.title, plan), writePlan(spec.title, next.plan)),
    };
  }

  const isUnchanged = texts.spec === theirs.spec && texts.plan === theirs.plan;
  if (isUnchanged && specFolder.state === "sealed") return { faults: [], ...answer, highestCriterion: highest };
  const unsealed = draftFrom(folder, texts, undefined);
  const { planDefects, specDefects } = await reviewPlan(unsealed.spec, unsealed.plan, ports);
  const faults = [...(amends ? amendmentDefects(amends, unsealed.spec) : []), ...specDefects, ...planDefects];
  const draft =
    faults.length === 0
      ? draftFrom(folder, texts, { version, usesModel: ports.usesModel })
      : isUnchanged
        ? undefined
        : unsealed;
  return {
    draft,
    faults,
    ...answer,
    highestCriterion: Math.max(highest, ...unsealed.spec.criteria.map(({ id }) => numberOf(id))),
  };
}
