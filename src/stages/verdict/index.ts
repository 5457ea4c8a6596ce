import type { Ports } from "../../config/ports.ts";
import { type Event, readEvent } from "../../core/events.ts";
import type { RunAttempt, WantedCheck, WantedComment, WantedReview } from "../../core/wanted.ts";
import { ADVICE, type Failure } from "../../spec/attempts.ts";
import { wordingOf } from "../../spec/criteria.ts";
import { type RecordedVerdict, VERDICT } from "../../spec/outcome.ts";
import { hashOf } from "../../thread/hash.ts";
import { clip } from "../../thread/markdown.ts";
import { plain } from "../../thread/safe-text.ts";
import { latestEvent, postWithKey, type Thread, tokensSpent } from "../../thread/thread.ts";
import { failureIn } from "./failure.ts";
import { fingerprintOf } from "./fingerprint.ts";
import { judge } from "./judge.ts";
import { annotationsOf, reviewOf } from "./marks.ts";
import { judgeOrdinary } from "./ordinary.ts";
import type { Ordinary, Submission } from "./types.ts";
import { headline, verdictText } from "./wording.ts";

const MAX_RECORDED_TESTS = 3;
const MAX_RECORDED_TURNED = 50;

export type VerdictFacts = {
  readonly submission: Submission;
  /** Present where no contract applies, unless reports are turned off. */
  readonly ordinary?: Ordinary;
  readonly thread: Thread;
  readonly commit: string;
  /** Names all that the verdict rests on. */
  readonly key: string;
  readonly requests: number;
};

/** With no contract, a comment is for something to act on, or for whoever has asked. */
export async function verdict(
  facts: VerdictFacts,
  ports: Ports,
): Promise<{
  comment?: WantedComment;
  check: WantedCheck;
  review?: WantedReview;
  failure?: Failure;
  rerun?: RunAttempt;
}> {
  const { submission, ordinary, thread, commit, key, requests } = facts;
  const judged = await (ordinary ? judgeOrdinary(submission, ordinary, ports) : judge(submission, ports));
  // Advice is paid for after the verdict is published, and must not make it stale.
  const onAdvice = tokensSpent({ ...thread, posts: thread.posts.filter(({ record }) => record.key === ADVICE) });
  const text = verdictText(judged, { commit, usesModel: ports.usesModel, tokens: ports.tokensSpent() - onAdvice });
  const title = plain(headline(judged).replaceAll("`", ""));
  const check: WantedCheck = {
    kind: "check",
    commit,
    state: judged.state,
    title,
    summary: text,
    annotations: annotationsOf(judged),
  };
  const { advice = [], concerns = [] } = judged.report ?? {};
  const isIdle =
    judged.state === "neutral" && judged.warnings.length + concerns.length + advice.length + requests === 0;
  const isOnlyWaiting = ordinary !== undefined && judged.state === "pending";
  if ((isIdle || isOnlyWaiting) && !postWithKey(thread, VERDICT)) return { check };

  const event: RecordedVerdict = {
    type: "verdict",
    key,
    requests,
    commit,
    diff: fingerprintOf(submission.changes),
    state: judged.state,
    title,
    alignment: judged.appraisal?.alignment,
    drift: judged.appraisal?.drift,
    criteria: [...judged.criteria, ...advice].map((criterion) => ({
      tag: criterion.tag,
      wording: wordingOf(criterion),
      result: criterion.result,
      isMet: criterion.isMet,
      basis: clip(criterion.basis, 300),
      provedBy: criterion.provedBy
        ?.slice(0, MAX_RECORDED_TESTS)
        .map(({ titles, file }) => ({ titles: [...titles], file })),
    })),
    turned: judged.turned?.slice(0, MAX_RECORDED_TURNED),
    blockers: judged.blockers.map(({ id, fingerprint }) => ({ id, fingerprint })),
  };
  const offer = {
    type: "offered",
    criteria: advice.map(({ id, tag, text, kind, weight }) => ({ id, tag, text, kind, weight })),
  } as const;
  const { reviewed, challenged } = judged;
  const isNews = (one: Event) => hashOf(readEvent(one.type, one)) !== hashOf(latestEvent(thread, one.type) ?? null);
  const hasOffered = advice.length > 0 || latestEvent(thread, "offered") !== undefined;
  const record = challenged && Object.keys(challenged.record.asked).length > 0 ? challenged.record : undefined;
  const events = [reviewed, record, hasOffered ? offer : undefined, event]
    .filter((one) => one !== undefined)
    .filter(isNews);
  const isAwaiting = judged.blockers.some(({ id }) => id === "challenges");
  return {
    comment: { kind: "comment", key: VERDICT, text, events },
    check,
    review: reviewOf(judged, submission.changes, commit),
    failure: failureIn(judged),
    rerun: isAwaiting ? challenged?.run : undefined,
  };
}
