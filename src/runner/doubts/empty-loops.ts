import { trapsFor } from "../../ecosystems/loops.ts";
import type { TestCase } from "../../evidence/test-case.ts";
import { isCalled } from "../rework.ts";
import { ending, type Inquiry, withEditedTests } from "./inquiry.ts";

/**
 * The tests that never come to an assertion, since each stands in a loop over nothing. Such a test of a new function
 * fails without it all the same, as it cannot even begin the loop.
 */
export async function withEmptyLoops(inquiry: Inquiry): Promise<Set<TestCase>> {
  const { lab, names } = inquiry;
  const namesANewOne = lab.trial.rework.definitions.some(
    (one) => one.parameters && !one.was && names.some((name) => isCalled(one, name)),
  );
  const tests = inquiry.tests.filter(({ before }) => namesANewOne && before !== "failed");
  return ending("passed", inquiry, { what: "assert only in loops", ...(await withEditedTests(lab, tests, trapsFor)) });
}
