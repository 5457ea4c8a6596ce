import { LABEL, showsOurMark } from "../core/labels.ts";
import { mayHoldCommand } from "../thread/command-prefix.ts";

export const PULL_ACTIONS = [
  "opened",
  "reopened",
  "synchronize",
  "edited",
  "ready_for_review",
  "closed",
  "labeled",
  "unlabeled",
] as const;

type Label = { readonly name: string } | null;

export type IssueEvent = {
  readonly issue: { readonly body?: string | null; readonly labels?: readonly Label[] };
  readonly label?: Label;
  readonly comment?: { readonly body: string };
};

/** The issue that a run of the implementer was for, where its `run-name` says so. */
export function taskOfRun(run: { readonly event: string; readonly display_title?: string }): number | undefined {
  const digits = run.event === "workflow_dispatch" ? /^Task (\d+)$/.exec(run.display_title ?? "")?.[1] : undefined;
  return digits === undefined ? undefined : Number(digits);
}

/** Tells from its payload alone whether an event on an issue, or a comment, can give us anything to do. */
export function concernsUs({ issue: { labels = [], body }, label, comment }: IssueEvent): boolean {
  const names = labels.flatMap((applied) => applied?.name ?? []);
  return (
    showsOurMark(names, `${body} ${comment?.body}`) ||
    label?.name.toLowerCase() === LABEL.tracked ||
    mayHoldCommand(comment?.body ?? "")
  );
}
