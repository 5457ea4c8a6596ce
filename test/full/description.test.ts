import { expect, test } from "vitest";
import { ROUTES } from "../../src/sandbox/routes/index.ts";
import { deliveryFaults, exchangeFaults, operationOf } from "./github-description.ts";

test("every route that the sandbox serves is one of GitHub's", () => {
  expect(ROUTES.filter(({ method, path }) => !operationOf(method, `/repos/{owner}/{repo}${path}`))).toEqual([]);
});

test("the validation finds what GitHub would neither take nor send", () => {
  const exchange = {
    method: "POST",
    route: "/repos/{owner}/{repo}/issues/{issue_number}/sub_issues",
    query: { a: "1" },
    body: { sub_issue: 2 },
    status: 201,
    response: {},
  };
  expect(exchangeFaults(exchange).join("\n")).toMatch(
    /unknown parameter a[\s\S]*unknown field sub_issue[\s\S]*sub_issue_id[\s\S]*must have required property/,
  );
  expect(deliveryFaults({ event: "issues", payload: { action: "opened" } })).not.toEqual([]);
});
