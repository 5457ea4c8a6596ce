import { realpath } from "node:fs/promises";
import { relative, sep } from "node:path";
import type { Ports } from "../../config/ports.ts";
import { MAX_FILE_BYTES } from "../../core/repo.ts";
import type { Markdown } from "../../core/wanted.ts";
import type { Evidence } from "../../evidence/evidence.ts";
import { type Listing, listingOf } from "../../evidence/report.ts";
import { createPorts, type Surroundings } from "../../model/ask.ts";
import type { Provider } from "../../model/provider.ts";
import { gatherEvidence, runChallengesAlone } from "../../runner/gather.ts";
import { commitOf } from "../../runner/git.ts";
import { changesSince, mergeBase, repoAt, rootOf, workingTree } from "../../runner/local-repo.ts";
import { readText } from "../../runner/read-text.ts";
import type { Gathering } from "../../runner/trial.ts";
import { examplesIn } from "../../spec/challenges.ts";
import { judge } from "../../stages/verdict/judge.ts";
import { judgeOrdinary } from "../../stages/verdict/ordinary.ts";
import type { Challenged, Verdict } from "../../stages/verdict/types.ts";
import { verdictText } from "../../stages/verdict/wording.ts";
import { dueWorkFor, type Subject } from "./due-work.ts";
import { isWorthKeeping, keyOf, type Shelf } from "./kept-evidence.ts";
import { surroundingsOf } from "./surroundings.ts";

type Means = { readonly signal: AbortSignal; onProgress(text: string): void };

export type Evaluation = {
  readonly passed: boolean;
  readonly verdict: Verdict;
  readonly evidence: Evidence;
  readonly tests: Listing;
  readonly text: Markdown;
};

/** Judges the working tree, which is only ever copied. */
export async function evaluate(
  options: Subject,
  { provider, shelf, ...means }: Means & { provider: Provider | undefined; shelf?: Shelf },
): Promise<Evaluation> {
  const root = await rootOf(".");
  const [head, base] = await Promise.all([commitOf(root, "HEAD"), commitOf(root, options.base)]);
  const commits = { head, before: await mergeBase(root, options.base) };
  const ports = createPorts(await surroundingsOf(repoAt(root, base), provider));
  const dueWork = await dueWorkFor(options, ports.repo);
  const gathering = { root, commits, where: "in-a-copy", config: ports.config, criteria: dueWork?.due ?? [] } as const;
  const key = shelf && dueWork ? await keyOf(gathering) : "";
  const keep = (found: Evidence) => dueWork && isWorthKeeping(found) && shelf?.set(key, found);
  let evidence = (await shelf?.get(key)) ?? { ...(await gatherEvidence(watched(gathering, means))), challenges: [] };
  if (!dueWork) return withNoContract(evidence, ports);
  await keep(evidence);

  if (ports.usesModel) means.onProgress("Reading the change");
  const file =
    options.contract &&
    relative(root, await realpath(options.contract))
      .split(sep)
      .join("/");
  const submission = {
    ...{ changes: await changesSince(root, commits.before), isDiffComplete: true, contractFile: file },
    ...{ head: workingTree(root), start: repoAt(root, commits.before), acceptances: [], mayAskModel: true },
  };
  const examples =
    options.contract && options.challenge ? examplesIn(await readText(options.contract, MAX_FILE_BYTES)) : [];
  const judged = (earlier?: Challenged["record"]) => {
    const challenging = options.challenge ? { earlier, examples, mayRun: true } : undefined;
    return judge(
      { ...submission, challenging, contract: { ...dueWork, evidence: { state: "found", evidence } } },
      ports,
    );
  };
  let verdict = await judged();
  if (verdict.challenged?.record.list.length) {
    const { record, awaited } = verdict.challenged;
    const ran =
      awaited.length > 0 ? await runChallengesAlone(watched({ ...gathering, challenges: awaited }, means)) : [];
    evidence = { ...evidence, challenges: [...(evidence.challenges ?? []), ...ran] };
    await keep(evidence);
    verdict = await judged(record);
  }
  const text = verdictText(verdict, { usesModel: ports.usesModel, tokens: ports.tokensSpent() });
  return { passed: verdict.state === "success", verdict, evidence, tests: listingOf(evidence), text };
}

/** The evidence for a commit of the past, run with the packages that are installed today. */
export async function evaluateCommit(
  root: string,
  { head, before }: Evidence["commits"],
  surroundings: Surroundings,
  means: Means,
): Promise<Evaluation> {
  // Nobody can act on advice about a commit of the past.
  const config = { ...surroundings.config, checks: { ...surroundings.config.checks, mutants: 0 } };
  return withNoContract(
    await gatherEvidence(
      watched({ root, commits: { head, before }, where: "in-a-copy-at-head", config, criteria: [] }, means),
    ),
    createPorts(surroundings),
  );
}

export function asJson({ passed, verdict, evidence, tests }: Evaluation) {
  const { score, appraisal } = verdict;
  const warnings = [...verdict.warnings, ...(verdict.report?.notes ?? [])];
  const criteria = verdict.criteria.map(({ id, result, basis }) => ({ id, result, evidence: basis }));
  const blockers = verdict.blockers.map(({ id, text, next, config, diff }) => ({ id, text, next, config, diff }));
  const { unnoticed = [], made = 0, ran = 0 } = evidence.mutants ?? {};
  const challenges = verdict.challenged && {
    ...verdict.challenged.tally,
    failed: verdict.challenged.counterexamples.map(({ id: _, subject: __, ...shown }) => shown),
  };
  return {
    passed,
    score,
    challenges,
    criteria,
    blockers,
    warnings,
    tests,
    unnoticed,
    mutants: { made, ran },
    ...appraisal,
  };
}

function watched(gathering: Gathering, { signal, onProgress }: Means): Gathering {
  return { ...gathering, signal, onProgress: (step) => onProgress(`Running ${step}`) };
}

/** The guards keep a contract honest. With none there is no bar to move, so they are shown no change. */
async function withNoContract(evidence: Evidence, ports: Ports): Promise<Evaluation> {
  const verdict = await judgeOrdinary(
    { changes: [], isDiffComplete: true, head: ports.repo, start: ports.repo, acceptances: [], mayAskModel: false },
    { evidence: { state: "found", evidence }, listed: [], claimsAFix: false, mustPassChecks: true },
    ports,
  );
  const text = verdictText(verdict, { usesModel: false, tokens: 0 });
  return { passed: verdict.state === "neutral", verdict, evidence, tests: listingOf(evidence), text };
}
