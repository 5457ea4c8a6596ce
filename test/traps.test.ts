// Inputs that have broken other bots, through the whole App. Where a parser alone settles one, its own tests hold it.
import { describe, expect, test } from "vitest";
import { sampleFiles } from "../src/hosts/demo/sample.ts";
import { openIssue } from "../src/sandbox/issues.ts";
import { apiUrl } from "../src/sandbox/payloads/accounts.ts";
import { descendantsOf, parseMarkdown } from "../src/thread/markdown.ts";
import { note, scriptedModel } from "./support/scripted-model.js";
import { underContract, withModel } from "./support/under-contract.ts";
import { createWorld, ONE_TASK_ISSUE, TWO_TASK_ISSUE, VAGUE_ISSUE } from "./support/world.ts";

/** Has `act` happen just before the first request to a route is served. */
function before(world, line, act) {
  world.sandbox.wire.faultFor = async ({ method, route }) => {
    if (`${method} ${route.replace("/repos/{owner}/{repo}", "")}` !== line) return;
    world.sandbox.wire.faultFor = () => undefined;
    await act();
  };
}

test("the help runs none of the commands that it lists, whoever posts it", async () => {
  const world = await createWorld();
  const goal = await world.start(VAGUE_ISSUE);
  await world.writer.comment(goal, "/tl help");
  expect(world.said(goal)).toContain("/tl abort");
  await world.writer.comment(goal, world.said(goal));
  expect([world.isOpen(goal), world.keys(goal).filter((key) => key.startsWith("reply"))]).toEqual([
    true,
    [expect.any(String)],
  ]);
  await world.expectSettled();
});

test.each(["> ", ""])("of a reply by e-mail, only the new words are read, with %j before the old", async (mark) => {
  const provider = scriptedModel();
  const world = await createWorld({ provider });
  const goal = await world.start(VAGUE_ISSUE);
  const old = `${world.said(goal)}\n\n/tl stop`.replace(/^/gm, mark);
  await world.writer.comment(goal, `1a\r\n\r\nOn Mon, 4 Jan 2027, throughline[bot] wrote:\r\n${old}`);
  expect(provider.calls[1].input).toMatchObject({ answers: [{ answer: "Only the header" }], comments: [] });
  expect(world.labels(goal)).not.toContain(":paused");
});

test("a private member, whom GitHub shows as a contributor, has every command of a CRLF comment run", async () => {
  const world = await createWorld();
  const goal = await world.start(VAGUE_ISSUE);
  await world.writer.comment(goal, "/tl stop\r\n/TL\u00A0Status\r\n");
  const delivery = world.sandbox.webhooks.deliveries.find(({ payload }) => payload.comment?.user.login === "writer");
  expect(delivery.payload.comment.author_association).toBe("CONTRIBUTOR");
  expect(world.said(goal)).toMatch(/^This is paused/);
});

test("four events at once make one comment", async () => {
  const world = await createWorld();
  const goal = await world.reporter.openIssue(VAGUE_ISSUE);
  await Promise.all(["throughline", "a", "b", "c"].map((label) => world.admin.hasty.label(goal, label)));
  await world.settle();
  expect(
    world.sandbox.wire.exchanges.filter(({ method, route }) => method === "POST" && route.endsWith("/comments")),
  ).toHaveLength(1);
});

test("a sub-issue made twice, by a 502 and reads that lag, is left once", async () => {
  const world = await createWorld();
  const goal = await world.start(TWO_TASK_ISSUE);
  world.sandbox.wire.faultFor = ({ method, route }) => {
    if (!route.endsWith("/issues")) return undefined;
    return method === "GET" ? "lag" : world.repo.issues.length === 2 ? "fail-after" : undefined;
  };
  await expect(world.admin.merge(world.specPull(goal))).rejects.toThrow("Server Error");
  await world.pass(goal);
  world.sandbox.wire.faultFor = () => undefined;
  await world.sweep();
  expect([world.tasks(goal), world.issue(3).stateReason]).toEqual([[4, 5], "duplicate"]);
  await world.expectSettled();
});

test("a verdict of over 70,000 bytes in Korean is cut by bytes, and keeps its record and its result", async () => {
  const { world, provider, closes } = await withModel();
  const review = provider.script.reviewer;
  provider.script.reviewer = (prompt) => {
    const line = { path: "src/orders.js", quote: review(prompt).closest };
    const notes = Array.from({ length: 60 }, (_, index) =>
      note("quality", line, { text: `${index} ${"검증".repeat(240)}` }),
    );
    return { ...review(prompt), notes };
  };
  const pull = await world.propose(closes, "push-2");
  const { body, record, text } = world.posts(pull).find((post) => post.record.key === "verdict");
  expect(Buffer.byteLength(body)).toBeLessThan(65_536);
  expect(text).toMatch(/^### 2 of 2 criteria proved[^\uFFFD]*cut to fit/);
  expect(record.events.findLast(({ type }) => type === "verdict").state).toBe("success");
});

test("nothing that is written on a pull request holds a checkbox, or a test's mentions and tokens", async () => {
  const world = await createWorld();
  const goal = await world.underContract({ ...ONE_TASK_ISSUE, body: ONE_TASK_ISSUE.body.replaceAll("- ", "- [ ] ") });
  const files = await sampleFiles("push-1");
  const token = `ghs_${"a1".repeat(20)}`;
  files["test/spreadsheet.test.js"] = files["test/spreadsheet.test.js"].replace(
    "handles no orders",
    `- [ ] @org/team Closes #1 --> a|b ${token}`,
  );
  const pull = await world.propose(`Closes #${goal}`, files);
  const written = [world.issue(world.specPull(goal)).body, world.said(pull, "verdict")].join("\n\n");
  const nodes = descendantsOf(parseMarkdown(written).root);
  expect(written).toContain("@org/team");
  expect(written).not.toMatch(new RegExp(`${token}|Closes #1`));
  expect(
    nodes.filter((node) => node.checked === false || (node.type === "text" && node.value.includes("@org"))),
  ).toEqual([]);
});

test("an artifact that expires between its listing and its download is no evidence", async () => {
  const { world, closes } = await underContract();
  before(world, "GET /actions/artifacts/{artifact_id}/{archive_format}", () => {
    world.repo.runs.at(-1).artifacts[0].isExpired = true;
  });
  expect(world.check(await world.propose(closes, "push-2"))).toMatchObject({
    state: "failure",
    summary: expect.stringMatching(/expired[\s\S]*run .* again/),
  });
});

describe("in the middle of a pass", () => {
  test("a repository that is renamed goes on, and its pull requests stay under contract", async () => {
    const { world, closes } = await underContract();
    before(world, "GET /pulls/{pull_number}/files", () =>
      Object.assign(world.repo, { name: "store", formerName: "shop" }),
    );
    const pull = await world.propose(closes, "push-1");
    const { sha } = world.issue(pull).pull.head;
    expect(world.repo.checkRuns.filter((run) => run.sha === sha).map(({ conclusion }) => conclusion)).toEqual([
      "failure",
    ]);
    await world.expectSettled();
  });

  test("a goal that is transferred is left alone, and frees no pull request", async () => {
    const { world, closes } = await underContract();
    const pull = await world.propose(closes, "push-1");
    const elsewhere = await world.sandbox.createRepository("example", "elsewhere");
    const moved = await openIssue(elsewhere, world.reporter.user, ONE_TASK_ISSUE);
    before(world, "GET /pulls/{pull_number}/files", () => {
      world.issue(1).transferredTo = `${apiUrl(elsewhere)}/issues/${moved.number}`;
    });
    for (const _ of [1, 2]) await world.pass(pull);
    expect(world.check(pull)).toMatchObject({
      state: "pending",
      summary: expect.stringContaining("transferred or deleted"),
    });
    expect([moved.comments, moved.labels]).toEqual([[], []]);
  });

  test.each([
    ["closed", (world) => world.admin.hasty.close(1)],
    ["locked", (world) => Object.assign(world.issue(1), { isLocked: true })],
  ])("a goal that is %s gets no more after that pass", async (_, act) => {
    const world = await createWorld();
    before(world, "GET /git/trees/{tree_sha}", () => act(world));
    const goal = await world.start(VAGUE_ISSUE);
    await world.writer.comment(goal, ONE_TASK_ISSUE.body);
    expect(world.keys(goal)).toEqual(["round-1"]);
  });
});
