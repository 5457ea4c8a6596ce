import type { TestCase } from "../../evidence/test-case.ts";
import { hollowed } from "../hollow-code.ts";
import { isChanged, type Reworked } from "../rework.ts";
import { ending, type Inquiry } from "./inquiry.ts";

/** The tests for which it is enough that old functions have gained statements that no user's build holds. */
export function needingTestOnlyCode(inquiry: Inquiry): Promise<Set<TestCase>> {
  const { lab, tests, asBefore } = inquiry;
  const shippedOf = (one: Reworked | undefined) => (one?.shipped ?? one?.body)?.replace(/\s/g, "");
  const isForTests = (one: Reworked) => !!one.shipped && isChanged(one) && shippedOf(one) === shippedOf(one.was);
  const hasSome = lab.trial.rework.definitions.some(isForTests);
  return ending("passed", inquiry, {
    what: "may rest on code that only tests get",
    suspects: hasSome ? tests : [],
    files: hasSome ? hollowed(lab.trial, (one) => (isForTests(one) ? undefined : asBefore(one))) : [],
  });
}
