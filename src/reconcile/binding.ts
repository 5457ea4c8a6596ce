import { z } from "zod";
import { LABEL } from "../core/labels.ts";
import type { Repo } from "../core/repo.ts";
import type { GitHub } from "../github/client.ts";
import { readIssue } from "../github/issues.ts";
import type { Pull } from "../github/pulls.ts";
import { taskRefOf } from "../github/sub-issues.ts";
import { findFolder, readAgreement } from "../spec/agreement.ts";
import { tagFor } from "../spec/tags.ts";
import type { Due } from "../stages/verdict/types.ts";
import { issuesClosedBy } from "../thread/closing.ts";
import { latestEvent, type Thread } from "../thread/thread.ts";

export const boundEvent = z.object({ type: z.literal("bound"), issues: z.array(z.number()) });

/** An issue that puts a pull request under a contract. */
export type Binding = {
  readonly issue: number;
  readonly goal: number;
  readonly due: readonly Due[];
  readonly fault?: string;
};

/** Taking the keyword out of the body frees nothing: an issue binds until a writer releases it. */
export function boundIssues({ at }: GitHub, pull: Pull, thread: Thread): { closed: number[]; bound: number[] } {
  const closed = issuesClosedBy(pull.body, `${at.owner}/${at.repo}`);
  return { closed, bound: [...new Set([...(latestEvent(thread, boundEvent)?.issues ?? []), ...closed])] };
}

/** Those of the issues that are tasks or goals, with the criteria that each makes due. */
export async function bindingsOf(github: GitHub, issues: readonly number[], base: Repo): Promise<Binding[]> {
  const bindings: Binding[] = [];
  for (const number of issues) {
    const issue = await readIssue(github, number);
    if (!issue || issue.isPull) continue;
    const ref = taskRefOf(github, issue);
    const goal = ref?.goal ?? number;
    const folder = await findFolder(base, goal);
    if (folder === undefined) {
      if (ref || issue.labels.has(LABEL.tracked))
        bindings.push({ issue: number, goal, due: [], fault: `Issue ${goal} has no merged contract yet` });
      continue;
    }
    const agreement = await readAgreement(base, folder);
    const criteria = agreement.state === "sealed" ? agreement.contract.criteria : [];
    const due = criteria
      .filter(({ task }) => !ref || task === ref.task)
      .map((criterion) => ({ ...criterion, tag: tagFor(goal, criterion.id) }));
    const fault =
      agreement.state === "sealed" ? undefined : `The contract in \`${folder}\` does not match its spec and plan`;
    bindings.push({ issue: number, goal, due, fault });
  }
  return bindings;
}
