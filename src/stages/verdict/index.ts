import type { Ports } from "../../config/ports.ts";
import type { WantedCheck, WantedComment, WantedReview } from "../../core/wanted.ts";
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
import type { Submission } from "./types.ts";
import { headline, verdictText } from "./wording.ts";

const MAX_RECORDED_TESTS = 3;

export type VerdictFacts = {
  readonly submission: Submission;
  readonly thread: Thread;
  readonly commit: string;
  /** Names all that the verdict rests on. */
  readonly key: string;
  readonly requests: number;
};

/** A pull request that has nothing to do with Throughline gets the check, and no comment. */
export async function verdict(
  facts: VerdictFacts,
  ports: Ports,
): Promise<{ comment?: WantedComment; check: WantedCheck; review?: WantedReview; failure?: Failure }> {
  const { submission, thread, commit, key, requests } = facts;
  const judged = await judge(submission, ports);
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
  if (judged.state === "neutral" && judged.warnings.length === 0 && !postWithKey(thread, VERDICT)) return { check };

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
    criteria: judged.criteria.map((criterion) => ({
      tag: criterion.tag,
      wording: wordingOf(criterion),
      result: criterion.result,
      isMet: criterion.isMet,
      basis: clip(criterion.basis, 300),
      provedBy: criterion.provedBy
        ?.slice(0, MAX_RECORDED_TESTS)
        .map(({ titles, file }) => ({ titles: [...titles], file })),
    })),
    blockers: judged.blockers.map(({ id, fingerprint }) => ({ id, fingerprint })),
  };
  const isNews = hashOf(event) !== hashOf(latestEvent(thread, "verdict") ?? null);
  return {
    comment: { kind: "comment", key: VERDICT, text, events: isNews ? [event] : [] },
    check,
    review: reviewOf(judged, submission.changes, commit),
    failure: failureIn(judged),
  };
}
