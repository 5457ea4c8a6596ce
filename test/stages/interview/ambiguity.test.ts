import { expect, test } from "vitest";
import { scoreAmbiguity } from "../../../src/stages/interview/ambiguity.ts";
import { scoreAssessment } from "../../../src/stages/interview/assess-step.ts";

const all = (value) => ({ goal: value, constraints: value, success: value, priority: value, context: value });

test.each([
  ["new", { ...all(1), goal: 0.5, context: 0 }, 0, 0.2, false],
  ["existing", { ...all(1), goal: 0.5, context: 0 }, 0, 0.35, false],
  ["existing", all(0.8), 0, 0.2, true],
  ["existing", { ...all(1), priority: 0 }, 0, 0.15, true],
  ["existing", { ...all(1), success: 0.69 }, 0, 0.047, false],
  ["existing", all(1), 1, 0.083, false],
  ["existing", all(1), 9, 0.15, false],
  ["existing", all(0), 3, 1, false],
])("a %s project at %j with %i contradictions scores %f", (type, clarity, contradictions, ambiguity, isReady) => {
  expect(scoreAmbiguity(clarity, contradictions, type, 0.2)).toMatchObject({ ambiguity, isReady });
});

test("unmet floors are asked about before the largest gap", () => {
  const { dimensions } = scoreAmbiguity({ ...all(1), priority: 0, success: 0.6, goal: 0.8 }, 0, "existing", 0.2);
  expect(dimensions.slice(0, 3).map(({ dimension }) => dimension)).toEqual(["success", "priority", "goal"]);
});

test("a rating counts in full only with a quote that is found, or a reason why it does not apply", () => {
  const transcript = {
    title: "Export",
    issue: { text: "Names with a **comma** are\nquoted." },
    decisions: [],
    comments: [],
  };
  const rate = (dimension, quote, doesNotApplyBecause = "") => ({ dimension, quote, doesNotApplyBecause, clarity: 1 });
  const ratings = [
    rate("goal", "names with a comma are quoted"),
    rate("constraints", "never said"),
    rate("success", "", "it is obvious"),
    rate("priority", "", "one thing is asked"),
    rate("context", "src/orders.js"),
  ];
  const { dimensions } = scoreAssessment(
    { ratings, contradictions: [] },
    {
      transcript,
      listed: { questions: [] },
      projectType: "existing",
      threshold: 0.2,
      paths: ["src/orders.js"],
    },
  );
  expect(Object.fromEntries(dimensions.map(({ dimension, clarity }) => [dimension, clarity]))).toEqual({
    ...all(1),
    constraints: 0.5,
    success: 0.5,
  });
});
