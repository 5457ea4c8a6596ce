import type { Account, Item, LabelChange, Mention, Pull, ShownCheck } from "../core/items.ts";
import type { CheckState } from "../core/wanted.ts";
import { accountFrom } from "./accounts.ts";
import type { GitHub } from "./client.ts";
import { entriesOf, nodesOf } from "./graphql.ts";
import {
  type ActorNode,
  type ItemNode,
  listQuery,
  type MentionNode,
  type Place,
  type PullFields,
  type Some,
} from "./query.ts";

export async function itemFrom(github: GitHub, node: ItemNode): Promise<Item> {
  const { number, url, title, body, createdAt, updatedAt, subIssues } = node;
  const [mentions, labelChanges] = [new Map<number, Mention>(), [] as LabelChange[]];
  const more = { text: listQuery("timelineItems"), variables: { item0: number } };
  for await (const event of entriesOf(github, node.timelineItems, more, ({ item0 }) => item0?.timelineItems)) {
    const { label, actor, source } = event;
    if (label)
      labelChanges.push({
        label: label.name.toLowerCase(),
        isAdded: event.__typename === "LabeledEvent",
        by: actorFrom(actor),
      });
    if (source && !event.isCrossRepository) mentions.set(source.number, mentionFrom(source));
  }
  // A link from the sidebar or from a branch is no reference, and some tokens are not shown those that are.
  for (const closer of beside(node, node.closers)) mentions.set(closer.number, mentionFrom(closer));
  return {
    ...{ number, url, title, body, createdAt, updatedAt, labelChanges },
    id: Number(node.fullDatabaseId ?? 0),
    author: actorFrom(node.author),
    assignees: nodesOf(node.assignees).map(({ databaseId }) => databaseId),
    isPull: node.__typename === "PullRequest",
    isLocked: node.locked,
    isOpen: !node.closed,
    commentCount: node.comments.totalCount,
    labels: new Set(nodesOf(node.labels).map(({ name }) => name.toLowerCase())),
    mentions: [...mentions.values()],
    subIssues: subIssues === undefined ? undefined : beside(node, subIssues).map((one) => one.number),
    pull: node.__typename === "PullRequest" ? pullFrom(node) : undefined,
  };
}

/** GraphQL leaves the `[bot]` off a bot's login. */
export function actorFrom(actor: ActorNode | undefined): Account | undefined {
  if (actor?.databaseId === undefined) return undefined;
  const { __typename: type, databaseId: id, login } = actor;
  return accountFrom({ type, id, login: type === "Bot" ? `${login}[bot]` : login });
}

/** Those of a list that are in the item's own repository. */
function beside<T extends Place>({ repository }: Place, list: Some<T> | undefined): T[] {
  return nodesOf(list).filter((one) => one.repository.databaseId === repository.databaseId);
}

function mentionFrom(node: MentionNode): Mention {
  return { number: node.number, branch: node.headRefName, state: stateOf(node) };
}

function pullFrom(node: ItemNode & PullFields): Pull {
  return {
    number: node.number,
    body: node.body,
    author: actorFrom(node.author),
    state: stateOf(node),
    head: { branch: node.headRefName, commit: node.headRefOid, repository: node.headRepository?.databaseId },
    base: { branch: node.baseRefName, commit: node.baseRefOid, tip: node.baseRef?.target.oid },
    linkedIssues: beside(node, node.closes).map(({ number }) => number),
    isFork: node.isCrossRepository,
    isDraft: node.isDraft,
    changedFiles: node.changedFiles,
    hasReviews: nodesOf(node.reviews).length > 0,
    check: checkOn(node),
  };
}

function checkOn({ commits, headRefOid }: PullFields): ShownCheck | undefined {
  const head = nodesOf(commits).find(({ commit }) => commit.oid === headRefOid)?.commit;
  const status = head?.status?.context;
  if (status) return { state: checkStateOf(status.state), title: status.description ?? "" };
  const runs = nodesOf(head?.checkSuites).flatMap(({ checkRuns }) => nodesOf(checkRuns));
  const run = runs.sort((a, b) => a.databaseId - b.databaseId).at(-1);
  const state = checkStateOf(run?.conclusion ?? "pending");
  return run && { id: run.databaseId, state, title: run.title ?? "", summary: run.summary ?? "" };
}

function checkStateOf(word: string): CheckState {
  return (["success", "neutral", "pending"] as const).find((state) => state === word.toLowerCase()) ?? "failure";
}

function stateOf({ closed, merged }: { readonly closed: boolean; readonly merged?: boolean }): Pull["state"] {
  return merged ? "merged" : closed ? "closed" : "open";
}
