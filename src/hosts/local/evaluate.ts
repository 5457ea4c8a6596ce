import { realpath } from "node:fs/promises";
import { relative, sep } from "node:path";
import { UserError } from "../../core/errors.ts";
import { valueIn } from "../../core/problem.ts";
import { MAX_FILE_BYTES, type Repo } from "../../core/repo.ts";
import { nameOf, redToGreen } from "../../evidence/evidence.ts";
import { createPorts } from "../../model/ask.ts";
import type { Provider } from "../../model/provider.ts";
import { gatherEvidence } from "../../runner/gather.ts";
import { commitOf } from "../../runner/git.ts";
import { changesSince, mergeBase, repoAt, rootOf, workingTree } from "../../runner/local-repo.ts";
import { readText } from "../../runner/read-text.ts";
import { findFolder, readAgreement } from "../../spec/agreement.ts";
import { readContract } from "../../spec/contract-file.ts";
import { readLooseCriteria } from "../../spec/criteria.ts";
import { markedKind } from "../../spec/outline.ts";
import { readSpec } from "../../spec/spec-file.ts";
import { tagFor } from "../../spec/tags.ts";
import { judge } from "../../stages/verdict/judge.ts";
import { guardrailsOf, obligationsOf } from "../../stages/verdict/obligations.ts";
import type { Obligations } from "../../stages/verdict/types.ts";
import { verdictText } from "../../stages/verdict/wording.ts";
import { blocks, code, list, md } from "../../thread/safe-text.ts";
import { surroundingsOf } from "./surroundings.ts";

export type Subject = {
  readonly base: string;
  readonly contract?: string;
  readonly issue?: number;
  readonly task?: string;
};

type Means = { readonly provider: Provider | undefined; readonly signal: AbortSignal; onProgress(text: string): void };

/** Judges the working tree, which is only ever copied. */
export async function evaluate(options: Subject, { provider, signal, onProgress }: Means) {
  const root = await rootOf(".");
  const [head, base] = await Promise.all([commitOf(root, "HEAD"), commitOf(root, options.base)]);
  const commits = { head, before: await mergeBase(root, options.base) };
  const ports = createPorts(await surroundingsOf(repoAt(root, base), provider));
  const obligations = await obligationsFor(options, ports.repo);

  const evidence = await gatherEvidence({
    root,
    commits,
    where: "in-a-copy",
    config: ports.config,
    signal,
    onProgress: (step) => onProgress(`Running ${step}`),
  });
  if (obligations && ports.usesModel) onProgress("Reading the change");
  const verdict = await judge(
    {
      contract: { ...(obligations ?? obligationsOf([])), evidence: { state: "found", evidence } },
      // The guards and the review keep a contract honest. With none, there is no bar to move.
      changes: obligations ? await changesSince(root, commits.before) : [],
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
    obligations ? ports : { ...ports, config: { ...ports.config, audit: { tools: {}, required: [] } } },
  );

  const passed = verdict.state === "success";
  const tests = {
    redToGreen: redToGreen(evidence),
    unloadedBefore: evidence.tests.filter(({ before }) => before === "unloaded").map(nameOf),
  };
  const text =
    obligations || !passed
      ? verdictText(verdict, { usesModel: ports.usesModel, tokens: ports.tokensSpent() })
      : testListing(tests);
  return { passed, verdict, tests, text };
}

async function obligationsFor(
  { contract: file, issue, task, base }: Subject,
  baseRepo: Repo,
): Promise<Obligations | undefined> {
  if (task !== undefined && (issue === undefined || file !== undefined))
    throw new UserError("A task belongs to an issue's own contract: give the issue, and no contract file.");
  if (file !== undefined) {
    const text = await readText(file, MAX_FILE_BYTES);
    const criteria = valueIn(file, readLooseCriteria(text));
    const own = markedKind(text) ? readSpec(text).value : undefined;
    const due = criteria.map((criterion) => ({ ...criterion, tag: tagFor(issue ?? own?.issue, criterion.id) }));
    return {
      ...obligationsOf([]),
      due,
      goal: own?.goal ?? "What the criteria ask.",
      guardrails: guardrailsOf(readContract(text).value),
    };
  }
  if (issue === undefined) return undefined;
  const folder = await findFolder(baseRepo, issue);
  if (folder === undefined)
    throw new UserError(
      `${base} has no contract for issue ${issue}. Commit specs/${issue}-*/ to ${base} first; \`throughline spec\` writes it.`,
    );
  const agreement = await readAgreement(baseRepo, folder);
  if (agreement.state !== "sealed") {
    const problems =
      agreement.state === "invalid" ? agreement.problems : ["contract.md does not match spec.md and plan.md"];
    throw new UserError(`${folder} at ${base}: ${problems.join("; ")}.`);
  }
  if (task !== undefined && !agreement.plan.tasks.some(({ id }) => id === task))
    throw new UserError(`${folder}/plan.md has no task ${task}.`);
  return obligationsOf([{ terms: { ...agreement, ontology: agreement.spec.ontology }, task }]);
}

function testListing({ redToGreen, unloadedBefore }: { redToGreen: string[]; unloadedBefore: string[] }) {
  const count = redToGreen.length === 1 ? "1 test fails" : `${redToGreen.length} tests fail`;
  return blocks(
    redToGreen.length > 0
      ? md`### Checks pass. ${count} without this change`
      : md`### Checks pass, but nothing is proved: no test fails without this change`,
    list(redToGreen.map(code)),
    unloadedBefore.length > 0 &&
      blocks("These could not load without it, which alone shows nothing:", list(unloadedBefore.map(code))),
  );
}
