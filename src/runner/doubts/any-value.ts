import { type MadeUp, madeUpFor } from "../../ecosystems/made-up.ts";
import type { TestCase } from "../../evidence/test-case.ts";
import { type Compared, ownCodeOf } from "../compare.ts";
import { hollowed } from "../hollow-code.ts";
import type { Reworked } from "../rework.ts";
import { ending, type Inquiry } from "./inquiry.ts";

/** The tests that an empty new function fails, and that any result of the right type satisfies. */
export async function takingAnyValue(inquiry: Inquiry): Promise<Set<TestCase>> {
  const { lab, asBefore } = inquiry;
  const tests = inquiry.tests.filter(({ before }) => before !== "failed");
  const { definitions } = lab.trial.rework;
  const giving = (result: MadeUp) => (one: Reworked) =>
    one.was || asBefore(one) === undefined ? undefined : one.makingUp?.(result);
  const kindsOf = (test: Compared) => madeUpFor(ownCodeOf(lab.trial, test));

  const found = new Set<TestCase>();
  for (const results of new Set(tests.flatMap(kindsOf))) {
    let suspects = tests.filter((test) => kindsOf(test).includes(results));
    for (const bodyOf of results.map(giving)) {
      const passing = await ending("passed", inquiry, {
        what: "may check only a type",
        suspects: definitions.some(bodyOf) ? suspects : [],
        files: hollowed(lab.trial, (one) => bodyOf(one) ?? asBefore(one)),
      });
      suspects = suspects.filter(({ source }) => passing.has(source));
    }
    for (const { source } of suspects) found.add(source);
  }
  return found;
}
