import { describe, expect, test } from "vitest";
import { Suspended } from "../../src/core/errors.ts";
import { sampleFiles } from "../../src/hosts/demo/sample.ts";
import { scriptedModel } from "../support/scripted-model.js";
import { underContract } from "../support/under-contract.ts";
import { createWorld, ONE_TASK_ISSUE, TWO_TASK_ISSUE } from "../support/world.ts";

const LISTING = {
  title: "No header",
  body: "## Acceptance criteria\n\n- `exportOrders([])` returns only the header line.",
};
const [TESTS, ORDERS] = ["test/orders.test.js", "src/orders.js"];
const [fix, shop, silenced] = await Promise.all(["fix", "shop", "silenced"].map(sampleFiles));
const HOLLOW = {
  [ORDERS]: shop[ORDERS].replace('return ""', "return String()"),
  [TESTS]: fix[TESTS].replace('[]), "id,customer,total"', '[]), ""'),
};
const editing = (from, to) => ({ ...silenced, [TESTS]: shop[TESTS].replace(from, to) });

describe("a pull request with no contract", () => {
  test.each([
    ["a fix", fix, "Checks pass. 1 test fails without this change"],
    ["docs", { "NOTES.md": "x" }, "Checks pass. Only tests, comments or documents have changed"],
    ["a refactoring", { [ORDERS]: HOLLOW[ORDERS] }, "Checks pass. It changes no test"],
    ["a refactoring with a test", HOLLOW, "Checks pass. No test fails without this change"],
    ["a failing test", { [ORDERS]: silenced[ORDERS] }, "The test step fails"],
    [
      "a new expectation",
      editing("1,Acme,9.99", "1;Acme;9.99"),
      "Checks pass. 1 test fails without this change. It changes what 1 old test expected",
    ],
  ])("with %s gets its report in the check, and no comment", async (_, files, title) => {
    const world = await createWorld();
    const pull = await world.propose("", files);
    expect([world.check(pull), world.keys(pull)]).toMatchObject([{ state: "neutral", title }, []]);
    await world.expectSettled();
  });

  test.each([
    ["skips", silenced],
    ["edits", editing(/assert\.equal\((.*), "id.*/, "assert.ok($1);")],
  ])(
    "that breaks an old test and %s it gets one comment with both versions, and is not blocked",
    async (verb, files) => {
      const world = await createWorld();
      const pull = await world.propose("", files, "work");
      expect(world.check(pull)).toMatchObject({
        state: "neutral",
        title: `This change breaks 1 old test, and ${verb} it`,
      });
      expect(world.said(pull)).toMatch(/blocks nothing.*```diff\n# writes a header.*\n- .*\n\+ /s);
      expect(world.repo.checkRuns.at(-1).annotations).toMatchObject([{ path: TESTS, annotation_level: "warning" }]);
      await world.implementer.push("work", fix);
      expect([world.keys(pull), world.said(pull)]).toEqual([["verdict"], expect.stringMatching(/^### Checks pass/)]);
    },
  );

  test("that closes an issue is told when its new test passes without it", async () => {
    const world = await createWorld();
    const pull = await world.propose(`Fixes #${await world.reporter.openIssue({ title: "Empty", body: "" })}`, HOLLOW);
    expect(world.said(pull)).toContain("offered as a fix, but its 1 new test would pass without it");
  });

  test("gets the report as a comment on `verify`", async () => {
    const world = await createWorld();
    const pull = await world.propose("", fix);
    await world.admin.comment(pull, "/tl verify");
    expect(world.said(pull)).toMatchInlineSnapshot(`
      "### Checks pass. 1 test fails without this change (\`COMMIT\`)

      **Failed before, and pass now:**

      - \`writes the header for no orders\`"
    `);
  });

  test("may bump an action in our workflows, and change nothing else there", async () => {
    const path = ".github/workflows/throughline-relay.yml";
    const workflow = (step) => ({ [path]: `jobs:\n  a:\n    steps:\n      - uses: ${step}\n` });
    const world = await createWorld({ files: workflow("actions/checkout@abc # v6") });
    const bump = await world.propose("", workflow("actions/checkout@def # v7"));
    const other = await world.propose("", workflow("other/checkout@abc # v6"));
    expect([world.check(bump).state, world.keys(bump), world.check(other).state]).toEqual(["neutral", [], "failure"]);
  });

  test("is blocked by a broken old test where the report is binding, until a maintainer accepts", async () => {
    const world = await createWorld({ config: "pullReport: binding\n" });
    const [honest, pull] = [
      await world.propose("", fix),
      await world.propose("", editing("1,Acme,9.99", "1;Acme;9.99")),
    ];
    expect([world.check(honest).state, world.keys(honest), world.check(pull).state]).toEqual([
      "neutral",
      [],
      "failure",
    ]);
    await world.admin.comment(pull, "/tl accept old-tests we use semicolons now");
    expect(world.check(pull).state).toBe("neutral");
  });

  test.each(["off", "false"])(
    "has no test run where the report is %s, though one under a contract has",
    async (value) => {
      const { world, closes } = await underContract({ config: `pullReport: ${value}\n` });
      const pull = await world.propose("", silenced);
      expect([world.check(pull).title, world.keys(pull), world.repo.runs.at(-1).artifacts]).toEqual([
        "No contract applies",
        [],
        [],
      ]);
      expect(world.check(await world.propose(closes, "push-2")).state).toBe("success");
    },
  );
});

describe("the criteria of an ordinary issue", () => {
  async function closing(options) {
    const world = await createWorld(options);
    const issue = await world.reporter.openIssue(LISTING);
    return { world, issue, propose: () => world.propose(`Closes #${issue}`, fix) };
  }

  test("are advice until one `approve` binds them as they were shown, and a `tie` then proves one", async () => {
    const { world, issue, propose } = await closing();
    const pull = await propose();
    expect(world.check(pull).state).toBe("neutral");
    expect(world.said(pull)).toMatch(
      /as advice:\*\* 0 of 1.*`\/tl tie AC-1.1 writes the header for no orders`.*\/tl approve/s,
    );
    await world.triager.comment(pull, "/tl approve");
    expect(world.check(pull).state).toBe("neutral");
    await world.reporter.edit(issue, { body: LISTING.body.replace("only the header line", "anything") });
    await world.admin.comment(pull, "/tl approve");
    expect([world.check(pull).state, world.said(pull, "verdict")]).toEqual([
      "failure",
      expect.stringContaining("only the header"),
    ]);

    await world.admin.comment(pull, "/tl tie AC-1 a row for each order");
    expect(world.said(pull)).toContain(
      "Name one of the tests that fail without this change: `writes the header for no orders`",
    );
    await world.admin.comment(pull, "/tl tie AC-1 to `no orders`");
    expect([world.check(pull).state, world.said(pull, "verdict")]).toEqual([
      "success",
      expect.stringContaining("tied by `admin`"),
    ]);
    await world.expectSettled();
  });

  test("can be paused and released once they bind, and their author cannot tie a test", async () => {
    const { world, propose } = await closing();
    const pull = await propose();
    await world.admin.comment(pull, "/tl approve");
    await world.implementer.comment(pull, "/tl tie AC-1");
    expect([world.check(pull).state, world.said(pull)]).toEqual([
      "failure",
      expect.stringContaining("only as an admin"),
    ]);
    await world.admin.comment(pull, "/tl stop");
    expect(world.check(pull).state).toBe("pending");
    await world.admin.comment(pull, "/tl start");
    await world.admin.comment(pull, "/tl accept contract it was approved by mistake");
    expect(world.check(pull).state).toBe("neutral");
    await world.expectSettled();
  });

  test("cost no model call on an outsider's pull request", async () => {
    const provider = scriptedModel();
    const { world, issue } = await closing({ provider });
    const fork = await world.sandbox.createRepository("stranger", "shop", world.repo);
    await world.stranger.push("fix", fix, { to: fork });
    const pull = await world.stranger.openPull({ title: "Fix", body: `Closes #${issue}`, head: "fix", from: fork });
    expect([world.check(pull).state, world.said(pull), provider.calls]).toEqual([
      "neutral",
      expect.stringContaining("as advice"),
      [],
    ]);
  });

  test("hold nothing up while the model is out of reach", async () => {
    const { world, propose } = await closing({ provider: () => Promise.reject(new Suspended("Overloaded.")) });
    expect(world.check(await propose()).state).toBe("neutral");
  });
});

describe("a clear issue", () => {
  test("that is small is offered the short path at once, whose comment stays true after the merge", async () => {
    const world = await createWorld({ shortPathUpTo: 2 });
    const goal = await world.start(ONE_TASK_ISSUE);
    expect([world.keys(goal), world.specPull(goal)]).toEqual([["status", "quick-0"], undefined]);
    await world.admin.comment(goal, "/tl approve");
    await world.admin.merge(await world.propose(`Closes #${goal}`, "push-2"));
    expect([world.isOpen(goal), world.posts(goal).some(({ text }) => text.includes("Next:"))]).toEqual([false, false]);
  });

  test("gets a spec if it is larger, or if someone asks", async () => {
    const world = await createWorld({ shortPathUpTo: 2 });
    const [large, small] = [await world.start(TWO_TASK_ISSUE), await world.start(ONE_TASK_ISSUE)];
    await world.admin.comment(small, "/tl spec");
    expect([large, small].map((goal) => world.check(world.specPull(goal)).state)).toEqual(["success", "success"]);
  });
});
