import { posix } from "node:path";
import { UserError } from "../../core/errors.ts";
import type { Provider } from "../../model/provider.ts";
import { rootOf, workingTree } from "../../runner/local-repo.ts";
import { SPECS_FOLDER } from "../../spec/names.ts";
import { readSpecFolder } from "../../spec/spec-folder.ts";
import { cutShort, draftLocally, draftRoleLocally, interviewLocally, redraftLocally } from "../local/goal.ts";
import { withLocalThread } from "../local/with-thread.ts";

export type OnFile = { readonly file: string; readonly issue?: number; readonly reply?: string };

const PASS_IT_ON = "Put this to the person whom you work for, and call the tool again with their words as `reply`.";

export function interviewOnFile({ file, reply }: OnFile, provider: Provider): Promise<string> {
  return withLocalThread({ file, reply, provider }, async (goal) => {
    const waiting = await interviewLocally(goal);
    return waiting ? `${waiting.markdown}\n\n${PASS_IT_ON}` : "The issue is clear. Next, call `spec`.";
  });
}

export function specOnFile(
  { file, issue, reply, revise }: OnFile & { revise?: string },
  provider: Provider,
): Promise<string> {
  return withLocalThread({ file, reply, provider }, async (goal) => {
    const number = required(issue);
    const redrafted = await redraftLocally(goal, number, { reply, revise });
    if (redrafted) return redrafted.report;
    await cutShort(goal);
    const files = (await interviewLocally(goal)) ? [] : await draftLocally(goal, number);
    if (files.length === 0) return `${(await interviewLocally(goal))?.markdown}\n\n${PASS_IT_ON}`;
    return `${files.map(({ path }) => `Wrote ${path}`).join("\n")}\nOnce a person has committed these to the base branch, \`evaluate\` holds changes to them.`;
  });
}

export function roleOnFile({ file, issue }: OnFile, provider: Provider): Promise<string> {
  return withLocalThread({ file, provider }, async (goal) =>
    (await draftRoleLocally(goal, required(issue))).map(({ path }) => `Wrote ${path}`).join("\n"),
  );
}

export async function statusOfFiles(): Promise<string> {
  const repo = workingTree(await rootOf("."));
  const lines: string[] = [];
  for (const path of (await repo.paths()).filter(
    (name) => name.startsWith(`${SPECS_FOLDER}/`) && name.endsWith("/contract.md"),
  )) {
    const specFolder = await readSpecFolder(repo, posix.dirname(path));
    const standing =
      specFolder.state === "sealed"
        ? `version ${specFolder.contract.version}, ${specFolder.contract.criteria.length} criteria`
        : "out of date; call `spec` to remake it";
    lines.push(`${path}: ${standing}`);
  }
  return lines.join("\n") || "This repository has no contract yet.";
}

function required(issue: number | undefined): number {
  if (issue === undefined)
    throw new UserError("Give `issue`: the number that the spec's folder and the tests' tags carry.");
  return issue;
}
