import type { CheckState } from "./wanted.ts";

export type Account = { readonly id: number; readonly login: string; readonly isBot: boolean };

/** An issue, or what a pull request has in common with one. */
export type Issue = {
  readonly id: number;
  readonly number: number;
  readonly url: string;
  readonly title: string;
  readonly body: string;
  readonly author: Account | undefined;
  readonly assignees: readonly number[];
  readonly isPull: boolean;
  readonly isLocked: boolean;
  readonly isOpen: boolean;
  readonly commentCount: number;
  readonly createdAt: string;
  readonly updatedAt: string;
  readonly labels: ReadonlySet<string>;
};

export type Pull = {
  readonly number: number;
  readonly body: string;
  readonly author: Account | undefined;
  readonly state: "open" | "closed" | "merged";
  readonly head: { readonly branch: string; readonly commit: string; readonly repository: number | undefined };
  /** `commit` is where the branch stood at the last push, and `tip` where it stands now. */
  readonly base: { readonly branch: string; readonly commit: string; readonly tip: string | undefined };
  /** What GitHub will close with it: by a keyword, a link from the sidebar, or a branch made from the issue. */
  readonly linkedIssues: readonly number[];
  readonly isFork: boolean;
  readonly isDraft: boolean;
  readonly changedFiles: number;
  readonly hasReviews: boolean;
  /** Ours, on its head. */
  readonly check: ShownCheck | undefined;
};

/** A check run under the App, and a commit status, which has no id and no summary, under the Action. */
export type ShownCheck = {
  readonly id?: number;
  readonly state: CheckState;
  readonly title: string;
  readonly summary?: string;
};

/** An issue or a pull request of the same repository that refers to an item, or is linked to it. Only a pull request has a `branch`. */
export type Mention = { readonly number: number; readonly branch?: string; readonly state: Pull["state"] };

export type LabelChange = { readonly label: string; readonly isAdded: boolean; readonly by: Account | undefined };

export type Item = Issue & {
  readonly pull?: Pull;
  readonly mentions: readonly Mention[];
  /** Oldest first. */
  readonly labelChanges: readonly LabelChange[];
  /** Absent on a server that has no sub-issues. */
  readonly subIssues?: readonly number[];
};

/** What makes an issue one of a goal's tasks. */
export type TaskRef = { readonly goal: number; readonly task: string };

export type EndedRun = {
  readonly id: number;
  readonly attempt: number;
  readonly url: string;
  readonly hasSucceeded: boolean;
  readonly endedAt: string;
};
