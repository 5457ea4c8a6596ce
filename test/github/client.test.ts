import nock from "nock";
import { afterEach, beforeAll, expect, test } from "vitest";
import { CHECK_NAME, readCheck } from "../../src/github/checks.ts";
import { ACTIONS_BOT, connect } from "../../src/github/client.ts";
import { openGoals } from "../../src/github/issues.ts";
import { pullFromBranch } from "../../src/github/pulls.ts";
import { ensureSubIssues, readSubIssues } from "../../src/github/sub-issues.ts";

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

test("on a server without sub-issues, tasks are made once and found by their records", async () => {
  const issues = [];
  const server = api().persist();
  server
    .get(/sub_issues|blocked_by/)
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
  const goal = { number: 1, createdAt: "2027-01-01T00:00:00Z" };
  const task = (id, blockedBy) => ({ task: id, title: id, body: { markdown: id }, blockedBy });
  for (let pass = 0; pass < 2; pass++)
    await ensureSubIssues(github(), goal, await readSubIssues(github(), goal), [task("T-1", []), task("T-2", ["T-1"])]);
  expect(issues).toHaveLength(2);
});

test("our status is found among more than a hundred", async () => {
  const page = (number, statuses) =>
    api().get("/commits/a/status").query({ per_page: 100, page: number }).reply(200, { statuses });
  page(1, Array(100).fill({ context: "other" }));
  page(2, [{ id: 1, context: CHECK_NAME, state: "failure" }]);
  expect((await readCheck(github(), "a")).state).toBe("failure");
});

test("a download that breaks off is asked for again", async () => {
  for (const bytes of ["", "zip"])
    api().get("/actions/artifacts/1/zip").reply(200, Buffer.from(bytes), { "content-type": "application/zip" });
  const { octokit, at } = github();
  expect(
    (await octokit.rest.actions.downloadArtifact({ ...at, artifact_id: 1, archive_format: "zip" })).data.byteLength,
  ).toBe(3);
});
