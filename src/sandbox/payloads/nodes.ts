import { diff } from "../git.ts";
import { issuesClosedBy } from "../issues.ts";
import {
  type Comment,
  found,
  type Issue,
  type IssueEvent,
  isPull,
  type Pull,
  type Repository,
  type User,
} from "../state.ts";
import { pageUrl } from "./issues.ts";

/** `demand` throws unless the token may read that scope. A read that `isLagging` lacks the newest entry of some lists. */
export type Viewer = { demand(scope: string): void; readonly isLagging: boolean };

type Paging = { readonly first?: number; readonly last?: number; readonly after?: string };

export function repositoryNode(repo: Repository, viewer: Viewer) {
  const behind = <T>(list: readonly T[]) => (viewer.isLagging ? list.slice(0, -1) : list);
  const place = { databaseId: repo.id };
  const ref = (name: string) => {
    const oid = repo.branches.get(name);
    return oid && { name, target: { __typename: "Commit", oid } };
  };

  const itemNode = (issue: Issue): object => {
    viewer.demand(issue.pull ? "pull_requests" : "issues");
    const { number, title, createdAt, updatedAt } = issue;
    return {
      ...{ number, title, createdAt, updatedAt, repository: place, fullDatabaseId: String(issue.id) },
      url: pageUrl(repo, issue),
      body: issue.body ?? "",
      author: actorNode(issue.user),
      closed: issue.closedAt !== null,
      locked: issue.isLocked,
      labels: connection(
        () => issue.labels,
        (name) => ({ name }),
      ),
      assignees: connection(() => issue.assignees, actorNode),
      comments: (paging: Paging) => ({
        ...connection(
          () => behind(issue.comments),
          (comment) => commentNode(repo, issue, comment),
        )(paging),
        totalCount: issue.comments.length,
      }),
      timelineItems: connection(
        () => behind(issue.events.filter(({ event }) => event !== "closed" && event !== "reopened")),
        eventNode,
      ),
      ...(isPull(issue) ? pullFields(issue) : issueFields(issue)),
    };
  };

  const issueFields = (issue: Issue) => ({
    __typename: "Issue",
    parent: () => issue.parent && itemNode(issue.parent),
    subIssues: connection(() => behind(repo.issues.filter(({ parent }) => parent === issue)), itemNode),
    closedByPullRequestsReferences: ({ includeClosedPrs, ...paging }: Paging & { includeClosedPrs: boolean }) => {
      const pulls = repo.issues.filter(({ pull, closedAt }) => pull && (includeClosedPrs || !closedAt || pull.merge));
      return connection(
        () => behind(pulls.filter((pull) => issuesClosedBy(repo, pull).includes(issue))),
        itemNode,
      )(paging);
    },
  });

  const pullFields = (issue: Pull) => {
    const { head, base, merge, isDraft, reviews } = issue.pull;
    return {
      __typename: "PullRequest",
      ...{ isDraft, merged: merge !== undefined },
      reviews: connection(
        () => reviews,
        ({ id, user, body, submittedAt }) => ({
          ...{ body, submittedAt, lastEditedAt: null, fullDatabaseId: String(id), author: actorNode(user) },
          url: `${pageUrl(repo, issue)}#pullrequestreview-${id}`,
        }),
      ),
      ...{ headRefName: head.branch, headRefOid: head.sha, headRepository: { databaseId: head.repo.id } },
      ...{ baseRefName: base.branch, baseRefOid: base.sha, baseRef: ref(base.branch) },
      isCrossRepository: head.repo !== repo,
      changedFiles: async () => (await diff(repo, base.sha, head.sha)).length,
      commits: connection(
        () => [head.sha],
        (sha) => ({ commit: commitNode(repo, sha, viewer) }),
      ),
      closingIssuesReferences: connection(() => issuesClosedBy(repo, issue), itemNode),
    };
  };

  const eventNode = (event: IssueEvent) =>
    "source" in event
      ? {
          __typename: "CrossReferencedEvent",
          isCrossRepository: !!event.source.transferredTo,
          source: () => itemNode(event.source),
        }
      : {
          __typename: event.event === "labeled" ? "LabeledEvent" : "UnlabeledEvent",
          label: "label" in event && { name: event.label },
          actor: actorNode(event.actor),
        };

  return {
    ...place,
    name: repo.name,
    owner: actorNode(repo.owner),
    defaultBranchRef: () => {
      viewer.demand("contents");
      return ref(repo.defaultBranch);
    },
    issueOrPullRequest: ({ number }: { number: number }) =>
      itemNode(found(repo.issues.find((issue) => issue.number === number && !issue.transferredTo))),
    pullRequests: ({ headRefName, ...paging }: Paging & { headRefName?: string }) => {
      viewer.demand("pull_requests");
      const open = repo.issues.filter(
        ({ pull, closedAt }) => pull && !closedAt && pull.head.branch === (headRefName ?? pull.head.branch),
      );
      return connection(() => behind(open), itemNode)(paging);
    },
  };
}

function connection<T>(list: () => readonly T[], nodeOf: (entry: T) => unknown) {
  return ({ first, last, after }: Paging) => {
    const all = list();
    const start = last === undefined ? Number(after ?? 0) : Math.max(0, all.length - last);
    const end = start + (first ?? last ?? 0);
    return {
      nodes: () => all.slice(start, end).map(nodeOf),
      pageInfo: { hasNextPage: end < all.length, endCursor: String(end) },
    };
  };
}

function actorNode(user: User | null) {
  return user && { __typename: user.type, login: user.login.replace(/\[bot\]$/, ""), databaseId: user.id };
}

function commentNode(repo: Repository, issue: Issue, { id, body, user, createdAt, editedAt, reactions }: Comment) {
  const url = `${pageUrl(repo, issue)}#issuecomment-${id}`;
  return {
    ...{ url, body, createdAt },
    fullDatabaseId: String(id),
    author: actorNode(user),
    lastEditedAt: editedAt,
    reactionGroups: [{ createdAt: reactions[0]?.createdAt, viewerHasReacted: false }],
  };
}

function commitNode({ statuses, checkRuns }: Repository, oid: string, viewer: Viewer) {
  const runsOf = ({ filterBy, ...paging }: Paging & { filterBy: { checkName: string } }) =>
    connection(
      () => checkRuns.filter(({ sha, name }) => sha === oid && name === filterBy.checkName).slice(-1),
      ({ id, conclusion, output }) => ({ ...output, databaseId: id, conclusion: conclusion?.toUpperCase() }),
    )(paging);
  const context = ({ name }: { name: string }) => {
    const status = statuses.findLast(({ sha, context }) => sha === oid && context === name);
    return status && { state: status.state.toUpperCase(), description: status.description };
  };
  return {
    oid,
    status: () => {
      viewer.demand("statuses");
      return { context };
    },
    checkSuites: () => {
      viewer.demand("checks");
      return { nodes: [{ checkRuns: runsOf }] };
    },
  };
}
