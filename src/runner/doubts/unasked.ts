import type { TestCase } from "../../evidence/test-case.ts";
import { codeAround } from "../compare.ts";
import { hollowed } from "../hollow-code.ts";
import { isCalled, mentions, type Reworked } from "../rework.ts";
import { ending, type Inquiry } from "./inquiry.ts";

/**
 * The tests that need only new functions which the product does not use, where the criteria name other things. Each
 * with one of those functions.
 */
export async function needingOnlyUnaskedCode(inquiry: Inquiry): Promise<Map<TestCase, string>> {
  const { lab, asBefore, words } = inquiry;
  const { definitions } = lab.trial.rework;
  const isNamed = (one: Reworked) => words.some((word) => isCalled(one, word));
  const isUsed = (one: Reworked) => definitions.some((other) => other !== one && mentions(other.body, [one.name]));
  const added = definitions.filter((one) => !one.was);
  const unasked =
    words.length === 0 || added.some(isNamed) ? [] : added.filter((one) => one.parameters && !isUsed(one));

  const names = new Map<TestCase, string>();
  for (const test of inquiry.tests) {
    const used = unasked.find(({ name }) => mentions(codeAround(lab.trial, test), [name]));
    if (used && test.before !== "failed") names.set(test.source, used.name);
  }
  const passing = await ending("passed", inquiry, {
    what: "call a function that no criterion names",
    suspects: inquiry.tests.filter(({ source }) => names.has(source)),
    files: names.size > 0 ? hollowed(lab.trial, (one) => (unasked.includes(one) ? undefined : asBefore(one))) : [],
  });
  return new Map([...names].filter(([test]) => passing.has(test)));
}
