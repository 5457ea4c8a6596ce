import { expect, test } from "vitest";
import { exampleIn } from "../../../src/stages/verdict/challenges/literal.ts";

test.each([
  ["`fine(90)` returns 500.", { call: "fine(90)", value: "500" }],
  ['`Calc.join(["a", \'b\'], -1.5)` should give `"a, b"`', { call: "Calc.join([\"a\", 'b'], -1.5)", value: '"a, b"' }],
  ["`fine(90)` returns 500 for a member", undefined],
  ["`fine(90)` does not return 500", undefined],
  ["`fine(exit())` returns 500", undefined],
  ['`fine("a" + x)` returns 500', undefined],
  ['`fine("\\"); exit(); (\\"")` returns 500', undefined],
  ["`fine(90)` returns `exit(1)`", undefined],
  [`\`fine(${"1".repeat(50_000)}x)\` returns 1`, undefined],
])("only a call and a value that are literals make an example (%#)", (criterion, example) => {
  expect(exampleIn(criterion)).toEqual(example);
});
