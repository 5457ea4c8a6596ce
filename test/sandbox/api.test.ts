import { expect, test } from "vitest";
import { createWorld } from "../support/world.ts";

async function client(permissions = { issues: "write", contents: "write" }) {
  const world = await createWorld();
  const { hub, tokens } = world.sandbox;
  const headers = {
    authorization: `token ${tokens.issue({ actor: hub.app.bot, owner: world.repo.owner, permissions })}`,
    "x-github-api-version": "2022-11-28",
  };
  const call = (method, path, body) =>
    fetch(`${hub.url}/repos/example/shop${path}`, { method, headers, body: JSON.stringify(body) });
  const status = async (...request) => (await call(...request)).status;
  const create = async () => (await call("POST", "/issues", { title: "A" })).json();
  return { world, call, status, create };
}

test("links take ids, not numbers, and refuse repeats and cycles", async () => {
  const { status, create } = await client();
  const [first, second] = [await create(), await create()];
  expect(await status("POST", "/issues/1/sub_issues", { sub_issue_id: second.number })).toBe(404);
  expect(await status("POST", "/issues/1/sub_issues", { sub_issue_id: second.id })).toBe(201);
  expect(await status("POST", "/issues/1/sub_issues", { sub_issue_id: second.id })).toBe(422);
  expect(await status("POST", "/issues/2/dependencies/blocked_by", { issue_id: first.id })).toBe(201);
  expect(await status("POST", "/issues/1/dependencies/blocked_by", { issue_id: second.id })).toBe(422);
});

test("lists come thirty to a page", async () => {
  const { call, create } = await client();
  for (let count = 0; count < 31; count++) await create();
  const response = await call("GET", "/issues");
  expect([(await response.json()).length, response.headers.get("link")]).toEqual([
    30,
    expect.stringContaining("page=2"),
  ]);
});

test("sizes are limited", async () => {
  const { status, create } = await client();
  await create();
  expect(await status("POST", "/issues/1/comments", { body: "x".repeat(65_537) })).toBe(422);
  expect(await status("POST", "/issues", { title: "x".repeat(257) })).toBe(422);
});

test("a token is held to its permissions, and a person to their role", async () => {
  const { world, status } = await client({ issues: "read" });
  expect([
    await status("GET", "/issues"),
    await status("POST", "/issues", { title: "A" }),
    await status("GET", "/pulls"),
  ]).toEqual([200, 403, 403]);
  await expect(world.reporter.label(await world.reporter.openIssue({ title: "A" }), "bug")).rejects.toThrow("triage");
  await expect(world.triager.push("main", {})).rejects.toThrow("write");
});

test("a branch moves only forward", async () => {
  const { world, status } = await client();
  const old = world.repo.branches.get("main");
  await world.admin.push("main", { a: "a" });
  expect(await status("PATCH", "/git/refs/heads/main", { sha: old })).toBe(422);
});

test("a route that is not served fails the run", async () => {
  const { world, status } = await client();
  expect(await status("GET", "/releases")).toBe(501);
  await expect(world.settle()).rejects.toThrow("no route GET /repos/example/shop/releases");
});
