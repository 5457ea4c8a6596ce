export type User = { readonly id: number; readonly login: string; readonly type: "User" | "Bot" | "Organization" };

export type Role = "read" | "triage" | "write" | "maintain" | "admin";

export type Permissions = { readonly [scope: string]: "read" | "write" };

export type Reaction = {
  readonly id: number;
  readonly user: User;
  readonly content: string;
  readonly createdAt: string;
};

export type Comment = {
  readonly id: number;
  readonly createdAt: string;
  readonly reactions: Reaction[];
  /** `null` once the account is deleted. */
  user: User | null;
  body: string;
  updatedAt: string;
  editedAt?: string;
};

export type IssueEvent = { readonly id: number; readonly actor: User; readonly createdAt: string } & (
  | { readonly event: "labeled" | "unlabeled"; readonly label: string }
  | { readonly event: "closed" | "reopened" }
  | { readonly event: "cross-referenced"; readonly source: Issue }
);

export type Issue = {
  readonly id: number;
  readonly number: number;
  readonly user: User;
  readonly createdAt: string;
  readonly events: IssueEvent[];
  readonly blockedBy: Issue[];
  title: string;
  body: string | null;
  labels: string[];
  assignees: User[];
  comments: Comment[];
  isLocked: boolean;
  updatedAt: string;
  closedAt: string | null;
  stateReason: string | null;
  /** The address in the API of the issue that this became when it was transferred. */
  transferredTo?: string;
  parent?: Issue;
  pull?: PullDetails;
};

export type PullDetails = {
  readonly id: number;
  readonly head: { readonly repo: Repository; readonly branch: string; sha: string };
  readonly reviews: Review[];
  isDraft: boolean;
  /** The issues that it is linked to with no keyword. */
  links?: readonly Issue[];
  base: { readonly branch: string; readonly sha: string };
  merge?: { readonly sha: string; readonly at: string; readonly by: User };
};

export type Pull = Issue & { readonly pull: PullDetails };

export type CheckRun = {
  readonly id: number;
  readonly name: string;
  readonly sha: string;
  readonly startedAt: string;
  status: string;
  conclusion: string | null;
  output: { readonly title: string; readonly summary: string };
  readonly annotations: object[];
};

export type Status = {
  readonly id: number;
  readonly sha: string;
  readonly context: string;
  readonly state: string;
  readonly description: string | null;
  readonly url: string | null;
  readonly createdAt: string;
};

export type LineComment = { readonly id: number; readonly path: string; readonly line: number; readonly body: string };

export type Review = {
  readonly id: number;
  readonly user: User;
  readonly state: "APPROVED" | "CHANGES_REQUESTED" | "COMMENTED";
  readonly body: string;
  readonly commit: string;
  readonly submittedAt: string;
  readonly comments: readonly LineComment[];
};

export type Artifact = { readonly id: number; readonly name: string; readonly zip: Uint8Array; isExpired: boolean };

export type WorkflowRun = {
  readonly id: number;
  readonly file: string;
  readonly name: string;
  readonly event: string;
  readonly head: Readonly<PullDetails["head"]>;
  readonly actor: User;
  readonly createdAt: string;
  readonly artifacts: Artifact[];
  conclusion: "success" | "failure" | "skipped" | "action_required" | null;
  readonly title?: string;
  attempt?: number;
  /** The search index behind a filtered list has yet to learn of it. */
  isUnindexed?: boolean;
};

/** Stands in for a workflow on `pull_request`. It gets a checkout of the test merge, and returns artifacts by name. */
export type Job = (event: {
  readonly checkout: string;
  readonly head: { readonly branch: string; readonly sha: string };
  readonly body: string;
  readonly repo: Repository;
}) => Promise<{ readonly [artifact: string]: { readonly [file: string]: string } }>;

export type Repository = {
  readonly hub: Hub;
  readonly id: number;
  readonly owner: User;
  name: string;
  /** Requests under this name are redirected. */
  formerName?: string;
  readonly defaultBranch: string;
  /** A bare git repository. */
  readonly gitDir: string;
  /** The tip of each branch, kept beside git's own so that reading one starts no process. */
  readonly branches: Map<string, string>;
  readonly roles: Map<string, Role>;
  readonly labelIds: Map<string, number>;
  readonly issues: Issue[];
  readonly checkRuns: CheckRun[];
  readonly jobs: Map<string, Job>;
  readonly runs: WorkflowRun[];
  /** Runs again a workflow that has no entry in `jobs`. */
  onRerun?(run: WorkflowRun): void;
  /** Why a workflow is disabled, by its file. */
  readonly disabled: Map<string, "disabled_inactivity" | "disabled_manually">;
  readonly statuses: Status[];
  readonly secrets: Map<string, string>;
  /** Off in a new repository, as on GitHub. */
  mayActionsOpenPulls: boolean;
  readonly isFork: boolean;
};

export type App = {
  readonly id: number;
  readonly slug: string;
  readonly bot: User;
  readonly publicKey: string;
  permissions: Permissions;
};

export type Hub = {
  readonly url: string;
  readonly folder: string;
  /** What git has said about commits and trees, which never change. */
  readonly gitAnswers: Map<string, Promise<string | undefined>>;
  readonly app: App;
  /** Whom a workflow's token acts for. */
  readonly actionsBot: User;
  readonly users: Map<string, User>;
  readonly repositories: Repository[];
  /** Ids are far from any issue number, so that mistaking one for the other fails. */
  nextId(): number;
  /** Every call is at least a second after the last, since GitHub gives times to the second. */
  now(): string;
  emit(event: string, payload: object): void;
  /** Work that goes on after the request that caused it. */
  inBackground(work: Promise<unknown>): void;
};

/** What GitHub would answer with an error status, or with a redirect. */
export class Refusal extends Error {
  readonly status: 301 | 307 | 401 | 403 | 404 | 405 | 409 | 410 | 422;
  readonly headers: { [name: string]: string };

  constructor(status: Refusal["status"], message: string, headers: Refusal["headers"] = {}) {
    super(message);
    this.headers = headers;
    this.status = status;
  }
}

export function found<T>(thing: T | undefined): T {
  if (thing === undefined) throw new Refusal(404, "Not Found");
  return thing;
}

export function isPull(issue: Issue): issue is Pull {
  return issue.pull !== undefined;
}

export function issueNumbered(repo: Repository, number: number): Issue {
  return found(repo.issues.find((issue) => issue.number === number));
}

export function pullNumbered(repo: Repository, number: number): Pull {
  return found(repo.issues.filter(isPull).find((pull) => pull.number === number));
}

export function commentWithId(repo: Repository, id: number): { issue: Issue; comment: Comment } {
  const issue = found(repo.issues.find(({ comments }) => comments.some((comment) => comment.id === id)));
  return { issue, comment: found(issue.comments.find((comment) => comment.id === id)) };
}

export function checkLength(field: string, text: string | null | undefined, limit: number): void {
  if ((text?.length ?? 0) > limit) throw new Refusal(422, `${field} is too long (maximum is ${limit} characters)`);
}
