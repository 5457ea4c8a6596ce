import type { Ports } from "../../config/ports.ts";
import { atStage, LABEL } from "../../core/labels.ts";
import type { File } from "../../core/repo.ts";
import type { Wanted } from "../../core/wanted.ts";
import { type Agreement, specBranch } from "../../spec/agreement.ts";
import type { Brief } from "../../spec/brief.ts";
import { answeredEscalations } from "../../thread/escalations.ts";
import { plain } from "../../thread/safe-text.ts";
import { STATUS, type Thread } from "../../thread/thread.ts";
import { type Draft, draftAgreement } from "./draft.ts";
import { contractText, reviewPlan } from "./review.ts";
import { awaitingReview, editsNeedWork, mergedButInvalid, pullRequestBody, SPEC_CLOSED, specGone } from "./wording.ts";

type Goal = {
  readonly issue: number;
  readonly owner: string;
  readonly thread: Thread;
  /** A spec pull request that is no longer open. */
  readonly earlierPull?: { readonly number: number; readonly isMerged: boolean };
};

type Unsealed = Extract<Agreement, { state: "unsealed" }>;

export type PlanningFacts = Goal &
  (
    | { readonly at: "start"; readonly brief: Brief }
    | {
        readonly at: "review";
        readonly pull: { readonly number: number; readonly head: string };
        readonly agreement: Agreement;
        readonly version: number;
      }
    | { readonly at: "merged-unsealed"; readonly agreement: Exclude<Agreement, { state: "sealed" }> }
  );

/** Takes a goal from its brief to a spec pull request whose contract matches its other two files. */
export async function plan(facts: PlanningFacts, ports: Ports): Promise<Wanted[]> {
  const { earlierPull } = facts;
  const isExplained = earlierPull?.isMerged && facts.at === "merged-unsealed";
  const isForgiven = answeredEscalations(facts.thread, SPEC_CLOSED).some(({ mark }) => mark === earlierPull?.number);
  if (earlierPull && !isExplained && !isForgiven) {
    return [{ kind: "escalation", escalation: specGone(earlierPull.number, earlierPull.isMerged) }];
  }

  switch (facts.at) {
    case "start":
      return [specPull(facts, await draftAgreement(facts.issue, facts.brief, ports), ports)];
    case "review": {
      const { pull, agreement } = facts;
      const faults = await faultsIn(agreement, ports);
      const text = faults.length > 0 ? editsNeedWork(pull.number, faults) : awaitingReview(pull.number);
      const status: Wanted[] = [atStage(LABEL.specReview), { kind: "comment", key: STATUS, text }];
      if (agreement.state !== "unsealed" || faults.length > 0) return status;
      return [{ ...specPull(facts, resealed(agreement, facts.version, ports), ports), parent: pull.head }, ...status];
    }
    case "merged-unsealed": {
      const { agreement } = facts;
      const faults = await faultsIn(agreement, ports);
      if (agreement.state === "invalid" || faults.length > 0) {
        return [{ kind: "escalation", escalation: mergedButInvalid(agreement.folder, faults) }];
      }
      return [specPull(facts, resealed(agreement, (agreement.contract?.version ?? 0) + 1, ports), ports)];
    }
  }
}

async function faultsIn(agreement: Agreement, ports: Ports): Promise<readonly string[]> {
  if (agreement.state === "invalid") return agreement.problems;
  return agreement.state === "sealed" ? [] : reviewPlan(agreement.spec, agreement.plan, ports);
}

function resealed({ folder, spec, plan, sources }: Unsealed, version: number, { usesModel }: Ports): Draft {
  const contract: File = {
    path: `${folder}/contract.md`,
    text: contractText(spec, plan, { sources, version }, usesModel),
  };
  return { spec, plan, files: [contract] };
}

function specPull({ issue, owner }: Goal, { spec, plan, files }: Draft, { usesModel }: Ports) {
  return {
    kind: "pull-request",
    branch: specBranch(issue),
    title: plain(`Spec: ${spec.title}`),
    body: pullRequestBody(spec, plan, owner, usesModel),
    commitMessage: files.length > 1 ? `Add the spec for issue ${issue}` : `Remake the contract for issue ${issue}`,
    files,
  } as const;
}
