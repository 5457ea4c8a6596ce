import { z } from "zod";
import { LABEL } from "../core/labels.ts";
import type { Repo } from "../core/repo.ts";
import type { GitHub } from "../github/client.ts";
import { readIssue } from "../github/issues.ts";
import type { Pull } from "../github/pulls.ts";
import { readThread } from "../github/read-thread.ts";
import { taskRefOf } from "../github/sub-issues.ts";
import { provingTestsIn } from "../stages/conductor/progress.ts";
import type { Claim } from "../stages/verdict/obligations.ts";
import { issuesClosedBy } from "../thread/closing.ts";
import { latestEvent, ownerOf, type Thread } from "../thread/thread.ts";
import { termsOf } from "./terms.ts";

const boundEvent = z.object({ type: z.literal("bound"), issues: z.array(z.number()) });

/** An issue that puts a pull request under a contract. */
export type Binding = Claim & { readonly issue: number; readonly goal: number; readonly owner?: string };

export function recordedIssues(thread: Thread): number[] {
  return latestEvent(thread, boundEvent)?.issues ?? [];
}

/** Taking the keyword out of the body frees nothing: an issue binds until a writer releases it. */
export function boundIssues({ at }: GitHub, pull: Pull, thread: Thread): { closed: number[]; bound: number[] } {
  const closed = issuesClosedBy(pull.body, `${at.owner}/${at.repo}`);
  return { closed, bound: [...new Set([...recordedIssues(thread), ...closed])] };
}

/** Those of its bound issues that are tasks or goals, with the criteria that each makes due. */
export async function bindingsOf(github: GitHub, pull: Pull, own: Thread, base: Repo): Promise<Binding[]> {
  const recorded = recordedIssues(own);
  const bindings: Binding[] = [];
  for (const number of boundIssues(github, pull, own).bound) {
    const issue = await readIssue(github, number);
    const wasBound = recorded.includes(number);
    if (!issue && wasBound) {
      bindings.push({ issue: number, goal: number, fault: `Issue ${number} has been transferred or deleted` });
    }
    if (!issue || issue.isPull) continue;
    const ref = await taskRefOf(github, issue);
    const goal = ref?.goal ?? number;
    const goalIssue = ref ? await readIssue(github, goal) : issue;
    const isTracked = ref !== undefined || issue.labels.has(LABEL.tracked);
    const thread = goalIssue && isTracked ? await readThread(github, goalIssue) : { posts: [], remarks: [] };
    const { terms: inForce, merged } = await termsOf({ number: goal, title: goalIssue?.title ?? "" }, base, thread);
    if (!inForce && !merged && !isTracked && !wasBound) continue;
    const isDropped = ref && inForce && !inForce.plan.tasks.some(({ id }) => id === ref.task);
    const terms = isDropped ? undefined : inForce;
    const fault = isDropped
      ? `Task ${ref.task} is no longer in the plan of issue ${goal}`
      : merged
        ? `The contract in \`${merged.folder}\` does not match its spec and plan`
        : `Issue ${goal} has no contract in force`;
    bindings.push({
      issue: number,
      goal,
      owner: ownerOf(thread),
      task: ref?.task,
      terms,
      earlier: provingTestsIn(thread),
      fault: terms ? undefined : fault,
    });
  }
  return bindings;
}
