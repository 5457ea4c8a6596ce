import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "../core/errors.ts";
import type { Item } from "../core/items.ts";
import type { GitHub } from "./client.ts";
import { entriesOf, nodesOf, queryItems } from "./graphql.ts";
import { itemFrom } from "./items.ts";
import { type ItemNode, OPEN_PULLS_QUERY, type OpenPullNode, type RepositoryNode } from "./query.ts";
import { EMPTY_THREAD, type ReadThread, threadFrom } from "./thread.ts";

/** So many items cost one point of GraphQL's rate limit. */
export const ITEMS_PER_QUERY = 9;
/** Anyone can type a larger one, and it would fail the whole query. */
const MAX_NUMBER = 2 ** 31;
const LAG_WAITS_MS = [100, 500];

export type OpenPull = {
  readonly number: number;
  readonly branch: string;
  readonly commit: string;
  readonly isFork: boolean;
};

/**
 * What has been read of a repository. Nothing is read twice, and a write is noted here, since a read may lag behind it.
 * So a snapshot serves one pass, and then those that only look.
 */
export type Snapshot = ReturnType<typeof snapshotOf>;

export function snapshotOf(github: GitHub, { withRelatives = true } = {}) {
  const nodes = new Map<number, ItemNode | null>();
  const known = new Map<string, Promise<unknown>>();
  let repository: RepositoryNode | undefined;

  const once = <T>(key: string, read: () => Promise<T>): Promise<T> => {
    if (!known.has(key)) known.set(key, read());
    return known.get(key) as Promise<T>;
  };
  const note = (key: string, value: unknown) => void known.set(key, Promise.resolve(value));

  const has = (number: number) => nodes.has(number) || known.has(`item ${number}`);

  async function load(numbers: readonly number[], { lastLagged = false } = {}): Promise<void> {
    const answer = await queryItems(github, numbers, withRelatives);
    repository ??= answer;
    if (answer) Object.assign(github.at, { owner: answer.owner.login, repo: answer.name });
    for (const [index, number] of numbers.entries()) nodes.set(number, answer?.[`item${index}`] ?? null);
    for (const node of [answer?.item0, ...nodesOf(answer?.spec)].flatMap(familyOf)) {
      // The relatives that came with an answer that lagged are behind too.
      const isKept = lastLagged ? known.has(`item ${node.number}`) : nodes.has(node.number);
      if (!isKept && node.repository.databaseId === answer?.databaseId) nodes.set(node.number, node);
    }
  }

  /** Fewer comments than the item counts is probably lag. In the end it is believed: GitHub counts some that it hides. */
  async function build(number: number): Promise<Item | undefined> {
    for (const wait of LAG_WAITS_MS) {
      const { comments } = nodes.get(number) ?? {};
      if (!comments || comments.pageInfo.hasNextPage || comments.nodes.length >= comments.totalCount) break;
      await sleep(wait);
      await load([number], { lastLagged: true });
    }
    const node = nodes.get(number);
    return node ? itemFrom(github, node) : undefined;
  }

  /** Those that exist, in the order asked for. */
  async function items(numbers: readonly number[]): Promise<Item[]> {
    const missing = [...new Set(numbers)].filter((number) => !has(number) && number < MAX_NUMBER);
    while (missing.length > 0) await load(missing.splice(0, ITEMS_PER_QUERY));
    const found = [];
    for (const number of new Set(numbers)) found.push(await once(`item ${number}`, () => build(number)));
    return found.filter((item) => item !== undefined);
  }

  async function root(): Promise<RepositoryNode> {
    if (!repository) await load([]);
    if (!repository)
      throw new UserError(`GitHub has no repository ${github.at.owner}/${github.at.repo} for this token.`);
    return repository;
  }

  async function listOpenPulls(): Promise<OpenPull[]> {
    const pulls: OpenPullNode[] = [];
    for await (const pull of entriesOf(github, (await root()).open, { text: OPEN_PULLS_QUERY }, ({ open }) => open))
      pulls.push(pull);
    return pulls.map((one) => ({
      number: one.number,
      branch: one.headRefName,
      commit: one.headRefOid,
      isFork: one.isCrossRepository,
    }));
  }

  return {
    github,
    items,
    has,
    item: async (number: number): Promise<Item | undefined> => (await items([number]))[0],
    thread: (item: Item): Promise<ReadThread> =>
      once(`thread ${item.number}`, async () => {
        const node = nodes.get(item.number);
        return node ? threadFrom(github, item, node) : EMPTY_THREAD;
      }),
    /** Nothing in a repository that has no commit. */
    async defaultBranch(): Promise<{ branch: string; commit: string } | undefined> {
      const ref = (await root()).defaultBranchRef;
      return ref ? { branch: ref.name, commit: ref.target.oid } : undefined;
    },
    openPulls: () => once("open pulls", listOpenPulls),
    /** For any other read. */
    once,
    noteItem: (item: Item) => note(`item ${item.number}`, item),
    noteThread: ({ number }: Item, thread: ReadThread) => note(`thread ${number}`, thread),
    /** For a pull request that has just been opened, or pushed to. */
    async notePush(pushed: OpenPull): Promise<void> {
      const others = (await once("open pulls", listOpenPulls)).filter(({ number }) => number !== pushed.number);
      note("open pulls", [...others, pushed]);
      const [item] = await items([pushed.number]);
      if (!item?.pull || item.pull.head.commit === pushed.commit) return;
      const pull = { ...item.pull, head: { ...item.pull.head, commit: pushed.commit }, check: undefined };
      note(`item ${pushed.number}`, { ...item, pull });
      known.delete(`changes ${pushed.number}`);
    },
  };
}

function familyOf(node: ItemNode | null | undefined): ItemNode[] {
  return node ? [node, ...[node.parent, ...nodesOf(node.tasks), ...nodesOf(node.linked)].flatMap(familyOf)] : [];
}
