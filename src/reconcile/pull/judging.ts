import picomatch from "picomatch";
import { pathsOf } from "../../core/change.ts";
import { AGAIN, type Wanted } from "../../core/wanted.ts";
import { VERDICT } from "../../spec/outcome.ts";
import { recover, recovered } from "../../stages/recovery/index.ts";
import { acceptancesIn } from "../../stages/verdict/acceptance.ts";
import { adoptedIn } from "../../stages/verdict/adoption.ts";
import { dueWorkOf } from "../../stages/verdict/due-work.ts";
import { fingerprintOf } from "../../stages/verdict/fingerprint.ts";
import { verdict } from "../../stages/verdict/index.ts";
import { tiesIn } from "../../stages/verdict/ties.ts";
import type { Ordinary, Submission } from "../../stages/verdict/types.ts";
import { acknowledged, commentsThatRan } from "../../thread/commands.ts";
import { openEscalation } from "../../thread/escalations.ts";
import { hashOf } from "../../thread/hash.ts";
import { latestEvent } from "../../thread/thread.ts";
import type { Means } from "../facts.ts";
import { passes, pending, sharedCheck } from "./check.ts";
import { type PullFacts, requestsIn } from "./facts.ts";

/** The verdict is worked out afresh from the evidence on every pass. Only the model's answers are remembered. */
export async function judging(facts: PullFacts, { ports: portsFor, done }: Means): Promise<Wanted[]> {
  const { thread, pull, changes, bindings, sharing } = facts;
  const [commit, requests, submission] = [pull.head.commit, requestsIn(thread), submissionOf(facts)];
  const { contract, acceptances, mayAskModel } = submission;
  const ordinary = contract ? undefined : ordinaryOf(facts);
  const ports = portsFor({ freshTries: acknowledged(thread, "verify").length });
  const key = hashOf([commit, fingerprintOf(changes), pull.base.branch, contract, ports.config, acceptances, requests]);
  const isNew = key !== latestEvent(thread, "verdict")?.key;
  // A pass may die while it judges, and must not leave an old green standing. A model also takes its time.
  const isWorthSaying = ports.usesModel || (pull.check !== undefined && passes(pull.check));
  if (isNew && contract?.evidence.state === "found" && isWorthSaying && !done.some(({ kind }) => kind === "check"))
    return [pending(pull, "Judging"), AGAIN];

  const { comment, check, review, failure, rerun } = await verdict(
    { submission, ordinary, thread, commit, key, requests },
    ports,
  );
  const published: Wanted[] = [
    ...sharedCheck(pull, check, sharing),
    ...(review && pull.state === "open" ? [review] : []),
    ...(rerun ? [{ kind: "rerun", ...rerun } as const] : []),
    // Of two that are judged at once, the one that reads last must see both verdicts.
    ...(isNew && comment && sharing.some((other) => other.isUnjudged || other.verdict)
      ? [{ kind: "wake", item: pull.number } as const]
      : []),
  ];
  const said = comment ? [comment] : [];
  const isGreen = check.state === "success";
  if (pull.state !== "open" || bindings.length === 0)
    return [...said, ...published, ...(isGreen && bindings.length > 0 ? recovered(thread) : [])];
  // Advice takes a model's time too, and the verdict does not wait for it.
  const isAdvisedApart = failure !== undefined && ports.usesModel;
  if (isAdvisedApart && !done.some((thing) => thing.kind === "comment" && thing.key === VERDICT && thing.text))
    return [...said, ...published, AGAIN];

  const isAttempt = !(pull.isDraft && !pull.author?.isBot) && !openEscalation(thread);
  const folders = new Set(bindings.map(({ inForce }) => inForce?.folder));
  const isAmendable = folders.size === 1 && !folders.has(undefined);
  const attempt = {
    thread,
    commit,
    changes,
    isGreen,
    mayAskModel,
    isAmendable,
    failure: isAttempt ? failure : undefined,
  };
  const recovery = await recover(attempt, ports);
  return isAdvisedApart ? recovery : [...said, ...recovery, ...published];
}

function ordinaryOf({ evidence, listed, item, closes }: PullFacts): Ordinary | undefined {
  return (
    evidence && {
      evidence,
      listed,
      claimsAFix: closes.length > 0 || /^\W*(?:bug|hot)?fix(?:e[sd])?\b/i.test(item.title),
    }
  );
}

function submissionOf(facts: PullFacts): Submission {
  const { thread, pull, changes, bindings, evidence, head, start } = facts;
  const { enabled, exceptAuthors, exceptPaths } = facts.settings.config.requireContract;
  const work = dueWorkOf(bindings);
  const adopted = bindings.length > 0 ? [] : adoptedIn(thread);
  const isBound = bindings.length + adopted.length > 0;
  const isExempt =
    exceptAuthors.includes(pull.author?.login ?? "") ||
    pathsOf(changes).every((path) => exceptPaths.some((glob) => picomatch.isMatch(path, glob, { dot: true })));
  return {
    ...{ changes, head, start },
    contract: evidence && isBound ? { ...work, due: [...work.due, ...adopted], evidence } : undefined,
    ties: tiesIn(thread, pull.author?.login),
    reviewing: { earlier: latestEvent(thread, "reviewed"), freshTries: acknowledged(thread, "verify").length },
    challenging: facts.settings.config.verdict.challenges
      ? {
          earlier: latestEvent(thread, "challenges"),
          examples: bindings.flatMap(({ examples = [] }) => examples),
          mayRun: pull.state === "open",
        }
      : undefined,
    lacksRequiredContract: enabled && !isBound && !isExempt,
    isDiffComplete: changes.length >= pull.changedFiles,
    acceptances: acceptancesIn(thread, pull.author?.login),
    mayAskModel: !facts.isOutsider || commentsThatRan(thread, "verify").length > 0,
  };
}
