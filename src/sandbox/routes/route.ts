import type { ZodType } from "zod";
import { type Issue, issueNumbered, type Pull, pullNumbered, Refusal, type Repository, type User } from "../state.ts";

export type Call = {
  readonly repo: Repository;
  readonly actor: User;
  readonly params: { readonly [name: string]: string | undefined };
  readonly query: { readonly [name: string]: string | undefined };
  readonly body: unknown;
};

export type Answer =
  | { readonly status?: 200 | 201; readonly json: unknown }
  /** Paged by the server. With `under`, the page is wrapped in an object beside its `total_count`. */
  | { readonly list: readonly object[]; readonly under?: string }
  | { readonly status: 204 }
  | { readonly download: Uint8Array };

/** The path is below `/repos/{owner}/{repo}`, spelled as in GitHub's description. */
export type Route = {
  readonly method: string;
  readonly path: string;
  /** Any one of these scopes will do: to read for a GET, to write for the rest. */
  readonly scopes: readonly string[];
  handle(call: Call): Answer | Promise<Answer>;
};

export function route(line: string, scopes: string, handle: Route["handle"]): Route {
  const [method = "", path = ""] = line.split(" ");
  return { method, path, scopes: scopes.split(" "), handle };
}

export function bodyOf<T>({ body }: Call, schema: ZodType<T>): T {
  const result = schema.safeParse(body);
  if (!result.success) throw new Refusal(422, `Invalid request: ${result.error.issues[0]?.path.join(".")}`);
  return result.data;
}

export function issueOf({ repo, params }: Call): Issue {
  const issue = issueNumbered(repo, Number(params.issue_number));
  if (issue.transferredTo) throw new Refusal(301, "Moved", { location: issue.transferredTo });
  return issue;
}

export function pullOf({ repo, params }: Call): Pull {
  return pullNumbered(repo, Number(params.pull_number));
}

export function hasState({ closedAt }: Issue, state = "open"): boolean {
  return state === "all" || (closedAt === null) === (state === "open");
}
