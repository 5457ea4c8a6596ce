import { z } from "zod";
import { LABEL } from "../core/labels.ts";
import type { Repo } from "../core/repo.ts";
import type { GitHub } from "../github/client.ts";
import { readThread } from "../github/comments.ts";
import { type Issue, readIssue } from "../github/issues.ts";
import type { Pull } from "../github/pulls.ts";
import { taskRefOf } from "../github/sub-issues.ts";
import { tagFor } from "../spec/tags.ts";
import type { Terms } from "../spec/types.ts";
import type { Due } from "../stages/verdict/types.ts";
import { issuesClosedBy } from "../thread/closing.ts";
import { latestEvent, type Thread } from "../thread/thread.ts";
import { termsOf } from "./terms.ts";

export const boundEvent = z.object({ type: z.literal("bound"), issues: z.array(z.number()) });

/** An issue that puts a pull request under a contract. */
export type Binding = {
  readonly issue: number;
  readonly goal: number;
  readonly goalIssue: Issue | undefined;
  readonly task: string | undefined;
  readonly terms: Terms | undefined;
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
    const goalIssue = ref ? await readIssue(github, goal) : issue;
    const isTracked = ref !== undefined || issue.labels.has(LABEL.tracked);
    const thread = async () => (goalIssue && isTracked ? readThread(github, goalIssue) : { posts: [], remarks: [] });
    const { terms, merged } = await termsOf({ number: goal, title: goalIssue?.title ?? "" }, base, thread);
    if (!terms && !merged && !isTracked) continue;
    const criteria = terms?.contract.criteria.filter(({ task }) => !ref || task === ref.task) ?? [];
    const due = criteria.map((criterion) => ({ ...criterion, tag: tagFor(goal, criterion.id) }));
    const fault = merged
      ? `The contract in \`${merged.folder}\` does not match its spec and plan`
      : `Issue ${goal} has no contract in force`;
    bindings.push({ issue: number, goal, goalIssue, task: ref?.task, terms, due, fault: terms ? undefined : fault });
  }
  return bindings;
}
