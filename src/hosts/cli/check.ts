import { realpath } from "node:fs/promises";
import { relative, sep } from "node:path";
import { UserError } from "../../core/errors.ts";
import { describeProblem, type Reading } from "../../core/problem.ts";
import { MAX_FILE_BYTES, type Repo } from "../../core/repo.ts";
import { nameOf, redToGreen } from "../../evidence/evidence.ts";
import { createPorts } from "../../model/ask.ts";
import type { ProviderChoice } from "../../model/choose-provider.ts";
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
import { EXIT, type ExitCode } from "./exit-codes.ts";
import { untilInterrupted } from "./interrupt.ts";
import { surroundingsOf } from "./surroundings.ts";
import { renderMarkdown, terminalOn } from "./terminal.ts";

export type CheckOptions = {
  base: string;
  contract?: string;
  issue?: number;
  task?: string;
  json?: boolean;
} & ProviderChoice;

export async function check(options: CheckOptions): Promise<ExitCode> {
  const root = await rootOf(".");
  const commits = { head: await commitOf(root, "HEAD"), before: await mergeBase(root, options.base) };
  const ports = createPorts(await surroundingsOf(repoAt(root, await commitOf(root, options.base)), options));
  const obligations = await obligationsFor(options, ports.repo);

  const onProgress = (step: string) => console.error(`Running ${step}`);
  const evidence = await untilInterrupted((signal) =>
    gatherEvidence({ root, commits, where: "in-a-copy", config: ports.config, signal, onProgress }),
  );
  if (obligations && ports.usesModel) console.error("Reading the change");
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
  if (options.json) {
    const criteria = verdict.criteria.map(({ id, result, basis }) => ({ id, result, evidence: basis }));
    const blockers = verdict.blockers.map(({ id, text }) => ({ id, text }));
    console.log(
      JSON.stringify({
        passed,
        score: verdict.score,
        criteria,
        blockers,
        warnings: verdict.warnings,
        tests,
        ...verdict.appraisal,
      }),
    );
  } else {
    const text =
      obligations || !passed
        ? verdictText(verdict, { usesModel: ports.usesModel, tokens: ports.tokensSpent() })
        : testListing(tests);
    console.log(
      `\n${renderMarkdown(text.markdown, terminalOn(process.stdout), !passed && verdict.blockers.length > 0)}`,
    );
  }
  return passed ? EXIT.fine : EXIT.negative;
}

async function obligationsFor(
  { contract: file, issue, task, base }: CheckOptions,
  baseRepo: Repo,
): Promise<Obligations | undefined> {
  if (file !== undefined) {
    const text = await readText(file, MAX_FILE_BYTES);
    const criteria = required(file, readLooseCriteria(text));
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
    throw new UserError(`${base} has no contract for issue ${issue}: no specs/${issue}-*/contract.md.`);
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

function required<T>(file: string, { value, problems }: Reading<T>): T {
  if (value === undefined) throw new UserError(problems.map((problem) => describeProblem(file, problem)).join("\n"));
  return value;
}

function testListing({ redToGreen, unloadedBefore }: { redToGreen: string[]; unloadedBefore: string[] }) {
  const count = redToGreen.length === 1 ? "1 test fails" : `${redToGreen.length || "No"} tests fail`;
  return blocks(
    md`### Checks pass. ${count} without this change`,
    list(redToGreen.map(code)),
    unloadedBefore.length > 0 &&
      blocks("These could not load without it, which alone shows nothing:", list(unloadedBefore.map(code))),
  );
}
