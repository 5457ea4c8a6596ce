import { realpath } from "node:fs/promises";
import { relative, sep } from "node:path";
import type { Ports } from "../../config/ports.ts";
import { UserError } from "../../core/errors.ts";
import { valueIn } from "../../core/problem.ts";
import { MAX_FILE_BYTES, type Repo } from "../../core/repo.ts";
import { tagFor } from "../../core/tags.ts";
import type { Markdown } from "../../core/wanted.ts";
import type { Evidence } from "../../evidence/evidence.ts";
import { type Listing, listingOf } from "../../evidence/report.ts";
import { createPorts, type Surroundings } from "../../model/ask.ts";
import type { Provider } from "../../model/provider.ts";
import { gatherEvidence } from "../../runner/gather.ts";
import { commitOf } from "../../runner/git.ts";
import { changesSince, mergeBase, repoAt, rootOf, workingTree } from "../../runner/local-repo.ts";
import { readText } from "../../runner/read-text.ts";
import type { Gathering } from "../../runner/trial.ts";
import { readContract } from "../../spec/contract-file.ts";
import { readCriteriaFile } from "../../spec/criteria-file.ts";
import { describeLeftOutOf } from "../../spec/left-out.ts";
import { markedKind } from "../../spec/outline.ts";
import { readSpec } from "../../spec/spec-file.ts";
import { findFolder, readSpecFolder } from "../../spec/spec-folder.ts";
import { dueWorkOf, guardrailsOf } from "../../stages/verdict/due-work.ts";
import { judge } from "../../stages/verdict/judge.ts";
import { judgeOrdinary } from "../../stages/verdict/ordinary.ts";
import type { DueWork, Verdict } from "../../stages/verdict/types.ts";
import { verdictText } from "../../stages/verdict/wording.ts";
import { surroundingsOf } from "./surroundings.ts";

export type Subject = {
  readonly base: string;
  readonly contract?: string;
  readonly issue?: number;
  readonly task?: string;
};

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
  { provider, ...means }: Means & { provider: Provider | undefined },
): Promise<Evaluation> {
  const root = await rootOf(".");
  const [head, base] = await Promise.all([commitOf(root, "HEAD"), commitOf(root, options.base)]);
  const commits = { head, before: await mergeBase(root, options.base) };
  const ports = createPorts(await surroundingsOf(repoAt(root, base), provider));
  const dueWork = await dueWorkFor(options, ports.repo);
  const evidence = await gather(
    { root, commits, where: "in-a-copy", config: ports.config, criteria: dueWork?.due ?? [] },
    means,
  );
  if (!dueWork) return withNoContract(evidence, ports);

  if (ports.usesModel) means.onProgress("Reading the change");
  const verdict = await judge(
    {
      contract: { ...dueWork, evidence: { state: "found", evidence } },
      changes: await changesSince(root, commits.before),
      contractFile:
        options.contract &&
        relative(root, await realpath(options.contract))
          .split(sep)
          .join("/"),
      isDiffComplete: true,
      head: workingTree(root),
      start: repoAt(root, commits.before),
      acceptances: [],
      mayAskModel: true,
    },
    ports,
  );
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
    await gather({ root, commits: { head, before }, where: "in-a-copy-at-head", config, criteria: [] }, means),
    createPorts(surroundings),
  );
}

export function asJson({ passed, verdict, evidence, tests }: Evaluation) {
  const { score, appraisal } = verdict;
  const warnings = [...verdict.warnings, ...(verdict.report?.notes ?? [])];
  const criteria = verdict.criteria.map(({ id, result, basis }) => ({ id, result, evidence: basis }));
  const blockers = verdict.blockers.map(({ id, text, next, config, diff }) => ({ id, text, next, config, diff }));
  const { unnoticed = [], made = 0, ran = 0 } = evidence.mutants ?? {};
  return { passed, score, criteria, blockers, warnings, tests, unnoticed, mutants: { made, ran }, ...appraisal };
}

function gather(gathering: Gathering, { signal, onProgress }: Means): Promise<Evidence> {
  return gatherEvidence({ ...gathering, signal, onProgress: (step) => onProgress(`Running ${step}`) });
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

async function dueWorkFor(
  { contract: file, issue, task, base }: Subject,
  baseRepo: Repo,
): Promise<DueWork | undefined> {
  if (task !== undefined && (issue === undefined || file !== undefined))
    throw new UserError("A task belongs to an issue's own contract: give the issue, and no contract file.");
  if (file !== undefined) {
    const text = await readText(file, MAX_FILE_BYTES);
    const { criteria, leftOut } = valueIn(file, readCriteriaFile(text));
    const own = markedKind(text) ? readSpec(text).value : undefined;
    const contract = readContract(text).value;
    const due = criteria.map((criterion) => ({ ...criterion, tag: tagFor(issue ?? own?.issue, criterion.id) }));
    return {
      ...dueWorkOf([]),
      due,
      goal: own?.goal ?? "What the criteria ask.",
      guardrails: guardrailsOf(contract),
      pinned: (own ?? contract)?.pins.map(({ path }) => path) ?? [],
      leftOut: describeLeftOutOf(file, leftOut),
    };
  }
  if (issue === undefined) return undefined;
  const folder = await findFolder(baseRepo, issue);
  if (folder === undefined)
    throw new UserError(
      `${base} has no contract for issue ${issue}. Commit specs/${issue}-*/ to ${base} first; \`throughline spec\` writes it.`,
    );
  const specFolder = await readSpecFolder(baseRepo, folder);
  if (specFolder.state !== "sealed") {
    const problems =
      specFolder.state === "invalid" ? specFolder.problems : ["contract.md does not match spec.md and plan.md"];
    throw new UserError(`${folder} at ${base}: ${problems.join("; ")}.`);
  }
  if (task !== undefined && !specFolder.plan.tasks.some(({ id }) => id === task))
    throw new UserError(`${folder}/plan.md has no task ${task}.`);
  return dueWorkOf([{ inForce: { ...specFolder, ontology: specFolder.spec.ontology }, task }]);
}
