import { expect, test } from "vitest";
import { sampleFiles } from "../../src/hosts/demo/sample.ts";
import { SENSIBLE, scriptedModel } from "../support/scripted-model.js";
import { createWorld, ONE_TASK_ISSUE, TWO_TASK_ISSUE, VAGUE_ISSUE } from "../support/world.ts";

const SIX = [1, 2, 3, 4, 5, 6];
const WITH_AGENT = {
  config: "implementer: agent.yml\n",
  files: { ".github/workflows/agent.yml": "on: workflow_dispatch\n" },
};

const dispatchesIn = ({ sandbox }) =>
  sandbox.webhooks.deliveries.filter(({ event }) => event === "workflow_dispatch").map(({ payload }) => payload.inputs);

const sixTasks = () =>
  scriptedModel({
    "product-manager": () => ({
      ...SENSIBLE["product-manager"](),
      criteria: SIX.map((n) => ({ text: `\`rate${n}()\` returns ${n}.`, kind: "new", weight: "essential", source: 1 })),
    }),
    planner() {
      const plan = SENSIBLE.planner();
      const closure = SIX.map((n) => ({
        ...plan.closure[0],
        id: `T-${n}`,
        title: `Rate ${n}`,
        files: [{ path: `src/rate${n}.js`, isNew: false }],
        proves: [`AC-${n}`],
        blockedBy: n > 3 ? [`T-${n - 3}`] : [],
      }));
      return {
        ...plan,
        closure,
        figureGround: SIX.map((n) => `AC-${n}`),
        proximity: [{ name: "Rates", tasks: closure.map(({ id }) => id) }],
      };
    },
  });

test("a team of agents, some of whom fail first, takes six tasks to the closing report while people only merge", {
  timeout: 300_000,
}, async () => {
  const stubs = Object.fromEntries(SIX.map((n) => [`src/rate${n}.js`, `export const rate${n} = () => 0;\n`]));
  const world = await createWorld({ ...WITH_AGENT, provider: sixTasks(), files: { ...WITH_AGENT.files, ...stubs } });
  const goal = await world.start(VAGUE_ISSUE);
  await world.reporter.comment(goal, "1a");
  await world.admin.merge(world.specPull(goal));
  expect(dispatchesIn(world)).toEqual(
    world
      .tasks(goal)
      .slice(0, 3)
      .map((issue) => ({ issue: String(issue) })),
  );
  expect(world.said(goal, "status")).toContain("0 of 6 tasks done, in team mode");

  // Task 2 first gets a hollow test, and task 4 a wrong value.
  const implement = ({ issue, pull }) => {
    const n = Number(world.issue(Number(issue)).title.at(-1));
    const check = n === 2 && !pull ? "assert.ok(true)" : `assert.equal(rate${n}(), ${n})`;
    const files = {
      [`src/rate${n}.js`]: `export const rate${n} = () => ${n === 4 && !pull ? 5 : n};\n`,
      [`test/rate${n}.test.js`]: `import assert from "node:assert";\nimport { test } from "node:test";\nimport { rate${n} } from "../src/rate${n}.js";\ntest("AC-1.${n} rates", () => ${check});\n`,
    };
    return pull ? world.implementer.push(`rate-${n}`, files) : world.propose(`Closes #${issue}`, files, `rate-${n}`);
  };
  for (let next = 0; next < dispatchesIn(world).length; next++) {
    await implement(dispatchesIn(world)[next]);
    for (const { number } of world.repo.issues.filter(({ pull, closedAt }) => pull && !closedAt))
      if (world.check(number).state === "success") await world.admin.merge(number);
  }

  const advice = dispatchesIn(world).flatMap((inputs) => inputs.advice ?? []);
  expect(advice).toEqual([
    expect.stringContaining("also passes without this change"),
    expect.stringMatching(/`AC-1.4 rates` fails.*AssertionError/s),
  ]);
  expect([dispatchesIn(world).length, world.labels(goal), world.isOpen(goal)]).toEqual([
    8,
    ["throughline", ":done"],
    false,
  ]);
  for (const n of SIX)
    expect(world.said(goal, "status")).toMatch(
      new RegExp(
        `✅ \\| \\*\\*\\[AC-${n}\\]\\(\\S+#issuecomment\\).*\`AC-1.${n} rates\` failed before, passes now \\(#\\d+, \`COMMIT\`\\)`,
      ),
    );
  await world.expectSettled();
});

test("a paused goal hands out nothing, `start` resumes it, and `mode` overrides the plan's", async () => {
  const world = await createWorld(WITH_AGENT);
  const goal = await world.start(TWO_TASK_ISSUE);
  await world.writer.comment(goal, "/tl stop\n/tl mode team");
  await world.admin.merge(world.specPull(goal));
  expect(dispatchesIn(world)).toEqual([]);
  await world.writer.comment(goal, "/tl start");
  expect(dispatchesIn(world)).toEqual([{ issue: String(world.tasks(goal)[0]) }]);
  expect(world.said(goal, "status")).toMatch(/in team mode.*wait for the implementer on #3/s);
});

test("an implementer that does not exist is named", async () => {
  const world = await createWorld({ config: WITH_AGENT.config });
  const goal = await world.underContract(ONE_TASK_ISSUE);
  expect(world.said(goal, "notice")).toContain("There is no workflow `agent.yml` on `main`");
});

test("`abort` closes what is open as not planned, and the goal can be taken up again", async () => {
  const world = await createWorld();
  const goal = await world.underContract(TWO_TASK_ISSUE);
  const [first, second] = world.tasks(goal);
  await world.admin.merge(await world.propose(`Closes #${first}`, "push-2"));
  await world.writer.comment(goal, "/tl abort");
  expect([first, second, goal].map((number) => world.issue(number).stateReason)).toEqual([
    "completed",
    "not_planned",
    "not_planned",
  ]);
  expect(world.said(goal, "status")).toMatch(/^### Aborted, with 2 of 3 criteria proved.*What #5 merged stays/s);
  await world.expectSettled();

  await world.writer.reopen(goal);
  await world.writer.comment(goal, "/tl start");
  expect([world.tasks(goal).map(world.isOpen), world.labels(second)]).toEqual([[false, true], [":ready"]]);
  await world.admin.merge(await world.propose(`Closes #${second}`, "push-3"));
  expect(world.said(goal, "status")).toContain("Done: 3 of 3 criteria proved");
});

test("an incident is backlog, unless someone with triage rights makes it urgent", async () => {
  const world = await createWorld();
  const goal = await world.underContract(ONE_TASK_ISSUE);
  const incident = await world.stranger.openIssue({ title: "Down", body: `Since #${goal}.` }, ["incident", "P0"]);
  expect([
    world.said(goal, "status").includes(`backlog: #${incident}`),
    world.labels(goal).includes(":needs-human"),
  ]).toEqual([true, false]);
});

test("an urgent incident on a finished goal becomes a hotfix that is held to its measure", async () => {
  const world = await createWorld();
  const goal = await world.underContract(ONE_TASK_ISSUE);
  await world.admin.merge(await world.propose(`Closes #${goal}`, "push-2"));
  const body = `Since #${goal} the ledger rejects the file.\n\n## Expected\n\n\`exportOrders\` should write 5 as 5.00.`;
  await world.triager.openIssue({ title: "Totals are rejected", body }, ["incident", "P1"]);
  expect(world.said(goal)).toMatch(/urgent incident.*should write 5 as 5\.00.*2\. Make it a hotfix/s);

  await world.writer.comment(goal, "/tl choose 2");
  const [hotfix] = world.tasks(goal);
  expect([world.isOpen(goal), world.labels(goal), world.labels(hotfix)]).toEqual([
    true,
    ["throughline", ":building"],
    [":ready"],
  ]);
  await world.expectSettled();

  const fix = await sampleFiles("push-3");
  const pull = await world.propose(`Closes #${hotfix}`, fix, "hotfix");
  expect(world.check(pull).state).toBe("failure");
  await world.implementer.push("hotfix", {
    "test/totals.test.js": fix["test/totals.test.js"].replace("AC-1.3", "AC-1.901"),
  });
  await world.admin.merge(pull);
  expect([world.isOpen(goal), world.said(goal, "status").split("\n")[0]]).toEqual([
    false,
    "### Done: 3 of 3 criteria proved",
  ]);
  await world.expectSettled();
});

test("a waiver at the gate does not cover a later hotfix", async () => {
  const world = await createWorld();
  const goal = await world.underContract(ONE_TASK_ISSUE);
  await world.admin.merge(await world.propose(`Closes #${goal}`, "push-1"));
  await world.admin.close(goal);
  await world.writer.comment(goal, "/tl choose 2");
  await world.triager.openIssue({ title: "Totals are rejected", body: `Since #${goal}.` }, ["incident", "P0"]);
  for (const command of ["choose 3", "start"]) await world.writer.comment(goal, `/tl ${command}`);
  expect(world.labels(goal)).toEqual(["throughline", ":done"]);

  await world.triager.openIssue({ title: "Rows are lost", body: `Since #${goal}.` }, ["incident", "P0"]);
  await world.writer.comment(goal, "/tl choose 2");
  await world.admin.close(world.tasks(goal)[0]);
  expect(world.labels(goal)).not.toContain(":done");
});
