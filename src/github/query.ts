import { specBranch } from "../spec/names.ts";

export const CHECK_NAME = "throughline/contract";

export type Page<T> = {
  readonly nodes: readonly (T | null)[];
  readonly pageInfo: { readonly hasNextPage: boolean; readonly endCursor: string | null };
};
export type Some<T> = Pick<Page<T>, "nodes"> | null;
export type ActorNode = { readonly __typename: string; readonly login: string; readonly databaseId?: number } | null;
export type Place = { readonly number: number; readonly repository: { readonly databaseId: number } };

export type CommentNode = {
  readonly fullDatabaseId: string;
  readonly url: string;
  readonly body: string;
  readonly author: ActorNode;
  readonly createdAt: string;
  readonly lastEditedAt: string | null;
  /** A count would be a connection under each comment, which GitHub may charge for. */
  readonly reactionGroups: readonly { readonly createdAt: string | null; readonly viewerHasReacted: boolean }[] | null;
};

/** One that is still pending has not been submitted. */
export type ReviewNode = Omit<CommentNode, "createdAt" | "reactionGroups"> & { readonly submittedAt: string | null };

export type MentionNode = {
  readonly number: number;
  readonly closed: boolean;
  readonly merged?: boolean;
  readonly headRefName?: string;
};

export type TimelineNode = {
  readonly __typename: string;
  readonly label?: { readonly name: string };
  readonly actor?: ActorNode;
  readonly isCrossRepository?: boolean;
  readonly source?: MentionNode | null;
};

export type OpenPullNode = {
  readonly number: number;
  readonly headRefName: string;
  readonly headRefOid: string;
  readonly isCrossRepository: boolean;
};

type CheckRunNode = { databaseId: number; conclusion: string | null; title: string | null; summary: string | null };

export type PullFields = OpenPullNode & {
  readonly merged: boolean;
  readonly isDraft: boolean;
  readonly changedFiles: number;
  readonly headRepository: { readonly databaseId: number } | null;
  readonly baseRefName: string;
  readonly baseRefOid: string;
  readonly baseRef: { readonly target: { readonly oid: string } } | null;
  readonly closes: Some<Place>;
  readonly reviews: Some<ReviewNode>;
  readonly commits: Some<{
    readonly commit: {
      readonly oid: string;
      readonly status?: { readonly context: { state: string; description: string | null } | null } | null;
      readonly checkSuites?: Some<{ readonly checkRuns: Some<CheckRunNode> }>;
    };
  }>;
};

export type ItemNode = Place & {
  readonly fullDatabaseId?: string;
  readonly url: string;
  readonly title: string;
  readonly body: string;
  readonly author: ActorNode;
  readonly closed: boolean;
  readonly locked: boolean;
  readonly createdAt: string;
  readonly updatedAt: string;
  readonly labels: Some<{ readonly name: string }>;
  readonly assignees: Some<{ readonly databaseId: number }>;
  readonly comments: Page<CommentNode> & { readonly totalCount: number };
  readonly timelineItems: Page<TimelineNode>;
  readonly subIssues?: Some<Place>;
  readonly closers?: Some<Place & MentionNode>;
  readonly parent?: ItemNode | null;
  readonly tasks?: Some<ItemNode>;
  readonly linked?: Some<ItemNode>;
} & ({ readonly __typename: "Issue" } | ({ readonly __typename: "PullRequest" } & PullFields));

export type RepositoryNode = {
  readonly databaseId: number;
  readonly name: string;
  readonly owner: { readonly login: string };
  readonly defaultBranchRef: { readonly name: string; readonly target: { readonly oid: string } } | null;
  readonly open: Page<OpenPullNode>;
  readonly spec?: Some<ItemNode>;
  readonly [item: `item${number}`]: ItemNode | null;
};

const PAGE = "pageInfo { hasNextPage endCursor }";
const ACTOR = "{ __typename login ... on User { databaseId } ... on Bot { databaseId } }";
const PLACE = "number repository { databaseId }";
const HEAD = "number headRefName headRefOid isCrossRepository";

const LISTS = {
  comments: `comments(first: 100, after: $after) {
    totalCount ${PAGE}
    nodes { fullDatabaseId url body author ${ACTOR} createdAt lastEditedAt reactionGroups { createdAt viewerHasReacted } }
  }`,
  timelineItems: `timelineItems(first: 100, after: $after, itemTypes: [CROSS_REFERENCED_EVENT, LABELED_EVENT, UNLABELED_EVENT]) {
    ${PAGE}
    nodes {
      __typename
      ... on LabeledEvent { label { name } actor ${ACTOR} }
      ... on UnlabeledEvent { label { name } actor ${ACTOR} }
      ... on CrossReferencedEvent {
        isCrossRepository
        source { ... on Issue { number closed } ... on PullRequest { number closed merged headRefName } }
      }
    }
  }`,
};
const OPEN_PULLS = `open: pullRequests(states: OPEN, first: 100, after: $after) { ${PAGE} nodes { ${HEAD} } }`;

const COMMON = `__typename ${PLACE} url title body author ${ACTOR} closed locked createdAt updatedAt
  labels(first: 100) { nodes { name } }
  assignees(first: 10) { nodes { databaseId } }
  ${LISTS.comments}
  ${LISTS.timelineItems}`;

const LINKS = `subIssues(first: 100) { nodes { ${PLACE} } }
  closers: closedByPullRequestsReferences(first: 100, includeClosedPrs: true) { nodes { ${PLACE} closed merged headRefName } }`;

export type Shape = {
  readonly appId: number | undefined;
  /** Enterprise Server may have none, and is then not asked for an issue's other links either. */
  readonly hasSubIssues: boolean;
  /** Adds, to a single item, those that its pass is likely to need next. They are as many as one point of the rate limit buys. */
  readonly withRelatives: boolean;
};

export function itemsQuery(numbers: readonly number[], { appId, hasSubIssues, withRelatives }: Shape) {
  const check =
    appId === undefined
      ? `status { context(name: "${CHECK_NAME}") { state description } }`
      : `checkSuites(last: 2, filterBy: { appId: ${appId} }) {
          nodes { checkRuns(last: 10, filterBy: { checkName: "${CHECK_NAME}" }) { nodes { databaseId conclusion title summary } } }
        }`;
  const pulls = "linked: closedByPullRequestsReferences(first: 1) { nodes { ...Pull } }";
  const work = `${pulls} tasks: subIssues(first: 2) { nodes { ...Issue ${pulls} } }`;
  const relatives = `... on Issue { ${work} }
    ... on PullRequest { linked: closingIssuesReferences(first: 1) { nodes { ...Issue parent { ...Issue ${work} } } } }`;
  const isWide = withRelatives && hasSubIssues && numbers.length === 1;
  const items = numbers.map(
    (_, index) =>
      `item${index}: issueOrPullRequest(number: $item${index}) { ...Issue ...Pull ${isWide ? relatives : ""} }`,
  );
  const parameters = numbers.map((_, index) => `$item${index}: Int!`);
  const body = `databaseId name owner { login } defaultBranchRef { name target { oid } } ${OPEN_PULLS} ${items.join(" ")}
    ${isWide ? "spec: pullRequests(headRefName: $spec, states: OPEN, first: 1) { nodes { ...Pull } }" : ""}`;
  const fragments = `
    fragment Issue on Issue { fullDatabaseId ${COMMON} ${hasSubIssues ? LINKS : ""} }
    fragment Pull on PullRequest {
      ${COMMON} ${HEAD} merged isDraft changedFiles headRepository { databaseId }
      baseRefName baseRefOid baseRef { target { oid } }
      reviews(last: 100) { nodes { fullDatabaseId url body author ${ACTOR} submittedAt lastEditedAt } }
      closes: closingIssuesReferences(first: 100) { nodes { ${PLACE} } }
      commits(last: 1) { nodes { commit { oid ${check} } } }
    }`;
  return {
    text:
      inRepository(isWide ? [...parameters, "$spec: String!"] : parameters, body) + (items.length > 0 ? fragments : ""),
    variables: {
      ...Object.fromEntries(numbers.map((number, index) => [`item${index}`, number])),
      ...(isWide && { spec: specBranch(numbers[0] ?? 0) }),
    },
  };
}

export const OPEN_PULLS_QUERY = inRepository([], OPEN_PULLS);

export function listQuery(list: keyof typeof LISTS): string {
  const fields = `... on Issue { ${LISTS[list]} } ... on PullRequest { ${LISTS[list]} }`;
  return inRepository(["$item0: Int!"], `item0: issueOrPullRequest(number: $item0) { ${fields} }`);
}

function inRepository(parameters: readonly string[], body: string): string {
  const all = ["$owner: String!", "$repo: String!", "$after: String", ...parameters];
  return `query (${all.join(", ")}) { repository(owner: $owner, name: $repo) { ${body} } }`;
}
