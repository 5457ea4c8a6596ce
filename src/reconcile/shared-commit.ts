import type { CheckState, WantedCheck } from "../core/wanted.ts";
import { readThread } from "../github/comments.ts";
import { readIssue } from "../github/issues.ts";
import { openPullsAt } from "../github/pulls.ts";
import { VERDICT, verdictEvent } from "../spec/outcome.ts";
import { latestEvent, postWithKey } from "../thread/thread.ts";
import type { Pass } from "./pass.ts";

const WORST_FIRST: readonly CheckState[] = ["failure", "pending", "success", "neutral"];

/** A check belongs to a commit, so pull requests that share their head all show the worst of their verdicts. */
export async function worstCheck({ github, item }: Pass, own: WantedCheck): Promise<WantedCheck> {
  const checks = [{ pull: item.number, check: own }];
  for (const { number } of await openPullsAt(github, own.commit)) {
    const other = number === item.number ? undefined : await readIssue(github, number);
    const thread = other && (await readThread(github, other));
    const verdict = thread && latestEvent(thread, verdictEvent);
    if (!thread || verdict?.commit !== own.commit || verdict.state === "neutral") continue;
    const summary = { markdown: postWithKey(thread, VERDICT)?.text ?? "" };
    checks.push({ pull: number, check: { ...own, state: verdict.state, title: verdict.title, summary } });
  }
  const rank = ({ check }: (typeof checks)[number]) => WORST_FIRST.indexOf(check.state);
  return checks.sort((a, b) => rank(a) - rank(b) || a.pull - b.pull)[0]?.check ?? own;
}
