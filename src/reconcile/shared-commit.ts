import type { CheckState, WantedCheck } from "../core/wanted.ts";
import { isShown, readCheck, replaceCheck } from "../github/checks.ts";
import { readIssue } from "../github/issues.ts";
import type { Pull } from "../github/pulls.ts";
import { openPulls } from "../github/pulls.ts";
import { readThread } from "../github/read-thread.ts";
import { VERDICT, verdictEvent } from "../spec/outcome.ts";
import { md } from "../thread/safe-text.ts";
import { latestEvent, postWithKey } from "../thread/thread.ts";
import { bindingsOf } from "./binding.ts";
import type { Pass } from "./pass.ts";

const WORST_FIRST: readonly CheckState[] = ["failure", "pending", "success", "neutral"];

/** A check belongs to a commit, so pull requests that share their head all show the worst of their verdicts. */
export async function publishCheck(pass: Pass, own: WantedCheck): Promise<void> {
  const { github, item } = pass;
  const shown = await readCheck(github, own.commit);
  if (isShown(github, shown, own)) return;

  const checks = [{ pull: item.number, check: own }];
  let isOneUnjudged = false;
  for (const other of shown ? await pullsSharing(pass, own.commit) : []) {
    const check = await checkOf(pass, other, own);
    if (check === "unjudged") isOneUnjudged = true;
    else if (check) checks.push({ pull: other.number, check });
  }
  const rank = ({ check }: (typeof checks)[number]) => WORST_FIRST.indexOf(check.state);
  const worst = checks.sort((a, b) => rank(a) - rank(b) || a.pull - b.pull)[0]?.check ?? own;
  if (!isOneUnjudged || !passes(worst)) return replaceCheck(github, shown, worst);
  const title = "Another pull request with this commit is not judged yet";
  await withholdPass(pass, { ...own, state: "pending", title, summary: md`${title}.` });
}

/** Sets a check that does not pass, unless one such is showing already. */
export async function withholdPass({ github }: Pass, check: WantedCheck): Promise<void> {
  const shown = await readCheck(github, check.commit);
  if (!shown || passes(shown)) await replaceCheck(github, shown, check);
}

export async function pullsSharing({ github, item }: Pass, commit: string): Promise<Pull[]> {
  return (await openPulls(github)).filter(({ number, head }) => head.commit === commit && number !== item.number);
}

/** Nothing for a pull request that has no say: it has no verdict to give, and awaits none. */
async function checkOf(pass: Pass, pull: Pull, own: WantedCheck): Promise<WantedCheck | "unjudged" | undefined> {
  const { github } = pass;
  const issue = await readIssue(github, pull.number);
  if (!issue) return undefined;
  const thread = await readThread(github, issue);
  if (thread.isTooLong) return "unjudged";
  const verdict = latestEvent(thread, verdictEvent);
  if (verdict?.commit === own.commit && verdict.state !== "neutral") {
    const summary = { markdown: postWithKey(thread, VERDICT)?.text ?? "" };
    return { ...own, annotations: [], state: verdict.state, title: verdict.title, summary };
  }
  const isBound = (await bindingsOf(github, pull, thread, (await pass.settings()).base.repo)).length > 0;
  return isBound ? "unjudged" : undefined;
}

function passes({ state }: { readonly state: CheckState }): boolean {
  return state === "success" || state === "neutral";
}
