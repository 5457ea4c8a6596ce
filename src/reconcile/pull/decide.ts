import { CONFIG_PATH } from "../../config/schema.ts";
import { pathsOf } from "../../core/change.ts";
import { UserError } from "../../core/errors.ts";
import { LABEL } from "../../core/labels.ts";
import { AGAIN, type Wanted } from "../../core/wanted.ts";
import { EXHAUSTED } from "../../spec/attempts.ts";
import { type RecordedVerdict, VERDICT } from "../../spec/outcome.ts";
import { recovered, standDown } from "../../stages/recovery/index.ts";
import { adoptedIn } from "../../stages/verdict/adoption.ts";
import { openEscalation } from "../../thread/escalations.ts";
import { blocks, md } from "../../thread/safe-text.ts";
import { postWithKey } from "../../thread/thread.ts";
import type { Means } from "../facts.ts";
import { haltOf } from "../halt.ts";
import { endOfNotice, notice } from "../notice.ts";
import { statusOf } from "../status.ts";
import { pending, sharedCheck } from "./check.ts";
import { finalVerdictOf, type PullFacts, recordedIssues } from "./facts.ts";
import { judging } from "./judging.ts";

export async function decidePull(facts: PullFacts, means: Means): Promise<Wanted[]> {
  const { thread, pull, bindings, settings } = facts;
  const ending = pull.state === "open" ? [] : standDown(thread, `The pull request is ${pull.state}.`);
  if (ending.some(({ kind }) => kind === "comment")) return [...ending, AGAIN];
  if (pull.state === "closed")
    return [
      ...ending,
      ...facts.sharing.map(({ number }): Wanted => ({ kind: "wake", item: number })),
      ...endOfNotice(thread),
    ];
  if (bindings.length === 0 && pull.state !== "open") return ending;
  if (bindings.length === 0 && adoptedIn(thread).length === 0) return guardOnly(facts, means);

  const issues = bindings.map(({ issue }) => issue);
  if (issues.join() !== recordedIssues(thread).join())
    return [{ kind: "record", events: [{ type: "bound", issues }] }, AGAIN];
  const final = finalVerdictOf(facts);
  if (final)
    return [
      ...completing(facts, final),
      ...(final.state === "success" ? recovered(thread) : ending),
      ...endOfNotice(thread),
    ];
  const halt = haltOf(facts);
  if (halt?.includes(AGAIN)) return halt;
  if (halt && !mayStillGoGreen(facts, means)) return [...ending, ...halt, ...waiting(facts)];
  if (settings.error !== undefined) throw new UserError(settings.error);

  const wanted = [...ending, ...(halt ?? []), ...(await judging(facts, means))];
  return wanted.includes(AGAIN) ? wanted : [...wanted, ...notice(thread, settings.warnings)];
}

/** A config that cannot be read may be one that requires a contract, so then only its own repair is judged. */
function guardOnly(facts: PullFacts, means: Means): Promise<Wanted[]> {
  const { error } = facts.settings;
  if (error !== undefined && !pathsOf(facts.changes).includes(CONFIG_PATH)) throw new UserError(error);
  return judging(facts, means);
}

/** A pass may have died between a verdict and its check. */
function completing({ pull, thread, sharing }: PullFacts, { commit, state, title }: RecordedVerdict): Wanted[] {
  const summary = { markdown: postWithKey(thread, VERDICT)?.text ?? "" };
  return pull.check?.state === state
    ? []
    : sharedCheck(pull, { kind: "check", commit, state, title, summary }, sharing);
}

/** A binding lasts only once it is recorded, so a pull request that is halted before any verdict gets a comment too. */
function waiting(facts: PullFacts): Wanted[] {
  const text = blocks(md`### Not judged yet`, statusOf(facts));
  const comment: Wanted[] = facts.thread.posts.length > 0 ? [] : [{ kind: "comment", key: VERDICT, text }];
  return [pending(facts.pull, "Waiting for a person"), ...comment];
}

/** Running out of attempts stops the spending, and without a model a verdict costs nothing. */
function mayStillGoGreen({ thread, item }: PullFacts, means: Means): boolean {
  return !means.ports().usesModel && openEscalation(thread)?.cause === EXHAUSTED && !item.labels.has(LABEL.paused);
}
