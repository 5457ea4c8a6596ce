import { ensureState, readIssue } from "../github/issues.ts";
import { mentionsOf, openPullFrom } from "../github/pulls.ts";
import { createdFor, readSubIssues } from "../github/sub-issues.ts";
import { amendmentBranch, specBranch } from "../spec/names.ts";
import { abort, adoptedAborts, pendingAborts } from "../stages/conductor/abort.ts";
import { apply } from "./apply.ts";
import type { Pass } from "./pass.ts";
import { observeTasks } from "./tasks.ts";
import { termsOf } from "./terms.ts";

/** Says whether it did. The record comes last, so an abort that is cut short is taken up again. */
export async function abortIfAsked(pass: Pass, requests: readonly number[]): Promise<boolean> {
  const { github, item } = pass;
  const events = pendingAborts(pass.thread, requests);
  if (events.length === 0) return false;
  const { terms } = await termsOf(item, (await pass.settings()).base.repo, pass.thread);
  // No later pass looks at these tasks, so one that is not linked yet must not be missed.
  pass.subIssues = new Map([
    ...(await createdFor(github, item, github.bot.login)),
    ...(await readSubIssues(github, item)),
  ]);
  const tasks = terms ? await observeTasks(pass, terms, await mentionsOf(github, item.number)) : [];
  for (const branch of [specBranch(item.number), amendmentBranch(item.number)]) await closePullFrom(pass, branch);
  pass.journal.push(...adoptedAborts(pass.thread, requests));
  await apply(pass, abort(item.number, pass.thread, terms?.contract, tasks));
  pass.journal.push(...events);
  return true;
}

export async function closePullFrom({ github }: Pass, branch: string): Promise<void> {
  const pull = await openPullFrom(github, branch);
  const issue = pull && (await readIssue(github, pull.number));
  if (issue) await ensureState(github, issue, "closed");
}
