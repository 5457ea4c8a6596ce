import nock from "nock";
import { afterEach, beforeAll, expect, test } from "vitest";
import { ACTIONS_BOT, connect } from "../../src/github/client.ts";
import { repoAt } from "../../src/github/files.ts";
import { openGoals } from "../../src/github/issues.ts";
import { pullFromBranch } from "../../src/github/pulls.ts";
import { snapshotOf } from "../../src/github/snapshot.ts";
import { subIssuesOf, writeSubIssue } from "../../src/github/sub-issues.ts";

const BASE = "http://127.0.0.1:9";
const github = () => connect({ baseUrl: BASE, token: async () => "t" }, { owner: "a", repo: "b" }, ACTIONS_BOT);
const api = () => nock(`${BASE}/repos/a/b`);

beforeAll(() => nock.disableNetConnect());
afterEach(() => nock.cleanAll());

test.each(["", '[{"number":'])(
  "a list that breaks off at %j is asked for again, and never read as empty",
  async (start) => {
    api().get("/issues").query(true).reply(200, start, { "content-type": "application/json" });
    api()
      .get("/issues")
      .query(true)
      .reply(200, [{ number: 7, labels: [] }]);
    expect((await openGoals(github())).map(({ number }) => number)).toEqual([7]);
  },
);

test("a `head` filter that GitHub ignores finds no other branch's pull request", async () => {
  const side = { ref: "other", sha: "a", repo: { id: 1 } };
  api()
    .get("/pulls")
    .query(true)
    .reply(200, [{ number: 1, state: "open", head: side, base: side }]);
  expect(await pullFromBranch(github(), "throughline/spec-1")).toBeUndefined();
});

const answer = (data, errors) => nock(BASE).post("/graphql").reply(200, { data, errors });
const list = (nodes = []) => ({ nodes, totalCount: nodes.length, pageInfo: { hasNextPage: false } });
const repository = (items) => ({
  repository: { databaseId: 1, name: "b", owner: { login: "a" }, open: list(), ...items },
});
const node = (number, body = "") => ({
  ...{ __typename: "Issue", number, body, repository: { databaseId: 1 }, comments: list(), timelineItems: list() },
  author: { __typename: "Bot", login: "github-actions", databaseId: ACTIONS_BOT.id },
});

test("on a server without sub-issues, tasks are made once and found by their records", async () => {
  const issues = [];
  nock(BASE)
    .persist()
    .post("/graphql")
    .reply(200, (_, { query, variables }) => {
      if (/subIssues|closedByPullRequestsReferences/.test(query))
        return { errors: [{ message: "No such field", extensions: { code: "undefinedField" } }] };
      const items = Object.entries(variables).filter(([name]) => name.startsWith("item"));
      return {
        data: repository(
          Object.fromEntries(items.map(([name, number]) => [name, node(number, issues[number - 2]?.body)])),
        ),
      };
    });
  const server = api().persist();
  server
    .get(/blocked_by/)
    .reply(404)
    .post(/sub_issues/)
    .reply(404);
  server
    .get("/issues")
    .query(true)
    .reply(200, () => issues);
  server.post("/issues").reply(201, (_, { body }) => {
    issues.push({
      id: issues.length,
      number: issues.length + 2,
      body,
      labels: [],
      user: { ...ACTIONS_BOT, type: "Bot" },
    });
    return issues.at(-1);
  });
  server
    .patch(/\/issues\/\d+$/)
    .reply(200, (path, { body }) => Object.assign(issues[path.split("/").at(-1) - 2], { body }));
  const task = (id, blockedBy) => ({ task: id, title: id, body: { markdown: id }, blockedBy });
  for (const _ of [1, 2]) {
    const snapshot = snapshotOf(github());
    for (const wanted of [task("T-1", []), task("T-2", ["T-1"])])
      if (!(await subIssuesOf(snapshot, await snapshot.item(1))).has(wanted.task))
        await writeSubIssue(snapshot, await snapshot.item(1), wanted);
  }
  expect(issues).toHaveLength(2);
});

test("a query that times out is asked again, and a mention that the token may not see hides nothing else", async () => {
  answer(null, [{ message: "Something went wrong while executing your query." }]);
  const hidden = {
    type: "FORBIDDEN",
    message: "No",
    path: ["repository", "item0", "timelineItems", "nodes", 0, "source"],
  };
  const mention = { source: { number: 2, closed: false } };
  answer(repository({ item0: { ...node(1), timelineItems: list([null, mention]) } }), [hidden]);
  expect(await snapshotOf(github()).item(1)).toMatchObject({
    author: ACTIONS_BOT,
    mentions: [{ number: 2, state: "open" }],
  });
});

test("a field that the token may not read is named, and never taken for empty", async () => {
  for (const _ of ["wide", "narrow"])
    answer(repository({ item0: null }), [
      { type: "FORBIDDEN", message: "No", path: ["repository", "item0", "commits"] },
    ]);
  await expect(snapshotOf(github()).item(1)).rejects.toThrow("lacks the permission `contents: read`");
});

test("a relative that came only in part is not kept", async () => {
  const path = ["repository", "item0", "linked", "nodes", 0, "labels"];
  answer(repository({ item0: { ...node(1), linked: list([{ ...node(2), labels: null }]) } }), [
    { type: "RESOURCE_LIMITS_EXCEEDED", message: "Too much", path },
  ]);
  answer(repository({ item0: node(1) }));
  const snapshot = snapshotOf(github());
  expect([(await snapshot.item(1)).number, snapshot.has(2)]).toEqual([1, false]);
});

test("an answer that has not changed comes from the cache, unless it is a full page that may have gained another", async () => {
  const connection = github();
  const goals = (count) => Array.from({ length: count }, (_, number) => ({ number, labels: [] }));
  api().get("/issues").query(true).reply(200, goals(1), { etag: '"1"' });
  api().get("/issues").query(true).matchHeader("if-none-match", '"1"').reply(304);
  api().get("/issues").query(true).reply(200, goals(100), { etag: '"2"' });
  api()
    .get("/issues")
    .query(true)
    .matchHeader("if-none-match", (etag) => etag !== '"2"')
    .reply(200, goals(2));
  const counts = [];
  for (const _ of [1, 2, 3, 4]) counts.push((await openGoals(connection)).length);
  expect(counts).toEqual([1, 1, 100, 2]);
});

test("a link cannot put its target's text in the place of another file", async () => {
  const connection = github();
  const file = (text) => ({ type: "file", size: 1, content: Buffer.from(text).toString("base64") });
  api().get("/contents/link").query(true).reply(200, file("the target"));
  api()
    .get("/git/trees/base")
    .query(true)
    .reply(200, { tree: [{ type: "blob", path: "config", sha: "same" }] });
  api().get("/contents/config").query(true).reply(200, file("the config"));
  expect(await repoAt(connection, "head", [{ path: "link", content: "same" }]).read("link")).toBe("the target");
  expect(await repoAt(connection, "base").read("config")).toBe("the config");
});

test("a download that breaks off is asked for again", async () => {
  for (const bytes of ["", "zip"])
    api().get("/actions/artifacts/1/zip").reply(200, Buffer.from(bytes), { "content-type": "application/zip" });
  const { octokit, at } = github();
  expect(
    (await octokit.rest.actions.downloadArtifact({ ...at, artifact_id: 1, archive_format: "zip" })).data.byteLength,
  ).toBe(3);
});
