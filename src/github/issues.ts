import type { RestEndpointMethodTypes } from "@octokit/rest";
import { LABEL } from "../core/labels.ts";
import type { IssueState, WantedLabels } from "../core/wanted.ts";
import { accountFrom } from "./accounts.ts";
import type { Account, GitHub } from "./client.ts";
import { unlessMissing } from "./errors.ts";

type IssueData = RestEndpointMethodTypes["issues"]["get"]["response"]["data"];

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
  readonly hasComments: boolean;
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
    hasComments: data.comments > 0,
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
  return response && isHere(github, response.data) ? issueFrom(response.data) : undefined;
}

export function isHere({ at }: GitHub, { repository_url }: Pick<IssueData, "repository_url">): boolean {
  return repository_url.toLowerCase().endsWith(`/repos/${at.owner}/${at.repo}`.toLowerCase());
}

export async function openGoals({ octokit, at }: GitHub): Promise<Issue[]> {
  return (await octokit.paginate(octokit.rest.issues.listForRepo, { ...at, labels: LABEL.tracked, per_page: 100 })).map(
    issueFrom,
  );
}

/** Issues and pull requests, the latest first, up to one page. */
export async function updatedSince({ octokit, at }: GitHub, since: Date): Promise<Issue[]> {
  const query = { ...at, state: "all", sort: "updated", since: since.toISOString(), per_page: 100 } as const;
  return (await octokit.rest.issues.listForRepo(query)).data.map(issueFrom);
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
  { add = [], remove = [] }: WantedLabels,
): Promise<void> {
  const target = { ...at, issue_number: issue.number };
  const missing = add.filter((label) => !issue.labels.has(label));
  if (missing.length > 0) await octokit.rest.issues.addLabels({ ...target, labels: missing });
  for (const label of missing) issue.labels.add(label);
  for (const name of remove.filter((label) => issue.labels.has(label))) {
    await unlessMissing(octokit.rest.issues.removeLabel({ ...target, name }));
    issue.labels.delete(name);
  }
}

export async function ensureState({ octokit, at }: GitHub, issue: Issue, state: IssueState): Promise<void> {
  if (issue.isOpen === (state === "open")) return;
  const state_reason = ({ open: "reopened", closed: "completed", "not-planned": "not_planned" } as const)[state];
  await octokit.rest.issues.update({
    ...at,
    issue_number: issue.number,
    state: state === "open" ? state : "closed",
    state_reason: issue.isPull ? undefined : state_reason,
  });
  issue.isOpen = state === "open";
}
