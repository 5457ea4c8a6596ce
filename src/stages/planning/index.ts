import type { Ports } from "../../config/ports.ts";
import { NeedsPerson } from "../../core/errors.ts";
import type { Event } from "../../core/events.ts";
import { atStage, LABEL } from "../../core/labels.ts";
import type { Markdown, Wanted, WantedPullRequest } from "../../core/wanted.ts";
import type { Brief } from "../../spec/brief.ts";
import { specBranch } from "../../spec/names.ts";
import { roundKey, roundsIn } from "../../spec/rounds.ts";
import type { SpecFolder } from "../../spec/spec-folder.ts";
import { answeredEscalations } from "../../thread/escalations.ts";
import { plain } from "../../thread/safe-text.ts";
import { eventsIn, latestEvent, STATUS, type Thread } from "../../thread/thread.ts";
import { draftSpecFolder } from "./draft.ts";
import { mergedButInvalid, neverFinished, SPEC_CLOSED, specGone } from "./escalations.ts";
import type { Feedback } from "./feedback-parts.ts";
import type { Draft } from "./files.ts";
import { redraft } from "./redraft.ts";
import { redraftOnce } from "./redraft-once.ts";
import {
  awaitingReview,
  editsNeedWork,
  pullRequestBody,
  revisionText,
  techLeadsQuestion,
  triesIn,
  triesText,
} from "./wording.ts";

const MAX_UNFINISHED = 3;
export const REVISION = "revision";

type Goal = { readonly issue: number; readonly owner: string; readonly thread: Thread };

type OpenSpec = {
  readonly pull: { readonly number: number; readonly head: string; readonly body: string; readonly thread: Thread };
  readonly specFolder: SpecFolder;
  readonly feedback: readonly Feedback[];
  readonly version: number;
};

export type PlanningFacts = Goal &
  (
    | { readonly at: "start"; readonly brief: Brief }
    | ({ readonly at: "review" } & OpenSpec)
    | { readonly at: "merged-unsealed"; readonly specFolder: SpecFolder; readonly version: number }
  );

/** Takes a goal from its brief to a spec pull request whose contract matches its other two files. */
export async function plan(facts: PlanningFacts, ports: Ports): Promise<Wanted[]> {
  if (facts.at === "review") return review(facts, ports);
  if (facts.at === "merged-unsealed") {
    const { draft, faults } = await redraft(
      facts.specFolder,
      [],
      { version: facts.version, highestCriterion: 0 },
      ports,
    );
    return [
      draft
        ? specPull(facts, draft, "Remake the contract", ports)
        : { kind: "escalation", escalation: mergedButInvalid(facts.specFolder.folder, faults) },
    ];
  }
  const drafting = await draftSpecFolder(facts.issue, facts.brief, facts.thread, ports);
  if (!("question" in drafting))
    return [specPull(facts, drafting, "Add the spec", ports, triesText(drafting.failedTries))];
  const round = (roundsIn(facts.thread).at(-1)?.round ?? 0) + 1;
  const events: Event[] = [{ type: "asked", round, questions: [drafting.question] }];
  return [
    atStage(LABEL.interview),
    { kind: "comment", key: roundKey(round), text: techLeadsQuestion(drafting.question), events },
  ];
}

/** A spec that someone closed is not drafted again until someone says so. */
export function objectionToRedrafting(thread: Thread, pull: number, isMerged: boolean): Wanted | undefined {
  const isForgiven = answeredEscalations(thread, SPEC_CLOSED).some(({ mark }) => mark === pull);
  return isForgiven ? undefined : { kind: "escalation", escalation: specGone(pull, isMerged) };
}

/** Planning costs money, so each try that asks the model is recorded first. One that keeps dying calls a person. */
export function intentToPlan(thread: Thread): Wanted {
  const since = answeredEscalations(thread).length + roundsIn(thread).length;
  const unfinished = eventsIn(thread, "planning").filter((intent) => intent.since === since).length;
  if (unfinished >= MAX_UNFINISHED) throw new NeedsPerson(neverFinished(unfinished));
  return { kind: "comment", key: STATUS, events: [{ type: "planning", since, subject: String(unfinished) }] };
}

async function review(facts: Goal & OpenSpec, ports: Ports): Promise<Wanted[]> {
  const { pull, specFolder, version } = facts;
  const earlier = latestEvent(pull.thread, "revised") ?? { feedback: [], highestCriterion: 0 };
  const feedback = facts.feedback.filter(({ id }) => !earlier.feedback.some((handled) => handled === id));
  const outcome = await redraftOnce(facts.thread, specFolder, feedback, { ...earlier, version }, ports);
  const { draft, faults, reply, highestCriterion, handled, intent } = outcome;

  const wanted = [...intent];
  if (draft) {
    const subject = reply === undefined ? "Remake the contract" : "Redraft the spec";
    wanted.push({ ...specPull(facts, draft, subject, ports, triesIn(pull.body)), parent: pull.head });
  }
  if (reply !== undefined) {
    const events: Event[] = [{ type: "revised", feedback: [...earlier.feedback, ...handled], highestCriterion }];
    wanted.push({
      kind: "comment",
      issue: pull.number,
      key: `${REVISION}-${handled[0]}`,
      text: revisionText(outcome),
      events,
    });
  }
  if (handled.length < feedback.length) wanted.push({ kind: "wake", item: facts.issue });

  const text = faults.length > 0 ? editsNeedWork(pull.number, faults) : awaitingReview(pull.number);
  return [...wanted, atStage(LABEL.specReview), { kind: "comment", key: STATUS, text }];
}

function specPull(
  { issue, owner }: Goal,
  { spec, plan, files }: Draft,
  subject: string,
  { usesModel }: Ports,
  tries?: Markdown,
): WantedPullRequest {
  return {
    kind: "pull-request",
    branch: specBranch(issue),
    title: plain(`Spec: ${spec.title}`),
    body: pullRequestBody(spec, plan, owner, usesModel, tries),
    commitMessage: `${subject} for issue ${issue}`,
    files,
  };
}
