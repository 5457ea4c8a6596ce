import type { RestEndpointMethodTypes } from "@octokit/rest";
import { LABEL } from "../core/labels.ts";
import type { IssueState, WantedLabels } from "../core/wanted.ts";
import { accountFrom } from "./accounts.ts";
import type { Account, GitHub } from "./client.ts";
import { unlessMissing } from "./errors.ts";

type IssueData = RestEndpointMethodTypes["issues"]["get"]["response"]["data"];
type IssueFilter = Pick<
  RestEndpointMethodTypes["issues"]["listForRepo"]["parameters"],
  "state" | "sort" | "since" | "labels" | "creator"
>;

/** An issue or a pull request. Writes keep `labels` and `isOpen` current, since a read may lag behind them. */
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
  readonly isDuplicate: boolean;
  readonly commentCount: number;
  readonly createdAt: string;
  readonly updatedAt: string;
  readonly labels: Set<string>;
  isOpen: boolean;
};

export type LabelChange = { readonly label: string; readonly isAdded: boolean; readonly by: Account | undefined };

export function issueFrom(data: IssueData): Issue {
  return {
    id: Number(data.id),
    number: data.number,
    url: data.html_url,
    title: data.title,
    body: data.body ?? "",
    author: accountFrom(data.user),
    assignees: (data.assignees ?? []).map(({ id }) => Number(id)),
    isPull: data.pull_request !== undefined,
    isLocked: data.locked,
    isDuplicate: data.state_reason === "duplicate",
    commentCount: data.comments,
    createdAt: data.created_at,
    updatedAt: data.updated_at,
    labels: new Set(data.labels.map((label) => (typeof label === "string" ? label : (label.name ?? "")).toLowerCase())),
    isOpen: data.state === "open",
  };
}

export async function readIssue(github: GitHub, number: number): Promise<Issue | undefined> {
  const { octokit, at } = github;
  const response = await unlessMissing(octokit.rest.issues.get({ ...at, issue_number: number }));
  // The request for an issue that was transferred is redirected to its new home.
  return response && (await thoseHere(github, [response.data])).map(issueFrom)[0];
}

/** After a rename, this repository's own issues look foreign until its new name is known. */
export async function thoseHere<T extends Pick<IssueData, "repository_url">>(
  { octokit, at }: GitHub,
  issues: readonly T[],
): Promise<T[]> {
  const isHere = ({ repository_url }: T) =>
    repository_url.toLowerCase().endsWith(`/repos/${at.owner}/${at.repo}`.toLowerCase());
  if (!issues.every(isHere)) {
    const { owner, name } = (await octokit.rest.repos.get(at)).data;
    Object.assign(at, { owner: owner.login, repo: name });
  }
  return issues.filter(isHere);
}

export function openGoals(github: GitHub): Promise<Issue[]> {
  return listIssues(github, { labels: LABEL.tracked });
}

/** Issues and pull requests, the latest first. */
export function updatedSince(github: GitHub, since: Date): Promise<Issue[]> {
  return listIssues(github, { state: "all", sort: "updated", since: since.toISOString() });
}

export async function lastUpdate({ octokit, at }: GitHub): Promise<string | undefined> {
  return (await octokit.rest.issues.listForRepo({ ...at, state: "all", sort: "updated", per_page: 1 })).data[0]
    ?.updated_at;
}

export function listIssues({ octokit, at }: GitHub, filter: IssueFilter): Promise<Issue[]> {
  return octokit.paginate(octokit.rest.issues.listForRepo, { ...at, ...filter, per_page: 100 }, ({ data }) =>
    data.map(issueFrom),
  );
}

export async function lastChangeOf(
  { octokit, at }: GitHub,
  issue: Issue,
  label: string,
): Promise<LabelChange | undefined> {
  const events = await octokit.paginate(octokit.rest.issues.listEvents, {
    ...at,
    issue_number: issue.number,
    per_page: 100,
  });
  const last = events.findLast((event) => "label" in event && event.label.name.toLowerCase() === label);
  return last && { label, isAdded: last.event === "labeled", by: accountFrom(last.actor) };
}

export async function ensureLabels(
  { octokit, at }: GitHub,
  issue: Issue,
  { add = [], remove = [], isCommanded }: WantedLabels,
): Promise<void> {
  const target = { ...at, issue_number: issue.number };
  const missing = add.filter((label) => isCommanded || !issue.labels.has(label));
  if (missing.length > 0) await octokit.rest.issues.addLabels({ ...target, labels: missing });
  for (const label of missing) issue.labels.add(label);
  for (const name of remove.filter((label) => isCommanded || issue.labels.has(label))) {
    await unlessMissing(octokit.rest.issues.removeLabel({ ...target, name }));
    issue.labels.delete(name);
  }
}

export async function ensureState({ octokit, at }: GitHub, issue: Issue, state: IssueState): Promise<void> {
  if (issue.isOpen === (state === "open")) return;
  const state_reason = (
    { open: "reopened", closed: "completed", "not-planned": "not_planned", duplicate: "duplicate" } as const
  )[state];
  await octokit.rest.issues.update({
    ...at,
    issue_number: issue.number,
    state: state === "open" ? state : "closed",
    state_reason: issue.isPull ? undefined : state_reason,
  });
  issue.isOpen = state === "open";
}
