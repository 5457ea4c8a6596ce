import type { CheckState, WantedCheck } from "../core/wanted.ts";
import { isShown, readCheck, replaceCheck } from "../github/checks.ts";
import { readIssue } from "../github/issues.ts";
import { openPulls } from "../github/pulls.ts";
import { readThread } from "../github/read-thread.ts";
import { VERDICT, verdictEvent } from "../spec/outcome.ts";
import { latestEvent, postWithKey } from "../thread/thread.ts";
import type { Pass } from "./pass.ts";

const WORST_FIRST: readonly CheckState[] = ["failure", "pending", "success", "neutral"];

/** A check belongs to a commit, so pull requests that share their head all show the worst of their verdicts. */
export async function publishCheck(pass: Pass, own: WantedCheck): Promise<void> {
  const shown = await readCheck(pass.github, own.commit);
  if (!isShown(pass.github, shown, own))
    await replaceCheck(pass.github, shown, shown ? await worstCheck(pass, own) : own);
}

export async function pullsSharing({ github, item }: Pass, commit: string): Promise<number[]> {
  return (await openPulls(github))
    .filter(({ number, head }) => head.commit === commit && number !== item.number)
    .map(({ number }) => number);
}

async function worstCheck(pass: Pass, own: WantedCheck): Promise<WantedCheck> {
  const { github, item } = pass;
  const checks = [{ pull: item.number, check: own }];
  for (const number of await pullsSharing(pass, own.commit)) {
    const other = await readIssue(github, number);
    const thread = other && (await readThread(github, other));
    const verdict = thread && latestEvent(thread, verdictEvent);
    if (!thread || verdict?.commit !== own.commit || verdict.state === "neutral") continue;
    const summary = { markdown: postWithKey(thread, VERDICT)?.text ?? "" };
    checks.push({
      pull: number,
      check: { ...own, annotations: [], state: verdict.state, title: verdict.title, summary },
    });
  }
  const rank = ({ check }: (typeof checks)[number]) => WORST_FIRST.indexOf(check.state);
  return checks.sort((a, b) => rank(a) - rank(b) || a.pull - b.pull)[0]?.check ?? own;
}
