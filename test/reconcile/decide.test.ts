import { describe, expect, test } from "vitest";
import { createPorts } from "../../src/model/ask.ts";
import { carryOut } from "../../src/reconcile/commands/index.ts";
import { decide, obstructed } from "../../src/reconcile/decide.ts";
import { recorded } from "../support/facts.js";

const describeOne = (thing) => {
  const { kind, issue, key, task, state, title, add = [], remove = [], events = [] } = thing;
  const labels = [...add.map((label) => `+${label}`), ...remove.map((label) => `-${label}`)];
  const details =
    kind === "check"
      ? [state, title]
      : [key, task, state, thing.item, thing.branch, ...labels, ...events.map(({ type }) => type)];
  return [kind, issue && `#${issue}`, ...details].filter(Boolean).join(" ").replaceAll("throughline:", ":");
};

async function decision(facts, done = []) {
  const { config, base } = facts.settings;
  const ports = () => createPorts({ provider: undefined, config, repo: base.repo });
  return (await decide(facts, { done, ports })).map(describeOne);
}

const having = (facts, ...unwritten) => ({ ...facts, thread: { ...facts.thread, unwritten } });
const labelled = (facts, label) => ({
  ...facts,
  item: { ...facts.item, labels: new Set([...facts.item.labels, label]) },
});
const showing = (facts, check) => ({ ...facts, pull: { ...facts.pull, check } });
const STARTED = { type: "started", owner: "admin" };

describe("a goal", () => {
  test("begins with whoever labelled it, if they have triage rights", async () => {
    const facts = recorded("goal-labelled");
    expect(await decision(facts)).toEqual(["record started", "again"]);
    expect(await decision({ ...facts, labelling: [{ ...facts.labelling[0], role: "read" }] })).toEqual([]);
  });

  test("that is clear ends its interview, and goes on in the same pass", async () => {
    expect(await decision(having(recorded("goal-labelled"), STARTED))).toEqual([
      "comment status assessed concluded",
      "again",
    ]);
  });

  test.each([
    ["write", []],
    ["triage", ["sub-issue T-1", "sub-issue T-2", "again"]],
  ])("is paused by someone with %s rights: %j", async (role, wanted) => {
    const labelling = [{ label: "throughline:paused", isAdded: true, role, isOurs: false }];
    expect(await decision({ ...labelled(recorded("spec-merged"), "throughline:paused"), labelling })).toEqual(wanted);
  });

  test("wakes the pull requests under it when its contract comes into force", async () => {
    expect(await decision({ ...recorded("spec-merged"), openPulls: [9] })).toEqual(["wake 9", "again"]);
  });

  test("that is paused at once still records that it is on the short path", async () => {
    const facts = labelled(having(recorded("goal-labelled"), STARTED), "throughline:paused");
    expect(await decision({ ...facts, stage: { at: "short-path" } })).toEqual(["comment status"]);
  });

  test("does no work under a config that cannot be read, and says so once", async () => {
    const facts = recorded("spec-merged");
    await expect(decision({ ...facts, settings: { ...facts.settings, error: "Broken." } })).rejects.toThrow("Broken.");
    expect(obstructed(facts, { message: "Broken." }, false).map(describeOne)).toEqual(["comment notice notice"]);
  });

  test("records a delivered task, and makes the next one ready", async () => {
    expect(await decision(recorded("task-delivered"))).toMatchInlineSnapshot(`
      [
        "sub-issue T-1",
        "sub-issue T-2",
        "state #3 closed",
        "labels #3 -:ready",
        "state #4 open",
        "labels #4 +:ready",
        "labels +:building -:interview -:spec-review -:done",
        "comment status delivered",
      ]
    `);
  });
});

describe("a pull request", () => {
  test("is bound before it is judged", async () => {
    expect(await decision(recorded("pull-opened"))).toEqual(["record bound", "again"]);
  });

  test("that is proved gets its verdict, and then its check", async () => {
    expect(await decision(recorded("pull-proved"))).toMatchInlineSnapshot(`
      [
        "comment verdict verdict",
        "labels -:stuck",
        "comment verdict attempts",
        "check success 2 of 2 criteria proved",
      ]
    `);
  });

  test("loses an old green before it is judged anew", async () => {
    const facts = showing(recorded("pull-proved"), { state: "success", title: "No contract applies" });
    expect(await decision(facts)).toEqual(["check pending Judging", "again"]);
    expect(await decision(facts, [{ kind: "check" }])).toContain("check success 2 of 2 criteria proved");
  });

  test.each([
    [{ isUnjudged: true }, "check pending Another pull request with this commit is not judged yet"],
    [{ isUnjudged: false, verdict: { state: "failure", title: "Blocked", text: "" } }, "check failure Blocked"],
  ])("does not pass beside another with its commit: %j", async (other, check) => {
    const wanted = await decision({ ...recorded("pull-proved"), sharing: [{ number: 9, ...other }] });
    expect([wanted.filter((one) => one.startsWith("check")), wanted.at(-1)]).toEqual([[check], "wake 5"]);
  });

  test("that is merged keeps its verdict, and gets the check that a pass died before writing", async () => {
    const facts = recorded("pull-merged");
    expect(await decision(facts)).toEqual(["labels -:stuck"]);
    expect(await decision(showing(facts, undefined))).toContain("check success 2 of 2 criteria proved");
  });
});

test.each([
  ["spec-merged", "mode team", "record mode, record command"],
  ["spec-merged", "quick", "This goal has a contract already."],
  ["spec-merged", "verify", "Only a pull request can be verified."],
  ["goal-labelled", "amend x", "No contract is in force."],
  ["pull-proved", "abort", "A goal is aborted on its own issue."],
  ["pull-proved", "stop", "labels +:paused, record command"],
])("on the facts %s, `/tl %s` gives: %s", (name, line, expected) => {
  const [verb, argument = ""] = line.split(" ");
  const remark = { id: 6e9, url: "", author: "admin", role: "admin", body: `/tl ${line}` };
  const outcome = carryOut({ verb, argument, index: 0, remark }, recorded(name));
  expect(Array.isArray(outcome) ? outcome.map(describeOne).join(", ") : outcome.text().markdown).toContain(expected);
});
