import type { File } from "../core/repo.ts";
import type { TestCase } from "../evidence/test-case.ts";
import { type Candidates, testsOf } from "./candidates.ts";
import { mayLackSomething } from "./compare.ts";
import { mayReadTheSource, quoting } from "./doubts/source-readers.ts";
import { type BodyOf, hollowed } from "./hollow-code.ts";
import type { Lab } from "./lab.ts";
import { type Outcomes, outcomesWith } from "./outcomes.ts";

/**
 * Runs the tests that could not get as far as the behaviour at the base, on the change's declarations with the base's
 * bodies, or with empty ones where there are none. If that does not load, the old bodies do not fit the new
 * declarations, and every changed function is emptied.
 */
export async function runHollow(
  lab: Lab,
  candidates: Candidates,
  { asBefore, emptied }: { asBefore: BodyOf; emptied: BodyOf },
): Promise<Outcomes> {
  const { rework } = lab.trial;
  const tests = testsOf(candidates);
  const outcomes: Outcomes = new Map(
    tests
      .filter(({ before }) => before === "errored" || before === "unloaded")
      .map(({ source }) => [source, "unloaded"]),
  );
  const usingNew = new Set(
    tests
      .filter((test) => mayLackSomething(lab.trial, test, [...rework.newNames, ...rework.changedNames]))
      .map(({ source }) => source),
  );
  // A test that only looks for the change's text is then not failed by its absence.
  const isRead = tests.some((test) => mayReadTheSource(lab.trial, test));
  const withItsText = (file: File) => quoting(file, rework.files.find(({ path }) => path === file.path)?.text ?? "");

  for (const bodyOf of [asBefore, emptied]) {
    // With every function emptied an old truth fails too, so that is no measure of a test that uses nothing new.
    const isOpen = (test: TestCase) => outcomes.get(test) === "unloaded" && (bodyOf === asBefore || usingNew.has(test));
    if (![...outcomes.keys()].some(isOpen)) break;
    lab.trial.onProgress("the tests without the new behaviour");
    const files = hollowed(lab.trial, bodyOf).map((file) => (isRead ? withItsText(file) : file));
    const found = await outcomesWith(lab, files, candidates, isOpen);
    for (const [test, outcome] of found) outcomes.set(test, outcome);
  }
  return outcomes;
}
