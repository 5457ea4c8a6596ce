// Release 0.1.0 left these goals half-way. Never edit the samples.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { sampleFiles } from "../../src/hosts/demo/sample.ts";
import { git } from "../../src/sandbox/git.ts";
import { finishRun, startRun } from "../../src/sandbox/workflows.ts";
import { createWorld, ONE_TASK_ISSUE } from "../support/world.ts";

const stored = (name) => readFileSync(`test/fixtures/half-way/${name}`, "utf8");
const [BUILDING, PULL, INTERVIEW, REVIEW, SPEC] = [1, 5, 6, 7, 8];

async function worldAsLeft() {
  const world = await createWorld();
  const { repo, sandbox } = world;
  const { hub } = sandbox;
  await git(repo.gitDir, ["fast-import", "--force", "--quiet"], { input: stored("git.fast-export") });
  for (const line of (await git(repo.gitDir, ["branch", "--format=%(refname:short) %(objectname)"])).split("\n"))
    repo.branches.set(...line.split(" "));

  const { issues, checkRuns, runs } = JSON.parse(stored("github.json"), (key, value) =>
    ["user", "actor", "by"].includes(key) ? hub.users.get(value) : value,
  );
  for (const issue of issues) {
    Object.assign(issue, {
      assignees: [],
      parent: issues[issue.parent - 1],
      blockedBy: issue.blockedBy.map((number) => issues[number - 1]),
    });
    for (const event of issue.events.filter(({ source }) => source)) event.source = issues[event.source - 1];
    if (issue.pull) issue.pull.head.repo = repo;
  }
  repo.issues.push(...issues);
  repo.checkRuns.push(...checkRuns);
  // New ids come after the stored ones.
  while (hub.nextId() < 5_000_001_000);
  sandbox.webhooks.faultFor = () => "drop";
  for (const { branch, sha, evidence } of runs) {
    const file = "throughline-checks.yml";
    const run = startRun(repo, {
      file,
      name: file,
      event: "pull_request",
      head: { repo, branch, sha },
      actor: world.admin.user,
    });
    finishRun(repo, run, "success", { "throughline-evidence": { "evidence.json": JSON.stringify(evidence) } });
  }
  sandbox.webhooks.faultFor = () => undefined;
  return world;
}

test("goals in the interview, in review and under contract carry on to their ends", async () => {
  const world = await worldAsLeft();
  const everything = () => world.repo.issues.map(({ number, labels }) => [number, [...labels], world.keys(number)]);
  const before = everything();
  await world.sweep(1e12);
  expect(everything()).toEqual(before);
  expect(world.check(PULL).title).toBe("1 of 2 criteria proved: 1 to go");

  await world.implementer.push("quoting", await sampleFiles("push-2"));
  await world.admin.merge(PULL);
  await world.admin.merge(await world.propose("Closes #4", "push-3"));
  expect(world.said(BUILDING, "status")).toContain("Done: 3 of 3 criteria proved");

  await world.reporter.comment(INTERVIEW, ONE_TASK_ISSUE.body);
  await world.admin.comment(INTERVIEW, "/tl spec");
  await world.admin.merge(world.specPull(INTERVIEW));
  await world.admin.merge(SPEC);
  expect(world.said(REVIEW, "status")).not.toContain("AC-1");
  for (const goal of [INTERVIEW, REVIEW]) {
    const pull = await world.propose(`Closes #${goal}`, { [`NOTES-${goal}.md`]: "Done with the first goal.\n" });
    await world.admin.comment(pull, "/tl accept all the first goal did it");
    await world.admin.merge(pull);
  }
  expect([BUILDING, INTERVIEW, REVIEW].map(world.labels)).toEqual(Array(3).fill(["throughline", ":done"]));
  await world.expectSettled();
});
