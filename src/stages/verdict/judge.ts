import type { Ports } from "../../config/ports.ts";
import type { CheckState } from "../../core/wanted.ts";
import { redToGreen } from "../../evidence/evidence.ts";
import { turnedIn } from "../../evidence/report.ts";
import { wordingOf } from "../../spec/criteria.ts";
import { satisfiesContract, scoreOf } from "../../spec/score.ts";
import { describeAcceptance } from "./acceptance.ts";
import { appraise } from "./appraise.ts";
import { notesOn, structuralBlockers } from "./blockers.ts";
import { challenge } from "./challenges/index.ts";
import { blockersOf, withChallenges } from "./challenges/results.ts";
import { judgeCriteria, unjudged } from "./criteria.ts";
import { diffsOf } from "./diffs.ts";
import { fingerprintOf } from "./fingerprint.ts";
import { guardOldTests } from "./old-tests.ts";
import { protectedPathsBlockers } from "./protected-paths.ts";
import { guardEarlierProof } from "./regression.ts";
import { reviewChange } from "./review/index.ts";
import type { Acceptance, Blocker, Judgement, Submission, Verdict } from "./types.ts";

/** The structure first, which costs no model call; then the review and the guards; and last the challenges. */
export async function judge(submission: Submission, ports: Ports): Promise<Verdict> {
  const { contract, acceptances, mayAskModel } = submission;

  const { diffs, unread } = contract ? await diffsOf(submission) : { diffs: [], unread: [] };
  const structural = structuralBlockers(submission, unread, ports.config);
  const isSound = contract !== undefined && settled(structural, acceptances).blockers.length === 0;
  const leave = isSound && ports.usesModel && !mayAskModel ? [awaitingVerify(submission)] : [];
  const isJudged = isSound && leave.length === 0;

  const evidence = contract?.evidence.state === "found" ? contract.evidence.evidence : undefined;
  const review = isJudged ? await reviewChange(submission, contract, evidence, diffs, ports) : undefined;
  const judged = review ? await judgeCriteria(submission, review, ports) : unjudged(submission);
  const appraised = contract && review && appraise(contract, evidence, diffs, review, ports);
  const regression = await guardEarlierProof(submission, ports);
  const oldTests = isJudged ? (evidence?.oldTests ?? []) : [];
  const old = guardOldTests(oldTests, judged);
  const guarding = [
    ...regression.blockers,
    ...(await protectedPathsBlockers(submission, ports)),
    ...(appraised?.blockers ?? []),
  ];
  const unchallenged = [...structural, ...leave, ...old.blockers, ...guarding];

  const signed = (some: readonly Judgement[]) =>
    some.map((one) => signedOff(one, acceptanceOf(acceptances, one.tag, wordingOf(one))));
  const satisfies = (some: readonly Judgement[]) => satisfiesContract(some, ports.config.verdict.successThreshold);
  // Where only a model's reading is against a change, a test that fails would tell its author more.
  const trusted = signed(judged).map(onItsTests);
  const others = [...structural, ...leave, ...guardOldTests(oldTests, trusted).blockers, ...guarding];
  const standing = {
    criteria: trusted,
    findings: appraised?.appraisal.findings ?? [],
    sources: review?.sources ?? [],
    wouldPass: satisfies(trusted) && settled(others, acceptances).blockers.length === 0,
  };
  const challenged = review && (await challenge(submission, standing, ports));
  const criteria = signed(judged.map((one) => withChallenges(one, challenged)));
  const { blockers, waivers } = settled([...unchallenged, ...(challenged ? blockersOf(challenged) : [])], acceptances);
  const isSatisfied = contract && satisfies(criteria);
  const isProved = criteria.length > 0 ? !!isSatisfied : !!evidence && redToGreen(evidence).length > 0;
  return {
    state: stateOf(blockers, isSatisfied),
    score: scoreOf(criteria),
    criteria,
    blockers,
    warnings: [
      ...(evidence ? notesOn(evidence, isProved) : []),
      ...(contract?.leftOut ?? []).map((text) => `Left out of the criteria: ${text.replace(/\.$/, "")}`),
      ...old.warnings,
      ...regression.warnings,
      ...(appraised?.warnings ?? []),
    ],
    waivers,
    challenged,
    reviewed: review?.memory,
    appraisal: appraised?.appraisal,
    turned: evidence && turnedIn(evidence),
    mutants: isJudged ? evidence?.mutants : undefined,
  };
}

/** The blockers that stand, and the waivers of the others. */
export function settled(all: readonly Blocker[], acceptances: readonly Acceptance[]) {
  const waiverOf = ({ id, fingerprint }: Blocker) => acceptanceOf(acceptances, id, fingerprint);
  return { blockers: all.filter((one) => !waiverOf(one)), waivers: all.flatMap((one) => waiverOf(one) ?? []) };
}

function acceptanceOf(acceptances: readonly Acceptance[], target: string, fingerprint: string): Acceptance | undefined {
  return acceptances.findLast((acceptance) => acceptance.target === target && acceptance.fingerprint === fingerprint);
}

function stateOf(blockers: readonly Blocker[], isSatisfied: boolean | undefined): CheckState {
  if (blockers.some(({ isWaiting }) => isWaiting)) return "pending";
  if (blockers.length > 0 || isSatisfied === false) return "failure";
  return isSatisfied ? "success" : "neutral";
}

function signedOff(judgement: Judgement, acceptance: Acceptance | undefined): Judgement {
  if (!acceptance || judgement.isMet) return judgement;
  return { ...judgement, result: "accepted", isMet: true, basis: describeAcceptance(acceptance), next: undefined };
}

function onItsTests(judgement: Judgement): Judgement {
  const { doubtedProof: provedBy, isMet } = judgement;
  return provedBy && !isMet ? { ...judgement, result: "proved", isMet: true, provedBy } : judgement;
}

function awaitingVerify({ changes }: Submission): Blocker {
  return {
    id: "outsider",
    text: "This comes from outside the project, so a model reads it only when a maintainer asks",
    next: "have a maintainer comment `/tl verify`",
    isWaiting: true,
    fingerprint: fingerprintOf(changes),
  };
}
