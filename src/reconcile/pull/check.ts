import type { Pull } from "../../core/items.ts";
import type { CheckState, Markdown, WantedCheck } from "../../core/wanted.ts";
import { md } from "../../thread/safe-text.ts";
import type { SharingPull } from "./facts.ts";

const WORST_FIRST: readonly CheckState[] = ["failure", "pending", "success", "neutral"];

/** A check belongs to a commit, so pull requests that share their head all show the worst of their verdicts. */
export function sharedCheck(pull: Pull, own: WantedCheck, sharing: readonly SharingPull[]): WantedCheck[] {
  const others = sharing.flatMap(({ number, verdict }) => {
    if (!verdict) return [];
    const { state, title, text } = verdict;
    return [{ number, check: { ...own, annotations: [], state, title, summary: { markdown: text } } }];
  });
  const rank = ({ check }: { check: WantedCheck }) => WORST_FIRST.indexOf(check.state);
  const checks = [{ number: pull.number, check: own }, ...others];
  const worst = checks.sort((a, b) => rank(a) - rank(b) || a.number - b.number)[0]?.check ?? own;
  if (!passes(worst) || !sharing.some(({ isUnjudged }) => isUnjudged)) return [worst];
  const title = "Another pull request with this commit is not judged yet";
  return withheld(pull, title, md`${title}.`);
}

/** A check that does not pass, unless one such is showing already. */
export function withheld(pull: Pull, title: string, summary: Markdown): WantedCheck[] {
  return !pull.check || passes(pull.check) ? [{ ...pending(pull, title), summary }] : [];
}

export function pending({ head }: Pull, title: string): WantedCheck {
  const summary = md`${title}. The pull request's thread says more.`;
  return { kind: "check", commit: head.commit, state: "pending", title, summary };
}

export function passes({ state }: { readonly state: CheckState }): boolean {
  return state === "success" || state === "neutral";
}
