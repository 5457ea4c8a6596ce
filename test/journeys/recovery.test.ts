import { expect, test } from "vitest";
import { sampleFiles } from "../../src/hosts/demo/sample.ts";
import { APPLIED } from "../support/scripted-model.js";
import { underContract, withModel } from "../support/under-contract.ts";

const { "src/orders.js": SOURCE } = await sampleFiles("push-2");
const REAL = {
  1: 'assert.match(exportOrders([{ id: 1, customer: "A, B", total: 1 }]), /"A, B"/)',
  2: 'assert.equal(exportOrders([]), "id,customer,total")',
};
let pushes = 0;

/** A change in which the criteria that are listed have hollow tests. */
const attempt = (...hollow) => ({
  "src/orders.js": SOURCE,
  "test/new.test.js": `import assert from "node:assert";\nimport { test } from "node:test";\nimport { exportOrders } from "../src/orders.js";
// Push ${++pushes}
${[1, 2].map((n) => `test("AC-1.${n} holds", () => ${hollow.includes(n) ? "assert.ok(true)" : REAL[n]});`).join("\n")}\n`,
});

async function stalled({ world, closes, provider }, [first, ...rest]) {
  const pull = await world.propose(closes, first, "work");
  const push = (files) => world.implementer.push("work", files);
  for (const files of rest) await push(files);
  return { world, pull, push, provider };
}
const sameWay = (times) => Array.from({ length: times }, () => attempt(2));
const amendmentIn = (world) => world.repo.issues.findLast(({ pull }) => pull?.head.branch === "throughline/amend-1");

test.each([
  ["oscillation", "Simplicity", () => [attempt(1), attempt(2), attempt(1)], /At `COMMIT`, AC-1.1 was not failing/],
  ["no drift", "Reification", () => sameWay(3), /`AC-1.2 holds` also passes.*line of `src\/orders.js`/s],
  [
    "diminishing returns",
    "Invariance",
    () => [{ ...attempt(1, 2), ".npmrc": "\n" }, { ...attempt(1, 2), ".npmrc": null }, attempt(2)],
    /Copy what met AC-1.1, .* of AC-1.2/,
  ],
  [
    "spinning",
    "Multistability",
    () => [attempt(1), attempt(1), { ...attempt(), "test/x.test.js": 'throw new RangeError("out of rows");' }],
    /RangeError: out of rows|RangeError\("out of rows"\)/,
  ],
])("%s brings %s, and an offer that halts nothing", async (pattern, persona, attempts, specifics) => {
  const { world, pull, push } = await stalled(await underContract(), attempts());
  expect(world.said(pull, "advice")).toMatch(
    new RegExp(`\\(attempt 3\\).*Attempts so far: ${pattern}.*${persona}`, "s"),
  );
  expect(world.said(pull, "advice")).toMatch(specifics);
  expect([world.keys(pull), world.labels(pull)]).toEqual([["verdict", "advice", "escalation-1"], [":stuck"]]);
  await world.expectSettled();

  await push({ ...attempt(), ...(pattern === "spinning" && { "test/x.test.js": null }) });
  expect([world.check(pull).state, world.labels(pull)]).toEqual(["success", []]);
  expect(world.said(pull, "escalation-1")).toContain("No decision is needed");
});

test("without a model, a correct push goes green even while a person is awaited", async () => {
  const { world, pull, push } = await stalled(await underContract(), sameWay(7));
  expect(world.labels(pull)).toEqual([":stuck", ":needs-human"]);
  expect(world.said(pull)).toMatchInlineSnapshot(`
    "### A decision is needed

    @admin: 7 attempts have failed, and no angle is left to try. No model is asked until someone answers.

    - Still failing: AC-1.2
    - Tried: fill in the missing piece; cut down and converge; repeat what worked; see it from another angle
    - Best score: 0.50

    **Next:** someone with write access comments \`/tl choose N\`.

    1. Go on: judge the latest push, and count afresh
    2. Narrow the scope by an amendment. Remove AC-2.
    3. Abort the goal, and close its open tasks as not planned
    4. Hold until someone comments \`/tl start\`"
  `);
  await world.expectSettled();
  await push(attempt());
  expect([world.check(pull).state, world.labels(pull)]).toEqual(["success", []]);
});

const advise =
  (amendment = "") =>
  ({ attempts }) => ({ observation: "AC-1.2 fails.", move: `Move ${attempts.length}.`, amendment });

test("with a model, nothing is spent until someone answers, and then the correct push goes green", async () => {
  const model = await withModel({ advisor: advise(), "lateral-thinker": advise() });
  const { world, pull, push, provider } = await stalled(model, sameWay(7));
  expect(provider.calls.flatMap(({ input }) => input.persona ?? [])).toEqual([
    "Reification",
    "Simplicity",
    "Invariance",
    "Multistability",
  ]);
  provider.calls.length = 0;
  await push(attempt());
  expect([world.check(pull).state, provider.calls]).toEqual(["pending", []]);
  await world.writer.comment(pull, "/tl choose 1");
  expect([world.check(pull).state, world.labels(pull)]).toEqual(["success", []]);
});

test("an advisor who finds the spec at fault gets an amendment proposed, which changes nothing by itself", async () => {
  const reviser = () => ({ ...APPLIED, reply: "Removed.", removeIds: ["AC-2"] });
  const { world, pull } = await stalled(await withModel({ advisor: advise("Drop AC-2."), reviser }), sameWay(2));
  expect(amendmentIn(world).body).toContain("AC-2 is removed");
  expect(world.check(pull).state).toBe("failure");
  await world.expectSettled();
});

test.each([
  [
    1,
    "brings the tech lead",
    ({ world, pull }) => [world.said(pull, "advice").split("\n")[0], world.labels(pull)],
    ["### Try another approach", []],
  ],
  [
    2,
    "proposes an amendment",
    ({ world }) => /AC-\d is removed/g.exec(amendmentIn(world).body)?.[0],
    "AC-2 is removed",
  ],
  [3, "aborts the goal", ({ world }) => [world.issue(1).stateReason, world.labels(1)], ["not_planned", []]],
  [4, "holds", ({ world, pull }) => world.labels(pull), [":stuck", ":paused"]],
])("choice %i %s", async (choice, _, read, outcome) => {
  const stall = await stalled(await underContract(), sameWay(3));
  await stall.world.writer.comment(stall.pull, `/tl choose ${choice}`);
  expect(read(stall)).toEqual(outcome);
  await stall.world.expectSettled();
});

test("a person's draft makes no attempts until it is ready for review", async () => {
  const { world, closes } = await underContract();
  await world.implementer.push("work", attempt(2));
  const pull = await world.implementer.openPull({ title: "Draft", body: closes, head: "work", isDraft: true });
  await world.implementer.push("work", attempt(2));
  expect([world.check(pull).state, world.keys(pull)]).toEqual(["failure", ["verdict"]]);
  const attempts = () => world.posts(pull)[0].record.events.findLast(({ type }) => type === "attempts")?.total;
  expect(attempts()).toBeUndefined();
  await world.implementer.markReady(pull);
  expect(attempts()).toBe(1);
});

test("closing a stalled pull request takes its question back", async () => {
  const { world, pull } = await stalled(await underContract(), sameWay(3));
  await world.writer.close(pull);
  await world.writer.comment(pull, "/tl choose 3");
  expect([world.labels(pull), world.said(pull)]).toEqual([[], expect.stringContaining("no open question")]);
});
