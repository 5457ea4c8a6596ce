import { UserError } from "../core/errors.ts";
import type { GitHub } from "./client.ts";
import { type QueryError, rateLimitWaitMs } from "./errors.ts";
import { itemsQuery, type Page, type RepositoryNode } from "./query.ts";

/** These lead to what may be deleted, or lie in a repository that the token may not see. */
const MAY_BE_HIDDEN = ["timelineItems", "subIssues", "closes", "closers"];

const SCOPES: { readonly [field: string]: string } = {
  ...{ defaultBranchRef: "contents", baseRef: "contents", commits: "contents" },
  ...{
    open: "pull-requests",
    spec: "pull-requests",
    closers: "pull-requests",
    status: "statuses",
    checkSuites: "checks",
  },
};

const lackingSubIssues = new WeakSet<GitHub["quota"]>();

/** Nothing for a repository that is gone. An item that is gone, or transferred, is `null` in the answer. */
export async function queryItems(
  github: GitHub,
  numbers: readonly number[],
  withRelatives: boolean,
): Promise<RepositoryNode | undefined> {
  const hasSubIssues = !lackingSubIssues.has(github.quota);
  const { text, variables } = itemsQuery(numbers, { appId: github.bot.appId, hasSubIssues, withRelatives });
  return query(github, text, variables).catch((error) => {
    const lacksAField = errorsIn(error).some(({ extensions }) => extensions?.code === "undefinedField");
    if (lacksAField && hasSubIssues) lackingSubIssues.add(github.quota);
    // The relatives may be what failed, or what made the query too heavy.
    else if (!withRelatives || rateLimitWaitMs(error) !== undefined) throw error;
    return queryItems(github, numbers, false);
  });
}

/** The entries of a list, from the page at hand to its last. */
export async function* entriesOf<T>(
  github: GitHub,
  first: Page<T>,
  { text, variables }: { readonly text: string; readonly variables?: object },
  listIn: (repository: RepositoryNode) => Page<T> | undefined,
): AsyncGenerator<T> {
  for (let page: Page<T> | undefined = first; page; ) {
    yield* nodesOf(page);
    const after: string | null = page.pageInfo.hasNextPage ? page.pageInfo.endCursor : null;
    const next: RepositoryNode | undefined = after ? await query(github, text, { ...variables, after }) : undefined;
    page = next && listIn(next);
  }
}

export function nodesOf<T>(list: Pick<Page<T>, "nodes"> | null | undefined): T[] {
  return list?.nodes.filter((node) => node !== null) ?? [];
}

async function query({ octokit, at }: GitHub, text: string, variables: object): Promise<RepositoryNode | undefined> {
  type Data = { readonly repository: RepositoryNode | null };
  const { repository } = await octokit.graphql<Data>(text, { ...at, ...variables }).catch((error): Data => {
    const faults = errorsIn(error).filter((fault) => !isAGap(fault));
    const refused = faults.find(({ type }) => type === "FORBIDDEN")?.path?.findLast((step) => typeof step === "string");
    if (refused)
      throw new UserError(
        `Throughline lacks the permission \`${SCOPES[refused] ?? "issues"}: read\` on this repository.`,
      );
    if (faults.length > 0 || !error.data) throw error;
    return error.data;
  });
  return repository ?? undefined;
}

/** Any other error leaves a field empty that is not, which must never be taken for the answer. */
function isAGap({ type, path = [] }: QueryError): boolean {
  const isAnEntry = path.some((step, index) => MAY_BE_HIDDEN.includes(String(step)) && index < path.length - 2);
  return (type === "NOT_FOUND" && path.length <= 2) || ((type === "NOT_FOUND" || type === "FORBIDDEN") && isAnEntry);
}

function errorsIn(error: unknown): readonly QueryError[] {
  return (error as { errors?: QueryError[] }).errors ?? [];
}
