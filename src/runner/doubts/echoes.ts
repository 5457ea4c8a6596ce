import { echoesIn, stemOf } from "../../ecosystems/echoes.ts";
import type { TestCase } from "../../evidence/test-case.ts";
import type { Compared } from "../compare.ts";
import { hollowed } from "../hollow-code.ts";
import { ending, type Inquiry, withEditedTests } from "./inquiry.ts";

/**
 * The tests that need the change only to read back a new option that they have given, each with that option. They are
 * run without those assertions on the old code, which keeps the option's getter and setter where they need those to load.
 */
export async function readingBack(inquiry: Inquiry): Promise<Map<TestCase, string>> {
  const { lab, asBefore } = inquiry;
  const { rework, focus } = lab.trial;
  const stemsIn = (texts: readonly string[]) => new Set(texts.flatMap((text) => text.split(/\W+/)).map(stemOf));
  const was = stemsIn(rework.files.map(({ oldText = "" }) => oldText));
  const now = stemsIn(rework.files.map(({ text }) => text));
  const isNew = (option: string) => now.has(stemOf(option)) && !was.has(stemOf(option));

  const options = new Map<TestCase, string>();
  const tests = inquiry.tests.filter(({ file }) => !focus.inline.has(file ?? ""));
  const { files, suspects } = await withEditedTests(lab, tests, (test, { nothing }, rows) => {
    const echoes = echoesIn(test).filter(({ option }) => isNew(option));
    for (const { source } of rows) if (echoes[0]) options.set(source, echoes[0].option);
    const ends = new Map(echoes.map(({ statement }) => [statement.startIndex, statement.endIndex]));
    return Array.from(ends, ([start, end]) => ({ start, end, text: nothing }));
  });
  if (suspects.length === 0) return options;

  const stems = [...options.values()].map(stemOf);
  const withAccessors = hollowed(lab.trial, (one) => (stems.includes(stemOf(one.name)) ? undefined : asBefore(one)));
  const atBase = rework.files.flatMap(({ path, oldText }) => (oldText === undefined ? [] : [{ path, text: oldText }]));
  const passingOn = (code: typeof atBase, isWanted: (test: Compared) => boolean) =>
    ending("passed", inquiry, {
      what: "read an option back",
      suspects: suspects.filter(isWanted),
      files: [...code, ...files],
    });
  const passing = new Set([
    ...(await passingOn(atBase, ({ before }) => before === "failed")),
    ...(await passingOn(withAccessors, ({ before }) => before !== "failed")),
  ]);
  return new Map([...options].filter(([test]) => passing.has(test)));
}
