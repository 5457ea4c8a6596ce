import type { RestEndpointMethodTypes } from "@octokit/rest";
import type { Issue, Item } from "../core/items.ts";
import { LABEL } from "../core/labels.ts";
import type { IssueState, WantedLabels } from "../core/wanted.ts";
import { accountFrom } from "./accounts.ts";
import type { GitHub } from "./client.ts";
import { unlessMissing } from "./errors.ts";

type IssueData = RestEndpointMethodTypes["issues"]["get"]["response"]["data"];
type IssueFilter = Pick<
  RestEndpointMethodTypes["issues"]["listForRepo"]["parameters"],
  "state" | "sort" | "since" | "labels" | "creator"
>;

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
    commentCount: data.comments,
    createdAt: data.created_at,
    updatedAt: data.updated_at,
    labels: new Set(data.labels.map((label) => (typeof label === "string" ? label : (label.name ?? "")).toLowerCase())),
    isOpen: data.state === "open",
  };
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

/** Those that are closed as duplicates are left out. */
export function listIssues({ octokit, at }: GitHub, filter: IssueFilter): Promise<Issue[]> {
  return octokit.paginate(octokit.rest.issues.listForRepo, { ...at, ...filter, per_page: 100 }, ({ data }) =>
    data.filter(({ state_reason }) => state_reason !== "duplicate").map(issueFrom),
  );
}

export function labelsToChange({ labels }: Issue, { add = [], remove = [], isCommanded }: WantedLabels) {
  return {
    add: add.filter((label) => isCommanded || !labels.has(label)),
    remove: remove.filter((label) => isCommanded || labels.has(label)),
  };
}

/** Each writer resolves to the item as it then stands. */
export async function writeLabels({ octokit, at, bot }: GitHub, item: Item, wanted: WantedLabels): Promise<Item> {
  const target = { ...at, issue_number: item.number };
  const { add, remove } = labelsToChange(item, wanted);
  if (add.length > 0) await octokit.rest.issues.addLabels({ ...target, labels: add });
  for (const name of remove) await unlessMissing(octokit.rest.issues.removeLabel({ ...target, name }));
  const changes = [...add, ...remove].map((label) => ({ label, isAdded: add.includes(label), by: bot }));
  return {
    ...item,
    labels: new Set([...item.labels, ...add].filter((label) => !remove.includes(label))),
    labelChanges: [...item.labelChanges, ...changes],
  };
}

export async function writeState({ octokit, at }: GitHub, item: Item, state: IssueState): Promise<Item> {
  const reasons = {
    open: "reopened",
    closed: "completed",
    "not-planned": "not_planned",
    duplicate: "duplicate",
  } as const;
  const isOpen = state === "open";
  await octokit.rest.issues.update({
    ...at,
    issue_number: item.number,
    state: isOpen ? "open" : "closed",
    state_reason: item.isPull ? undefined : reasons[state],
  });
  return { ...item, isOpen, pull: item.pull && { ...item.pull, state: isOpen ? "open" : "closed" } };
}
