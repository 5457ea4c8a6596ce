import { UserError } from "../../core/errors.ts";
import { valueIn } from "../../core/problem.ts";
import { MAX_FILE_BYTES, type Repo } from "../../core/repo.ts";
import { tagFor } from "../../core/tags.ts";
import { readText } from "../../runner/read-text.ts";
import { readContract } from "../../spec/contract-file.ts";
import { readCriteriaFile } from "../../spec/criteria-file.ts";
import { describeLeftOutOf } from "../../spec/left-out.ts";
import { markedKind } from "../../spec/outline.ts";
import { readSpec } from "../../spec/spec-file.ts";
import { findFolder, readSpecFolder } from "../../spec/spec-folder.ts";
import { dueWorkOf, guardrailsOf } from "../../stages/verdict/due-work.ts";
import type { DueWork } from "../../stages/verdict/types.ts";

export type Subject = {
  readonly base: string;
  readonly contract?: string;
  readonly issue?: number;
  readonly task?: string;
  /** Challenges are a model's code, so on a person's machine they run only when asked for. */
  readonly challenge?: boolean;
};

export async function dueWorkFor(
  { contract: file, issue, task, base, challenge }: Subject,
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
      goal: own?.goal ?? "",
      guardrails: guardrailsOf(contract),
      pinned: (own ?? contract)?.pins.map(({ path }) => path) ?? [],
      leftOut: describeLeftOutOf(file, leftOut),
    };
  }
  if (issue === undefined && challenge)
    throw new UserError("Challenges are written for criteria: give an issue or a contract file.");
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
