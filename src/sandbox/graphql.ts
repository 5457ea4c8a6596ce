import { readFileSync } from "node:fs";
import {
  buildSchema,
  type DocumentNode,
  execute,
  type FragmentDefinitionNode,
  type GraphQLFieldResolver,
  GraphQLInt,
  type GraphQLSchema,
  Kind,
  parse,
  type SelectionSetNode,
  validate,
} from "graphql";
import { repositoryNode, type Viewer } from "./payloads/nodes.ts";
import { Refusal, type Repository } from "./state.ts";

export type Query = { readonly query: string; readonly variables?: { readonly [name: string]: unknown } };

let schema: GraphQLSchema | undefined;
const documents = new Map<string, DocumentNode>();

// GitHub's ids have outgrown the 32 bits of an Int, and it sends them all the same.
Object.assign(GraphQLInt, { serialize: Number });

/** Checks a query against GitHub's published schema, and executes it. */
export async function answerQuery(
  { query, variables }: Query,
  viewer: Viewer,
  find: (owner: string, name: string) => Repository,
) {
  const root = {
    repository: ({ owner, name }: { owner: string; name: string }) => repositoryNode(find(owner, name), viewer),
  };
  const document = documentOf(query);
  const { data, errors } = await execute({
    schema: githubSchema(),
    document,
    rootValue: root,
    variableValues: variables,
    fieldResolver,
  });
  const refusals = errors?.map(({ message, path, originalError }) => {
    if (!(originalError instanceof Refusal)) throw originalError ?? new Error(message);
    return { type: originalError.status === 403 ? "FORBIDDEN" : "NOT_FOUND", path, message };
  });
  return { data, errors: refusals };
}

/** GitHub counts the requests that would fill each connection if all were full, and charges a point for a hundred. */
export function pointsFor({ query }: Query): number {
  const { definitions } = documentOf(query);
  const fragments = definitions.filter((one): one is FragmentDefinitionNode => one.kind === Kind.FRAGMENT_DEFINITION);
  const requestsIn = (set: SelectionSetNode | undefined): number =>
    (set?.selections ?? []).reduce((sum, selection) => {
      if (selection.kind === Kind.FRAGMENT_SPREAD)
        return sum + requestsIn(fragments.find(({ name }) => name.value === selection.name.value)?.selectionSet);
      const size =
        "arguments" in selection && selection.arguments?.find(({ name }) => /^(?:first|last)$/.test(name.value))?.value;
      const below = requestsIn(selection.selectionSet);
      return sum + (size && "value" in size ? 1 + Number(size.value) * below : below);
    }, 0);
  const operation = definitions.find((one) => one.kind === Kind.OPERATION_DEFINITION);
  return Math.max(1, Math.round(requestsIn(operation?.selectionSet) / 100));
}

function documentOf(query: string): DocumentNode {
  const known = documents.get(query);
  if (known) return known;
  const document = parse(query);
  const [fault] = validate(githubSchema(), document);
  if (fault) throw fault;
  documents.set(query, document);
  return document;
}

function githubSchema(): GraphQLSchema {
  const file = new URL("schema.graphql", import.meta.resolve("@octokit/graphql-schema"));
  schema ??= buildSchema(readFileSync(file, "utf8"), { assumeValid: true, noLocation: true });
  return schema;
}

const fieldResolver: GraphQLFieldResolver<{ [field: string]: unknown }, unknown> = (
  node,
  args,
  _,
  { fieldName, parentType },
) => {
  if (!(fieldName in node)) throw new Error(`The sandbox has no field ${parentType.name}.${fieldName}`);
  const value = node[fieldName];
  return typeof value === "function" ? value(args) : value;
};
