import { pullsMentioning } from "../github/pulls.ts";
import { readSubIssues } from "../github/sub-issues.ts";
import type { Terms } from "../spec/types.ts";
import { conduct } from "../stages/conductor/index.ts";
import { subIssues } from "../stages/conductor/sub-issues.ts";
import { issuesClosedBy } from "../thread/closing.ts";
import { apply } from "./apply.ts";
import type { Pass } from "./pass.ts";
import { observeTasks } from "./tasks.ts";

/** A goal under contract. A plan of one task needs no sub-issue: the goal stands for it. */
export async function build(pass: Pass, terms: Terms): Promise<void> {
  const { github, item } = pass;
  const { contract, plan } = terms;
  if (plan.tasks.length > 1) {
    pass.subIssues = await readSubIssues(github, item);
    if (item.isOpen) await apply(pass, subIssues(terms));
  }

  const tasks = await observeTasks(pass, terms);
  const wasClosedByHand =
    !item.isOpen && tasks.every(({ deliveries, awaited }) => deliveries.length + awaited.length === 0);
  if (!wasClosedByHand)
    await apply(pass, conduct({ contract, thread: pass.thread, tasks }, (await pass.settings()).config));
}

/** A contract has come into force or gone out of it, which bears on the pull requests that close its goal. */
export async function wakeWaitingPulls({ github, item, wakes }: Pass): Promise<void> {
  for (const { number, isOpen, body } of await pullsMentioning(github, item.number)) {
    if (isOpen && issuesClosedBy(body, `${github.at.owner}/${github.at.repo}`).includes(item.number)) wakes.add(number);
  }
}
