import { expect, test } from "vitest";
import { createWorld, ONE_TASK_ISSUE, VAGUE_ISSUE } from "../support/world.ts";

test("the bot is silent until invited, and an untracked issue costs no request", async () => {
  const world = await createWorld();
  const before = world.sandbox.wire.exchanges.length;
  const issue = await world.reporter.openIssue(VAGUE_ISSUE);
  await world.writer.comment(issue, "Good idea");
  expect(world.sandbox.wire.exchanges).toHaveLength(before);
});

test("a label from an issue template invites nobody, until someone with triage rights starts", async () => {
  const world = await createWorld();
  const issue = await world.reporter.openIssue(VAGUE_ISSUE, ["throughline"]);
  expect(world.keys(issue)).toEqual([]);
  const start = await world.triager.comment(issue, "/throughline start");
  expect([world.keys(issue), world.reactions(issue, start)]).toEqual([["round-1"], ["+1"]]);
});

test.each([
  ["reporter", "/tl frobnicate", "`/tl frobnicate` is not a command. `/tl help` lists them."],
  ["reporter", "/tl spec", "`/tl spec` needs triage rights"],
  ["triager", "/tl stop", "`/tl stop` needs write rights"],
  ["writer", "/tl choose 1", "There is no open question"],
  ["writer", "/tl accept all fine", "accepted on the pull request"],
  ["reporter", "/tl status", "**Next:** answer 1 and 2"],
  ["reporter", "/tl help", "| `/tl stop` | write |"],
])("the %s's %j is answered once, and changes nothing", async (who, command, answer) => {
  const world = await createWorld();
  const goal = await world.start(VAGUE_ISSUE);
  const id = await world[who].comment(goal, command);
  expect(world.said(goal)).toContain(answer);
  expect([world.keys(goal), world.labels(goal)]).toEqual([
    ["round-1", `reply-${id}`],
    ["throughline", ":interview"],
  ]);

  await world.admin.deleteComment(world.posts(goal).at(-1).id);
  expect(world.keys(goal)).toEqual(["round-1"]);
  await world.expectSettled();
});

test("strangers, other bots, deleted accounts and copies of our records are ignored", async () => {
  const world = await createWorld();
  const goal = await world.start(VAGUE_ISSUE);
  const concluded = await world.start(ONE_TASK_ISSUE);
  await world.stranger.comment(goal, "/tl help");
  await world.stranger.comment(goal, world.posts(concluded)[0].body);
  await world.person("other[bot]", "admin").comment(goal, "/tl stop");
  await world.person("ghost", "admin").comment(goal, "/tl stop");
  world.writer.hasty.comment(goal, "/tl stop");
  world.issue(goal).comments.at(-1).user = null;
  await world.settle();
  expect([world.keys(goal), world.labels(goal)]).toEqual([["round-1"], ["throughline", ":interview"]]);
});

test("commands whose events were lost are all handled, in order", async () => {
  const world = await createWorld();
  const goal = await world.start(VAGUE_ISSUE);
  world.sandbox.webhooks.faultFor = () => "drop";
  const ids = [];
  for (const verb of ["stop", "start", "stop"]) ids.push(await world.writer.comment(goal, `/tl ${verb}`));
  await world.pass(goal);
  expect(ids.map((id) => world.reactions(goal, id))).toEqual([["+1"], ["+1"], ["+1"]]);
  expect(world.labels(goal)).toContain(":paused");
});

test("a command edited before it was handled is not run; one edited after it stands", async () => {
  const world = await createWorld();
  const goal = await world.start(VAGUE_ISSUE);
  await world.writer.editComment(await world.writer.comment(goal, "Hello"), "/tl stop");
  expect([world.said(goal), world.labels(goal)]).toEqual([
    expect.stringContaining("Post it anew"),
    ["throughline", ":interview"],
  ]);

  await world.writer.editComment(await world.writer.comment(goal, "/tl stop"), "/tl start");
  expect(world.labels(goal)).toContain(":paused");
});

test("a writer's label halts the goal and a triager's does not; removing it resumes", async () => {
  const world = await createWorld();
  const goal = await world.start(VAGUE_ISSUE);
  await world.writer.label(goal, "throughline:paused");
  await world.reporter.comment(goal, "3a");
  expect(world.keys(goal)).toEqual(["round-1"]);
  await world.writer.unlabel(goal, "throughline:paused");
  expect(world.keys(goal)).toEqual(["round-1", "round-2"]);

  await world.triager.label(goal, "throughline:needs-human");
  await world.reporter.edit(goal, ONE_TASK_ISSUE);
  expect(world.labels(goal)).toContain(":spec-review");
});

test("an escalation can be held and taken up again, and only a writer answers it", async () => {
  const world = await createWorld({ config: "interview:\n  maxRounds: 1\n" });
  const goal = await world.start(VAGUE_ISSUE);
  await world.reporter.comment(goal, "3a");
  await world.triager.unlabel(goal, "throughline:needs-human");
  expect(world.labels(goal)).toContain(":needs-human");
  await world.writer.comment(goal, "/tl choose 9");
  expect(world.said(goal)).toContain("Give a number from 1 to 3");

  await world.writer.comment(goal, "/tl choose 3");
  expect(world.labels(goal)).toEqual(["throughline", ":interview", ":paused"]);
  await world.expectSettled();
  await world.writer.comment(goal, "/tl start");
  expect(world.labels(goal)).toEqual(["throughline", ":spec-review"]);
});

test("removing the label ends the tracking", async () => {
  const world = await createWorld();
  const goal = await world.start(VAGUE_ISSUE);
  await world.admin.unlabel(goal, "throughline");
  await world.reporter.edit(goal, ONE_TASK_ISSUE);
  expect([world.labels(goal), world.keys(goal)]).toEqual([[], ["round-1"]]);
});

test("a config that cannot be parsed stops the work and says where; mending it resumes", async () => {
  const world = await createWorld({ config: "interview:\n\tmaxRounds: 2\n" });
  const goal = await world.start(VAGUE_ISSUE);
  expect(world.said(goal)).toMatchInlineSnapshot(`
    "### Throughline cannot go on

    .github/throughline.yml, line 6: not valid YAML: Tabs are not allowed as indentation

    **Next:** mend that, and work goes on by itself, or on \`/tl status\`. Nothing is lost."
  `);
  await world.expectSettled();

  await world.admin.push("main", { ".github/throughline.yml": "interview:\n  maxRounds: lots\n" });
  expect(world.keys(goal)).toEqual(["notice", "round-1"]);
  expect(world.said(goal, "notice")).toMatchInlineSnapshot(`
    "### Part of the config is ignored

    - .github/throughline.yml, line 2: \`interview.maxRounds\` cannot be "lots" (expected number, received string); using the default"
  `);
  await world.expectSettled();
});

test("a comment whose two time stamps are a second apart is not taken for an edited one", async () => {
  const world = await createWorld();
  const goal = await world.reporter.openIssue(VAGUE_ISSUE);
  world.writer.hasty.comment(goal, "/tl start");
  const [comment] = world.issue(goal).comments;
  comment.updatedAt = new Date(Date.parse(comment.createdAt) + 1_000).toISOString();
  await world.settle();
  expect(world.keys(goal)).toEqual(["round-1"]);
});
