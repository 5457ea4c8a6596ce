import { type Kind, kindsCheckedIn } from "../../ecosystems/made-up.ts";
import type { TestCase } from "../../evidence/test-case.ts";
import { type Compared, ownCodeOf } from "../compare.ts";
import { hollowed } from "../hollow-code.ts";
import type { Reworked } from "../rework.ts";
import { ending, type Inquiry } from "./inquiry.ts";

/** The tests that an empty new function fails, and that any result of the right type satisfies. */
export async function takingAnyValue(inquiry: Inquiry): Promise<Set<TestCase>> {
  const { lab, asBefore } = inquiry;
  const tests = inquiry.tests.filter(({ before }) => before !== "failed");
  const kindsOf = (test: Compared) => kindsCheckedIn(ownCodeOf(lab.trial, test));
  const definitions = lab.trial.rework.files.flatMap((file) => file.definitions);
  const madeUp = (one: Reworked, kind: Kind) =>
    one.was || asBefore(one) === undefined ? undefined : one.makingUp?.(kind);

  const found = new Set<TestCase>();
  for (const kind of new Set(tests.flatMap(kindsOf))) {
    if (!definitions.some((one) => madeUp(one, kind))) continue;
    const passing = await ending("passed", inquiry, {
      what: "may check only a type",
      suspects: tests.filter((test) => kindsOf(test).includes(kind)),
      files: hollowed(lab.trial, (one) => madeUp(one, kind) ?? asBefore(one)),
    });
    for (const test of passing) found.add(test);
  }
  return found;
}
