import { expect, test, vi } from "vitest";
import { Suspended } from "../../src/core/errors.ts";
import { sampleFiles } from "../../src/hosts/demo/sample.ts";
import { emptyRecord, readRecord, writeRecord } from "../../src/thread/record.ts";
import { scriptedModel } from "../support/scripted-model.js";
import { underContract, withModel } from "../support/under-contract.ts";
import { createWorld, ONE_TASK_ISSUE, TWO_TASK_ISSUE, VAGUE_ISSUE } from "../support/world.ts";

const QUERY = "/graphql";

/** Has `act` happen just before the second query from now is answered, which is a pass's check of its first. */
function betweenQueries({ sandbox: { wire } }, act) {
  let queries = 0;
  wire.faultFor = ({ route }) => void (route === QUERY && ++queries === 2 && act());
}

/** Runs passes until one ends without an error, as the queue's retries would. */
async function recover(world) {
  for (let tries = 0; tries < 40; tries++) {
    if (await world.pass().catch(() => undefined)) return;
  }
  throw new Error("The passes never succeeded.");
}

test("repeated and reordered deliveries make one of each thing", async () => {
  const world = await createWorld();
  const { webhooks } = world.sandbox;
  webhooks.faultFor = () => "repeat";
  const goal = await world.start(TWO_TASK_ISSUE);
  webhooks.faultFor = () => "hold";
  await world.admin.merge(world.specPull(goal));
  webhooks.faultFor = () => "repeat";
  webhooks.release();
  await world.settle();
  expect([world.repo.issues.length, world.keys(goal)]).toEqual([4, ["status"]]);
});

test.each(["fail", "fail-after"])(
  "when every write meets a 502 once (%s), the goal still ends with one of each thing",
  async (fault) => {
    const world = await createWorld();
    const seen = new Set();
    world.sandbox.wire.faultFor = ({ method, route, isWrite, body }) => {
      const write = JSON.stringify([method, route, body?.title ?? body?.labels ?? body?.sub_issue_id]);
      if (!isWrite || route.startsWith("/app") || seen.has(write)) return undefined;
      seen.add(write);
      return fault;
    };
    const goal = await world.reporter.openIssue(TWO_TASK_ISSUE);
    await world.admin.hasty.label(goal, "throughline");
    await recover(world);
    await world.admin.hasty.merge(world.specPull(goal));
    await recover(world);

    expect(seen.size).toBeGreaterThan(10);
    expect([world.repo.issues.length, world.tasks(goal), world.keys(goal)]).toEqual([4, [3, 4], ["status"]]);
    expect([world.issue(4).blockedBy.length, world.labels(3), world.labels(goal)]).toEqual([
      1,
      [":ready"],
      ["throughline", ":building"],
    ]);
    await world.expectSettled();
  },
);

test("a comment repeated because a read lagged is taken away again", async () => {
  const world = await createWorld();
  const goal = await world.start(VAGUE_ISSUE);
  world.sandbox.wire.faultFor = ({ route }) => (route === QUERY ? "lag" : undefined);
  await world.pass(goal);
  world.sandbox.wire.faultFor = () => undefined;
  await world.pass(goal);
  expect(world.keys(goal)).toEqual(["round-1"]);
});

test("with its records deleted, a goal resumes from what GitHub shows, and runs no command again", async () => {
  const world = await createWorld();
  const goal = await world.underContract(TWO_TASK_ISSUE);
  await world.writer.comment(goal, "/tl stop");
  await world.writer.unlabel(goal, "throughline:paused");
  const before = world.said(goal, "status");
  await world.admin.deleteComment(world.posts(goal)[0].id);
  expect([world.said(goal, "status"), world.labels(goal), world.repo.issues.length]).toEqual([
    before,
    ["throughline", ":building"],
    4,
  ]);
});

test("an answer on the second page of a thread is read", async () => {
  const world = await createWorld();
  const goal = await world.start(VAGUE_ISSUE);
  world.sandbox.webhooks.faultFor = () => "drop";
  for (let count = 0; count < 120; count++) world.stranger.hasty.comment(goal, "+1");
  world.sandbox.webhooks.faultFor = () => undefined;
  await world.reporter.comment(goal, ONE_TASK_ISSUE.body);
  expect(world.keys(goal)).toHaveLength(2);
});

test("a delivery with a bad signature is refused", async () => {
  const { app } = await createWorld();
  const headers = {
    "content-type": "application/json",
    "x-github-event": "issues",
    "x-github-delivery": "1",
    "x-hub-signature-256": `sha256=${"0".repeat(64)}`,
  };
  expect((await fetch(app.webhookUrl, { method: "POST", headers, body: "{}" })).status).toBe(400);
});

/** The first write that matches fails before it lands. Resolves once the App has made up for it. */
async function despiteOneFailure(world, isVictim, act) {
  const { wire } = world.sandbox;
  let hasFailed = false;
  wire.faultFor = (request) => {
    if (hasFailed || !request.isWrite || !isVictim(request)) return undefined;
    hasFailed = true;
    return "fail";
  };
  await act().catch(() => {});
  await recover(world);
  expect(hasFailed).toBe(true);
}

test("a command whose reaction was lost gets it later", async () => {
  const world = await createWorld();
  const goal = await world.start(VAGUE_ISSUE);
  await despiteOneFailure(
    world,
    ({ route }) => route.endsWith("/reactions"),
    () => world.writer.comment(goal, "/tl stop\n/tl status"),
  );
  expect(world.issue(goal).comments[1].reactions.map(({ content }) => content)).toEqual(["+1"]);
});

test("a review is taken in once, though the answer to it was lost after the commit", async () => {
  const world = await createWorld();
  const pull = world.specPull(await world.start(ONE_TASK_ISSUE));
  await despiteOneFailure(
    world,
    ({ body }) => body?.body?.includes(":revision-"),
    () => world.writer.review(pull, { state: "COMMENTED", body: "Remove AC-2" }),
  );
  expect(world.said(pull)).toBe("### Redrafted\n\nDone as asked.");
});

test("`start` resumes a goal though a stale read does not show that it is paused", async () => {
  const world = await createWorld();
  const goal = await world.start(VAGUE_ISSUE);
  await world.writer.comment(goal, "/tl stop");
  const { labels } = world.issue(goal);
  labels.pop();
  world.sandbox.wire.faultFor = ({ isWrite }) => {
    if (!isWrite) return;
    labels.push("throughline:paused");
    world.sandbox.wire.faultFor = () => undefined;
  };
  await world.writer.comment(goal, "/tl start");
  expect(world.labels(goal)).not.toContain(":paused");
});

test("a goal that a merge closes before any pass has seen its contract still gets its report", async () => {
  const world = await createWorld();
  const goal = await world.start(ONE_TASK_ISSUE);
  world.sandbox.webhooks.faultFor = () => "drop";
  await world.admin.merge(world.specPull(goal));
  await world.admin.merge(await world.propose(`Closes #${goal}`, "push-2"));
  await world.sweep();
  expect(world.labels(goal)).toEqual(["throughline", ":done"]);
});

test.each([
  ["GraphQL", " graphql", 1],
  ["REST", "", 2],
])("while the rate limit of %s lasts, GitHub is not asked again", async (_, resource, requests) => {
  const world = await createWorld();
  const goal = await world.start(VAGUE_ISSUE);
  const { tokens, wire } = world.sandbox;
  world.sandbox.webhooks.faultFor = () => "drop";
  await world.writer.comment(goal, "/tl stop");
  tokens.used.set(`throughline[bot] example${resource}`, 5_000);
  wire.exchanges.length = 0;
  for (let count = 0; count < 3; count++) await expect(world.pass(goal)).rejects.toThrow("rate limit");
  expect(wire.exchanges).toHaveLength(requests);
});

test("a command that only a duplicate comment recorded is kept when the duplicate goes", async () => {
  const world = await createWorld();
  const goal = await world.underContract(TWO_TASK_ISSUE);
  const [status] = world.issue(goal).comments.splice(0);
  await world.writer.comment(goal, "/tl mode team");
  world.issue(goal).comments.unshift(status);
  await world.pass(goal);
  expect(world.posts(goal).map(({ id }) => id)).toEqual([status.id]);
  expect(world.posts(goal)[0].record.events).toContainEqual(expect.objectContaining({ type: "mode", mode: "team" }));
});

test("whoever typed `start` owns the goal, though a pass in between could not see their comment", async () => {
  const world = await createWorld();
  const goal = await world.reporter.openIssue(VAGUE_ISSUE);
  const { wire } = world.sandbox;
  wire.faultFor = ({ method, route }) => (method === "POST" && route.endsWith("/comments") ? "fail" : undefined);
  await expect(world.writer.comment(goal, "/tl start")).rejects.toThrow();
  wire.faultFor = ({ route }) => (route === QUERY ? "lag" : undefined);
  await world.pass(goal);
  wire.faultFor = () => undefined;
  await world.reporter.comment(goal, ONE_TASK_ISSUE.body);
  await world.writer.comment(goal, "/tl spec");
  expect(world.issue(world.specPull(goal)).body).toContain("@writer");
});

test("`amend` straight after a merge that no pass has seen is not refused", async () => {
  const world = await createWorld();
  const goal = await world.start(TWO_TASK_ISSUE);
  world.sandbox.webhooks.faultFor = () => "drop";
  await world.admin.merge(world.specPull(goal));
  await world.writer.comment(goal, "/tl amend remove AC-3");
  await world.pass(goal);
  expect(world.said(goal, world.keys(goal).at(-1))).toContain("An amendment is proposed");
});

test("one read that misses a merged pull request makes no follow-up", async () => {
  const world = await createWorld();
  const goal = await world.underContract(TWO_TASK_ISSUE);
  await world.admin.merge(await world.propose("Closes #3", "push-2"));
  const { webhooks, wire } = world.sandbox;
  webhooks.faultFor = () => "drop";
  const pull = await world.propose("Closes #4", "push-3");
  await world.admin.merge(pull);
  // The sandbox makes no link of this form, so only the timeline leads to the pull request.
  world.issue(pull).body = "Closes GH-4";
  const { events } = world.issue(4);
  const missed = events.splice(
    events.findIndex(({ source }) => source?.number === pull),
    1,
  );
  wire.faultFor = ({ body }) => {
    if (readRecord(body?.body ?? "")?.record.events.some(({ type }) => type === "unmet"))
      events.push(...missed.splice(0));
  };
  await world.pass(pull);
  expect(missed).toEqual([]);
  expect([world.labels(goal), world.tasks(goal)]).toEqual([
    ["throughline", ":done"],
    [3, 4],
  ]);
});

test("a command is not run again because a stale thread shows it unanswered", async () => {
  const world = await createWorld();
  const goal = await world.start(VAGUE_ISSUE);
  await world.writer.comment(goal, "/tl stop");
  const faults = ["stale", "stale"];
  world.sandbox.wire.faultFor = ({ route }) => (route === QUERY ? faults.pop() : undefined);
  await world.writer.unlabel(goal, "throughline:paused");
  expect(world.labels(goal)).not.toContain(":paused");
});

test("the verdict in a duplicate comment outlives the duplicate, also after a merge", async () => {
  const world = await createWorld();
  const pull = await world.propose(`Closes #${await world.underContract(ONE_TASK_ISSUE)}`, "push-1", "work");
  const [first] = world.issue(pull).comments.splice(0);
  await world.implementer.push("work", await sampleFiles("push-2"));
  world.issue(pull).comments.unshift(first);
  await world.admin.merge(pull);
  expect([world.keys(pull), world.said(pull)]).toEqual([
    ["verdict"],
    expect.stringContaining("2 of 2 criteria proved"),
  ]);
});

test("evidence that turns up after a merge still counts, and closes the follow-up that its absence brought", async () => {
  const world = await createWorld();
  const goal = await world.underContract(TWO_TASK_ISSUE);
  await world.admin.merge(await world.propose("Closes #3", "push-2"));
  world.sandbox.wire.faultFor = ({ route }) => (route.endsWith("/artifacts") ? "lag" : undefined);
  const pull = await world.propose("Closes #4", "push-3");
  await world.admin.merge(pull);
  expect(world.tasks(goal)).toHaveLength(3);
  world.sandbox.wire.faultFor = () => undefined;
  await world.pass(pull);
  expect([world.check(pull).state, world.labels(goal)]).toEqual(["success", ["throughline", ":done"]]);
});

test("a pull request that is closed while the model is out of reach is not left saying so", async () => {
  const { world, closes } = await withModel({ reviewer: () => Promise.reject(new Suspended("Overloaded.")) });
  const pull = await world.propose(closes, "push-2");
  expect(world.said(pull, "notice")).toContain("Overloaded.");
  await world.implementer.close(pull);
  expect(world.said(pull, "notice")).toBe("Throughline was held up here for a while, and is working again.");
});

test("an abort closes a task that the list of sub-issues leaves out", async () => {
  const world = await createWorld();
  const goal = await world.underContract(TWO_TASK_ISSUE);
  world.issue(4).parent = undefined;
  await world.writer.comment(goal, "/tl abort");
  expect([3, 4].map(world.isOpen)).toEqual([false, false]);
});

async function twoAttempts() {
  const files = { ".github/workflows/agent.yml": "on: workflow_dispatch" };
  const { world, closes } = await underContract({ config: "implementer: agent.yml\n", files });
  const { "test/spreadsheet.test.js": tests } = await sampleFiles("push-1");
  const attempt = (number) => world.implementer.push("work", { "test/spreadsheet.test.js": `${tests}// ${number}\n` });
  const pull = await world.propose(closes, "push-1", "work");
  await attempt(2);
  return { world, pull, attempt };
}

test("a thread that is shorter than its count is read again, so no attempt is forgotten", async () => {
  const { world, pull, attempt } = await twoAttempts();
  world.sandbox.webhooks.faultFor = () => "drop";
  await attempt(3);
  const faults = ["lag", "lag"];
  world.sandbox.wire.faultFor = ({ route }) => (route === QUERY ? faults.pop() : undefined);
  await world.pass(pull);
  expect([faults, world.keys(pull), world.said(pull, "advice")]).toEqual([
    [],
    ["verdict", "advice", "escalation-1"],
    expect.stringContaining("missing piece (attempt 3)"),
  ]);
});

test("the implementer gets a new attempt's advice, though the count of attempts has slipped", async () => {
  const { world, pull, attempt } = await twoAttempts();
  world.issue(pull).comments.pop();
  await attempt(3);
  expect(world.sandbox.webhooks.deliveries.filter(({ payload }) => payload.inputs?.advice)).toHaveLength(3);
});

test("advice is taken back though the pull request is merged before that write is made up for", async () => {
  const { world, pull } = await twoAttempts();
  const { wire } = world.sandbox;
  wire.faultFor = ({ body }) => (body?.body?.includes("no longer applies") ? "fail" : undefined);
  await expect(world.implementer.push("work", await sampleFiles("push-2"))).rejects.toThrow();
  wire.faultFor = () => undefined;
  await world.admin.merge(pull);
  expect(world.said(pull, "advice")).toContain("no longer applies");
});

test("`start` ends a hold though the first try to take the label off fails", async () => {
  const { world, pull, attempt } = await twoAttempts();
  await attempt(3);
  await world.writer.comment(pull, "/tl choose 4");
  await despiteOneFailure(
    world,
    ({ method }) => method === "DELETE",
    () => world.writer.comment(pull, "/tl start"),
  );
  expect(world.labels(pull)).not.toContain(":paused");
});

test("tries at planning that GitHub's faults cut short cost nothing more, and call no one", async () => {
  const provider = scriptedModel();
  const world = await createWorld({ provider });
  const goal = await world.start(VAGUE_ISSUE);
  const faults = Array(4).fill("secondary-limit");
  world.sandbox.wire.faultFor = ({ route }) => (route.endsWith("/git/trees") ? faults.pop() : undefined);
  await expect(world.reporter.comment(goal, "1a")).rejects.toThrow("rate limit");
  provider.calls.length = 0;
  await vi.waitFor(() => world.pass(goal), { timeout: 60_000, interval: 300 });
  expect([faults, provider.calls, world.labels(goal)]).toEqual([[], [], ["throughline", ":spec-review"]]);
});

test("a record is not overwritten from a stale read of it", async () => {
  const world = await createWorld();
  const goal = await world.underContract(TWO_TASK_ISSUE);
  const [status] = world.issue(goal).comments;
  const earlier = status.body;
  await world.writer.comment(goal, "/tl mode team");
  const later = status.body;
  status.body = earlier;
  world.sandbox.wire.faultFor = ({ route }) => {
    if (route.endsWith("/reactions")) status.body = later;
  };
  await world.writer.comment(goal, "/tl stop");
  const { events } = world.posts(goal)[0].record;
  expect(events).toContainEqual(expect.objectContaining({ type: "mode", mode: "team" }));
  expect(world.labels(goal)).toContain(":paused");
});

test("answers are kept, and paid for once, when the pass that got them is overtaken", async () => {
  const { world, provider, closes } = await withModel();
  const pull = await world.propose(closes, "push-1", "work");
  const [verdict] = world.issue(pull).comments;
  const current = verdict.body;
  verdict.body = writeRecord(emptyRecord("verdict"), "As it once was.");
  const read = provider.script.reviewer;
  provider.script.reviewer = (input) => {
    verdict.body = current;
    world.issue(pull).body += "\n\nEdited meanwhile.";
    return read(input);
  };
  provider.calls.length = 0;
  await world.implementer.push("work", await sampleFiles("push-2"));
  expect(provider.calls.filter(({ skill }) => skill === "reviewer")).toHaveLength(1);
  expect(world.check(pull).state).toBe("success");
});

test("a sweep takes back an old green whose goal lost its contract in a pass that died", async () => {
  const world = await createWorld();
  const goal = await world.reporter.openIssue(ONE_TASK_ISSUE);
  for (const verb of ["quick", "approve"]) await world.writer.comment(goal, `/tl ${verb}`);
  const pull = await world.propose(`Closes #${goal}`, "push-2");
  const { wire } = world.sandbox;
  wire.faultFor = ({ method, route }) => (method === "POST" && route.endsWith("/comments") ? "fail" : undefined);
  await expect(world.writer.comment(goal, "/tl quick")).rejects.toThrow();
  wire.faultFor = () => undefined;
  await world.pass(goal);
  expect(world.check(pull).state).toBe("success");

  // So many quiet goals that the slice of the rest would seldom reach it.
  world.sandbox.webhooks.faultFor = () => "drop";
  for (let count = 0; count < 200; count++) await world.stranger.hasty.openIssue(VAGUE_ISSUE, ["throughline"]);
  for (const item of world.repo.issues.slice(1)) item.updatedAt = "2026-01-01T00:00:00Z";
  await world.sweep();
  expect(world.check(pull).state).toBe("pending");
});

test("an abort that was chosen on a pull request is finished, and does not come back when the goal starts again", async () => {
  const { world, pull, attempt } = await twoAttempts();
  await attempt(3);
  await despiteOneFailure(
    world,
    ({ body }) => readRecord(body?.body ?? "")?.record.events.some(({ type }) => type === "aborted"),
    () => world.writer.comment(pull, "/tl choose 3"),
  );
  await world.admin.reopen(1);
  await world.admin.comment(1, "/tl start");
  expect([world.isOpen(1), world.labels(1)]).toEqual([true, expect.arrayContaining([":building"])]);
});

test("`start` ends a hold that a stale read does not show", async () => {
  const { world, pull, attempt } = await twoAttempts();
  await attempt(3);
  await world.writer.comment(pull, "/tl choose 4");
  const { labels } = world.issue(pull);
  labels.pop();
  world.sandbox.wire.faultFor = ({ route }) => {
    if (!route.endsWith("/files")) return;
    labels.push("throughline:paused");
    world.sandbox.wire.faultFor = () => undefined;
  };
  await world.writer.comment(pull, "/tl start");
  expect(world.labels(pull)).not.toContain(":paused");
});

test("a goal whose unmet criteria are waived is done, though its last label was refused at first", async () => {
  const world = await createWorld();
  const goal = await world.underContract(TWO_TASK_ISSUE);
  for (const index of [0, 1, 2]) await world.admin.close(world.tasks(goal)[index]);
  const [, choice] = /(\d)\. Close/.exec(world.said(goal));
  await despiteOneFailure(
    world,
    ({ body }) => body?.labels?.includes("throughline:done"),
    () => world.writer.comment(goal, `/tl choose ${choice}`),
  );
  expect(world.labels(goal)).toEqual(["throughline", ":done"]);
});

test("a stale read of a goal that has just been closed does not overwrite its report", async () => {
  const { world, closes } = await underContract();
  const pull = await world.propose(closes, "push-2");
  const goal = world.issue(1);
  const stateOf = ({ closedAt, labels, updatedAt }) => ({ closedAt, labels: [...labels], updatedAt });
  const earlier = stateOf(goal);
  await world.admin.merge(pull);
  const later = stateOf(goal);
  Object.assign(goal, earlier);
  betweenQueries(world, () => Object.assign(goal, later));
  await world.pass(1);
  expect(world.said(1, "status")).toContain("### Done");
});

test("an attempt that was counted in a duplicate comment is counted again, after the earlier ones", async () => {
  const { world, pull, attempt } = await twoAttempts();
  const [advice] = world.issue(pull).comments.splice(1);
  await attempt(3);
  world.issue(pull).comments.splice(1, 0, advice);
  await world.pass(pull);
  expect([world.keys(pull), world.said(pull, "advice")]).toEqual([
    ["verdict", "advice", "escalation-1"],
    expect.stringContaining("missing piece (attempt 3)"),
  ]);
});
