import type { Escalation } from "./escalation.ts";
import type { Event } from "./events.ts";
import type { File } from "./repo.ts";

/** Text in which everything from outside has been made inert. Only `thread/safe-text.ts` makes it. */
export type Markdown = { readonly markdown: string };

export type WantedComment = {
  readonly kind: "comment";
  readonly key: string;
  /** The goal's spec pull request; by default the item itself. */
  readonly issue?: number;
  /** Absent when only the record changes. */
  readonly text?: Markdown;
  readonly events?: readonly Event[];
};

export type WantedLabels = {
  readonly kind: "labels";
  /** A sub-issue of the item; by default the item itself. */
  readonly issue?: number;
  readonly add?: readonly string[];
  readonly remove?: readonly string[];
  /** A command runs only once, so what it asks is written whatever a read, which may lag, has shown. */
  readonly isCommanded?: boolean;
};

export type IssueState = "open" | "closed" | "not-planned" | "duplicate";

export type WantedState = {
  readonly kind: "state";
  readonly issue: number;
  readonly state: IssueState;
};

export type WantedPullRequest = {
  readonly kind: "pull-request";
  readonly branch: string;
  readonly title: string;
  readonly body: Markdown;
  readonly commitMessage: string;
  readonly files: readonly File[];
  /** The commit that the files were made from. If the branch has moved on, they are stale and are dropped. */
  readonly parent?: string;
};

export type WantedSubIssue = {
  readonly kind: "sub-issue";
  readonly task: string;
  readonly title: string;
  readonly body: Markdown;
  /** Tasks that come earlier in the list of wanted things. */
  readonly blockedBy: readonly string[];
  /** One that exists is left as people have edited it, unless its task has been amended. */
  readonly isAmended?: boolean;
};

export type CheckState = "success" | "neutral" | "pending" | "failure";

export type WantedCheck = {
  readonly kind: "check";
  readonly commit: string;
  readonly state: CheckState;
  readonly title: string;
  readonly summary: Markdown;
  readonly annotations?: readonly Annotation[];
};

export type Annotation = {
  readonly path: string;
  readonly line: number;
  readonly isBlocking: boolean;
  readonly message: string;
};

export type WantedReview = {
  readonly kind: "review";
  readonly commit: string;
  /** A comment whose id an earlier review holds is not posted again. */
  readonly comments: readonly {
    readonly id: string;
    readonly path: string;
    readonly line: number;
    readonly text: Markdown;
  }[];
};

export type RunAttempt = { readonly id: number; readonly attempt: number };

/** How a stage says what GitHub should show. Applying the same thing twice changes nothing. */
export type Wanted =
  | WantedComment
  | WantedLabels
  | WantedState
  | WantedPullRequest
  | WantedSubIssue
  | WantedCheck
  | WantedReview
  /** Events that belong to no comment in particular. They go into the next one that is written. */
  | { readonly kind: "record"; readonly events: readonly Event[] }
  | { readonly kind: "deletion"; readonly comment: number }
  | { readonly kind: "reaction"; readonly comment: number; readonly content: "+1" | "eyes" }
  | { readonly kind: "escalation"; readonly escalation: Escalation }
  /** The run that it starts is recorded under `subject`. */
  | {
      readonly kind: "dispatch";
      readonly subject: string;
      readonly workflow: string;
      readonly inputs: { readonly [name: string]: string };
    }
  /** The checks once more, in the pull request's own context. */
  | ({ readonly kind: "rerun" } & RunAttempt)
  /** Another pass, which reads afresh. */
  | { readonly kind: "wake"; readonly item: number }
  /** `step` tells the next round where to go on, where the facts cannot. */
  | { readonly kind: "again"; readonly step?: "role" };

/** Ends a list that is only a first step: the same pass decides again, on the facts as that list has left them. */
export const AGAIN = { kind: "again" } as const;
