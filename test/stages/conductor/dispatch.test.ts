import { expect, test } from "vitest";
import { watchAdherence } from "../../../src/stages/conductor/adherence.ts";
import { dispatch, modeOf } from "../../../src/stages/conductor/dispatch.ts";
import { statusText } from "../../../src/stages/conductor/wording.ts";
import { decide, openEscalation } from "../../../src/thread/escalations.ts";
import { memoryThread } from "../../support/memory-thread.ts";

const task = (id, { blockedBy = [], file = id } = {}) => ({ id, blockedBy, proves: [], files: [{ path: file }] });
const stateOf = (planned, index) => ({ task: planned, issue: index + 1, isOpen: true, pulls: [], deliveries: [] });
const plan = (...blockers) => blockers.map((by, index) => task(`T-${index + 1}`, { blockedBy: by ? [`T-${by}`] : [] }));

function goalWith(tasks, mode) {
  const goal = memoryThread();
  goal.apply([{ kind: "comment", key: "status", events: [{ type: "mode", mode }] }]);
  const wanted = () =>
    dispatch({ contract: { criteria: [] }, thread: goal.thread, tasks, ready: tasks }, "agent.yml").wanted;
  return { ...goal, wanted, pass: () => goal.apply(wanted()), issues: () => goal.dispatches.map(({ issue }) => issue) };
}

test.each([
  ["wide and shallow", plan(0, 0, 0, 1, 2, 3), "team"],
  ["five tasks", plan(0, 0, 0, 0, 0), "solo"],
  ["two ready at the start", plan(0, 0, 1, 1, 2, 2), "solo"],
  ["a chain of three", plan(0, 0, 0, 1, 4, 3), "solo"],
])("a plan that is %s", (_, tasks, mode) => {
  expect(modeOf(memoryThread().thread, tasks)).toBe(mode);
});

test.each([
  ["solo hands out one task", "solo", [task("T-1"), task("T-2")], ["1"]],
  [
    "team holds back a task that shares a file",
    "team",
    [task("T-1"), task("T-2", { file: "T-1" }), task("T-3")],
    ["1", "3"],
  ],
  ["a hotfix goes ahead of the rest", "team", [task("T-1"), task("H-9")], ["2"]],
])("%s, once", (_, mode, tasks, issues) => {
  const goal = goalWith(tasks.map(stateOf), mode);
  goal.pass();
  goal.pass();
  expect(goal.issues()).toEqual(issues);
});

test("a task that a person has taken gets no agent, and neither does their pull request", () => {
  const [assigned, begun, free] = plan(0, 0, 0).map(stateOf);
  const pulls = [{ number: 9, advice: { attempt: "first", text: "Mend it." } }];
  const goal = goalWith([{ ...assigned, isAssigned: true }, { ...begun, pulls }, free], "solo");
  goal.pass();
  expect(goal.dispatches).toEqual([{ issue: "3" }]);
});

test("three dispatches that never finish call a person, whose answer allows another", () => {
  const goal = goalWith(plan(0).map(stateOf), "solo");
  for (const _ of [1, 2, 3]) goal.apply(goal.wanted().slice(0, 1));
  goal.pass();
  const call = openEscalation(goal.thread);
  expect([call.cause, goal.issues()]).toEqual(["dispatch", []]);
  goal.apply(decide(call, call.choices[0], "owner"));
  goal.pass();
  expect(goal.issues()).toEqual(["1"]);
});

test("100 dispatches with no word from a person pause the goal", () => {
  const [state] = plan(0).map(stateOf);
  const goal = goalWith([state], "solo");
  for (let attempt = 1; attempt <= 200 && !openEscalation(goal.thread); attempt++) {
    goal.pass();
    state.pulls = [{ number: 9, advice: { attempt: String(attempt), text: "Mend it." } }];
  }
  expect([goal.dispatches.length, goal.labels.has("throughline:paused")]).toEqual([100, true]);
});

test.each([
  ["stays low for a day", true, [0.4, 0.4, 0.4], "adherence"],
  ["recovers in between", true, [0.4, 0.6, 0.4], undefined],
  ["was measured without a model", false, [0.4, 0.4, 0.4], undefined],
])("adherence that %s", (_, usesModel, readings, cause) => {
  const { thread, apply } = memoryThread();
  for (const [index, adherence] of readings.entries())
    apply(watchAdherence(adherence, thread, { usesModel, now: new Date(index * 13 * 3_600_000) }));
  expect(openEscalation(thread)?.cause).toBe(cause);
});

test.each([
  [0.69, true],
  [0.7, false],
])("at an adherence of %f, the status asks for a review of the spec: %s", (adherence, isAsked) => {
  const status = { goal: 1, tasks: [], ready: [], handedOut: [], criteria: [], incidents: [], tokens: 0, adherence };
  expect(statusText(status).markdown.includes("Review the spec")).toBe(isAsked);
});
