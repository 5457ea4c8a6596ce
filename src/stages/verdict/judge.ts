import type { Ports } from "../../config/ports.ts";
import { readFiles } from "../../core/repo.ts";
import type { CheckState } from "../../core/wanted.ts";
import type { TestRun } from "../../evidence/evidence.ts";
import { testFileMatcher } from "../../evidence/test-files.ts";
import { wordingOf } from "../../spec/criteria.ts";
import { satisfiesContract, scoreOf } from "../../spec/score.ts";
import { structuralBlockers } from "./blockers.ts";
import { assertsOnAddedCode, type Edit } from "./entry-point.ts";
import { fingerprintOf } from "./fingerprint.ts";
import { protectedPathsBlockers } from "./protected-paths.ts";
import { findingFor } from "./results.ts";
import { tieByReading, tieByTags } from "./ties.ts";
import type { Acceptance, Blocker, Due, Judgement, Submission, Verdict } from "./types.ts";

const MAX_EDITS_READ = 100;

export async function judge(submission: Submission, ports: Ports): Promise<Verdict> {
  const { contract, acceptances } = submission;
  const acceptanceOf = (target: string, fingerprint: string) =>
    acceptances.findLast((acceptance) => acceptance.target === target && acceptance.fingerprint === fingerprint);
  const waiverOf = ({ id, fingerprint }: Blocker) => acceptanceOf(id, fingerprint);
  const signOffOf = (criterion: Due) => acceptanceOf(criterion.tag, wordingOf(criterion));

  const due = contract?.due ?? [];
  const structural = structuralBlockers(submission);
  const isSound = structural.every(waiverOf);
  const needsLeave = isSound && ports.usesModel && !submission.mayAskModel && !due.every(signOffOf);
  const judged = isSound && !needsLeave ? await judgeCriteria(submission, ports) : unjudged(submission);
  const criteria = judged.map((judgement) => signedOff(judgement, signOffOf(judgement)));

  const all = [
    ...structural,
    ...(needsLeave ? [awaitingVerify(submission)] : []),
    ...(await protectedPathsBlockers(submission, ports)),
  ];
  const blockers = all.filter((blocker) => !waiverOf(blocker));
  const isSatisfied = satisfiesContract(criteria, ports.config.verdict.successThreshold);
  const state = stateOf(blockers, contract && isSatisfied);
  return {
    state,
    score: scoreOf(criteria),
    criteria,
    blockers,
    waivers: all.flatMap((blocker) => waiverOf(blocker) ?? []),
  };
}

function stateOf(blockers: readonly Blocker[], isSatisfied: boolean | undefined): CheckState {
  if (blockers.some(({ isWaiting }) => isWaiting)) return "pending";
  if (blockers.length > 0 || isSatisfied === false) return "failure";
  return isSatisfied ? "success" : "neutral";
}

function testsOf({ contract }: Submission): readonly TestRun[] {
  return contract?.evidence.state === "found" ? contract.evidence.evidence.tests : [];
}

async function judgeCriteria(submission: Submission, { ask, usesModel, config }: Ports): Promise<Judgement[]> {
  const { contract, changes, head, mayAskModel } = submission;
  const due = contract?.due ?? [];
  const testable = due.filter(({ kind }) => kind === "new" || kind === "keep");
  const tests = testable.length > 0 ? testsOf(submission) : [];
  const isTestFile = testFileMatcher(config.checks.testFiles);
  const sources = changes.filter(({ path }) => !isTestFile(path));

  const files = await readFiles(head, [...new Set(tests.flatMap(({ file }) => file ?? []))]);
  const tagged = tieByTags(testable, tests);
  const read = usesModel && mayAskModel ? await tieByReading({ due: testable, tests, files }, ask) : undefined;
  // A model may turn down a tagged test that passes, but it cannot overlook one that does not.
  const ties = read ? [...read, ...tagged.filter(({ test }) => test.after !== "passed")] : tagged;

  const wasAnyMissing = ties.some(({ test }) => test.before === "errored" || test.before === "unloaded");
  const edits = wasAnyMissing ? await editsOf({ ...submission, changes: sources.slice(0, MAX_EDITS_READ) }) : [];
  return due.map((criterion) => ({
    ...criterion,
    ...findingFor(criterion, {
      ties,
      usesModel,
      changesSource: sources.length > 0,
      assertsOnAddedCode: (tie) => assertsOnAddedCode(tie, files, edits),
    }),
  }));
}

async function editsOf({ changes, head, start }: Submission): Promise<Edit[]> {
  const edits: Edit[] = [];
  for (const { path, previousPath = path } of changes.filter(({ path }) => !/\.(?:md|rst|txt|lock|json)$/.test(path))) {
    edits.push({ after: (await head.read(path)) ?? "", before: (await start.read(previousPath)) ?? "" });
  }
  return edits;
}

/** With the structure in doubt nothing is proved and no model is asked, but a tagged test that fails is named. */
function unjudged(submission: Submission): Judgement[] {
  const due = submission.contract?.due ?? [];
  const proof = {
    ties: tieByTags(due, testsOf(submission)),
    usesModel: false,
    changesSource: false,
    assertsOnAddedCode: () => false,
  };
  return due.map((criterion) => {
    const finding = findingFor(criterion, proof);
    return {
      ...criterion,
      ...(finding.result === "failed" ? finding : { result: "unproven", basis: "not judged yet" }),
    };
  });
}

function signedOff(judgement: Judgement, acceptance: Acceptance | undefined): Judgement {
  if (!acceptance || judgement.result === "proved") return judgement;
  return { ...judgement, result: "accepted", basis: describeAcceptance(acceptance), next: undefined };
}

export function describeAcceptance({ by, commit, reason }: Acceptance): string {
  return `accepted by \`${by}\` at \`${commit.slice(0, 7)}\`: ${reason}`;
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
