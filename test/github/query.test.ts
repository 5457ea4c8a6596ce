import { expect, test } from "vitest";
import { itemsQuery } from "../../src/github/query.ts";
import { ITEMS_PER_QUERY } from "../../src/github/snapshot.ts";
import { pointsFor } from "../../src/sandbox/graphql.ts";

test.each([1, ITEMS_PER_QUERY])("a query for %i items costs one point, under the App and the Action", (count) => {
  const queries = [7, undefined].map((appId) =>
    itemsQuery(Array(count).fill(1), { appId, hasSubIssues: true, withRelatives: true }),
  );
  expect(queries.map(({ text }) => pointsFor({ query: text }))).toEqual([1, 1]);
});
