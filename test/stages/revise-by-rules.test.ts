import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readPlan } from "../../src/spec/plan-file.ts";
import { readSpec } from "../../src/spec/spec-file.ts";
import { partsOfFeedback } from "../../src/stages/planning/feedback-parts.ts";
import { reviseByRules } from "../../src/stages/planning/steps/revision-by-rules.ts";

const stored = (name) => readFileSync(`test/fixtures/format-1/${name}`, "utf8");
const [spec, plan] = [readSpec(stored("spec.md")).value, readPlan(stored("plan.md")).value];

function revised(text) {
  const feedback = partsOfFeedback({ id: 1, url: "", text });
  const { criteria, removeIds, parts } = reviseByRules({ spec, plan, feedback, nextCriterion: 3 });
  return [
    ...criteria.map(({ id, weight, text }) => `${id} ${weight} ${text.slice(0, 16)}`),
    ...removeIds.filter((id) => id.startsWith("AC")).map((id) => `no ${id}`),
    ...parts.filter((part) => part.notAppliedBecause).map(({ number }) => `not: ${feedback[number].text}`),
  ];
}

test.each([
  ["AC-1: Dates are in UTC\nremove AC-2", ["AC-1 essential Dates are in UTC", "no AC-2"]],
  ["- AC-1: ok\n- AC-2: drop this one", ["no AC-2", "not: AC-1: ok"]],
  ["AC-2: should be essential", ["AC-2 essential A name such as <"]],
  ["AC-2: why do we need this?", ["not: AC-2: why do we need this?"]],
  ["AC-2 is out of scope", ["no AC-2"]],
  ["- fix the typo in the goal\n- split T-1 in two", ["not: fix the typo in the goal", "not: split T-1 in two"]],
  ["> - An old line\n\nLGTM except naming", ["not: LGTM except naming"]],
  ["Remove AC-1", ["not: Remove AC-1"]],
])("each part of %j is applied as meant, or named", (text, expected) => {
  expect(revised(text)).toEqual(expected);
});
