import { UserError } from "../../core/errors.ts";
import { atStage, LABEL } from "../../core/labels.ts";
import { AGAIN, type Wanted } from "../../core/wanted.ts";
import { ON_THE_SHORT_PATH } from "../../spec/quick.ts";
import { abortsIn } from "../../stages/conductor/abort.ts";
import { triage } from "../../stages/conductor/incidents.ts";
import { briefOf } from "../../stages/interview/index.ts";
import { hear } from "../../stages/interview/transcript.ts";
import { draftRole } from "../../stages/planning/new-role.ts";
import { quick } from "../../stages/quick/index.ts";
import { commentsThatRan } from "../../thread/commands.ts";
import { hasRole } from "../../thread/rights.ts";
import { latestEvent, ownerOf, STATUS, type Thread } from "../../thread/thread.ts";
import type { Means } from "../facts.ts";
import { haltOf } from "../halt.ts";
import { notice } from "../notice.ts";
import { aborting, build } from "./building.ts";
import type { GoalFacts } from "./facts.ts";
import { interviewing, planning } from "./planning.ts";

export async function decideGoal(facts: GoalFacts, means: Means): Promise<Wanted[]> {
  const { item, thread, stage, settings } = facts;
  const aborted = stage.at === "done" ? undefined : aborting(facts, abortsIn(thread));
  if (aborted) return aborted;
  if (stage.at === "untracked")
    return [{ kind: "labels", remove: [LABEL.interview, LABEL.specReview, LABEL.building, LABEL.ready] }];
  if (stage.at === "closed" || !item.labels.has(LABEL.tracked)) return [];
  if (ownerOf(thread) === undefined && stage.at !== "done") return beginByLabel(facts);
  const halt = haltOf(facts);
  // Only a record shows that the short path was asked for, and it needs a comment.
  const holder: Wanted = { kind: "comment", key: STATUS, text: ON_THE_SHORT_PATH };
  if (halt) return stage.at === "short-path" && thread.posts.length === 0 ? [holder, ...halt] : halt;
  if (settings.error !== undefined) throw new UserError(settings.error);

  // These come first, so that a fault in the work does not leave a pull request green.
  const unbound = facts.tasks.flatMap(({ pulls }) => pulls.filter(({ isUnbound }) => isUnbound));
  const wakes = (hasNewContract(facts) ? facts.openPulls : unbound.map(({ number }) => number)).map(
    (number): Wanted => ({ kind: "wake", item: number }),
  );
  if (wakes.length > 0 && !means.done.some(({ kind }) => kind === "wake")) return [...wakes, AGAIN];

  const isRolesTurn = means.done.some((thing) => thing.kind === "again" && thing.step === "role");
  const wanted = await (isRolesTurn ? draftRequestedRole(facts, means) : advance(facts, means));
  if (wanted.includes(AGAIN)) return wanted;
  if (!isRolesTurn && roleRequestIn(thread) !== undefined) return [...wanted, { kind: "again", step: "role" }];
  return [...wanted, ...notice(thread, settings.warnings)];
}

/** Whether one has come into force, changed or gone. A pass may have died after its label, and before its record. */
function hasNewContract({ item, thread, stage }: GoalFacts): boolean {
  if (stage.at !== "building") return stage.at !== "done" && item.labels.has(LABEL.building);
  return !item.labels.has(LABEL.building) || latestEvent(thread, "terms")?.sources !== stage.inForce.contract.sources;
}

/** An issue template can apply the label for anyone, so it invites us only when someone with triage rights did. */
function beginByLabel({ item, labelling }: GoalFacts): Wanted[] {
  const change = labelling.find(({ label }) => label === LABEL.tracked);
  const owner = change?.isOurs ? item.author : change && hasRole(change.role, "triage") ? change.by : undefined;
  if (!owner) return [];
  return [
    { kind: "record", events: [{ type: "started", owner: owner.login, isGuess: change?.isOurs || undefined }] },
    AGAIN,
  ];
}

async function advance(facts: GoalFacts, means: Means): Promise<Wanted[]> {
  const { item, thread, stage } = facts;
  switch (stage.at) {
    case "unreadable":
      throw new UserError(stage.reason);
    case "interview":
      return interviewing(facts, means);
    case "short-path": {
      const transcript = async () => (await hear(item, thread, facts.settings.base.repo)).transcript;
      return quick({ state: stage.state, thread, transcript }, means.ports());
    }
    case "planning":
      return planning(facts, stage.merged, means);
    case "building":
      return build(facts, stage, means);
    default:
      // A goal that is done still answers for its incidents.
      return [atStage(LABEL.done), ...triage(item.number, thread, facts.incidents)];
  }
}

function roleRequestIn(thread: Thread): number | undefined {
  const request = commentsThatRan(thread, "agent").at(-1)?.id;
  return latestEvent(thread, "role-drafted")?.request === request ? undefined : request;
}

async function draftRequestedRole({ item, thread }: GoalFacts, means: Means): Promise<Wanted[]> {
  const ports = means.ports();
  const brief = await briefOf({ issue: item, thread }, ports.repo);
  const draft = brief ? [await draftRole(item.number, brief, ports)] : [];
  return [...draft, { kind: "record", events: [{ type: "role-drafted", request: roleRequestIn(thread) ?? 0 }] }];
}
