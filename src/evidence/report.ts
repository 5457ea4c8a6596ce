import { type Evidence, nameOf, namesOfTests, redToGreen, type TestRun } from "./evidence.ts";

/** What the runs show of a change, whether or not a contract asks anything of it. Each is a list of tests' names. */
export type Listing = {
  readonly redToGreen: readonly string[];
  /** Those that cannot load without the change. */
  readonly unloadedBefore: readonly string[];
  /** New ones that pass without it too. */
  readonly passedBefore: readonly string[];
  /** Old ones that it breaks, and then edits, skips or removes. */
  readonly oldBroken: readonly string[];
  readonly alreadyFailing: readonly string[];
};

export function listingOf(evidence: Evidence): Listing {
  const named = (isOne: (test: TestRun) => boolean | undefined) => namesOfTests(evidence.tests.filter(isOne));
  return {
    redToGreen: redToGreen(evidence),
    unloadedBefore: named(needsTheChangeToLoad),
    passedBefore: named(({ isNew, before, after }) => isNew && before === "passed" && after === "passed"),
    oldBroken: namesOfTests(brokenTestsIn(evidence)),
    alreadyFailing: named(({ failsAtBase }) => failsAtBase),
  };
}

/** An old test fails to load with the rest of its file, and counts only if it has come to need the change itself. */
export function needsTheChangeToLoad({ before, after, passedAtBase, hollow }: TestRun): boolean {
  return before === "unloaded" && after === "passed" && (!passedAtBase || hollow === "failed");
}

/** Whether it fails without the change's behaviour, and not only for lack of a name. */
export function needsTheBehaviour({ before, after, hollow, isFlaky }: TestRun): boolean {
  return after === "passed" && !isFlaky && (before === "failed" || hollow === "failed");
}

export function turnedIn({ tests }: Evidence): string[] {
  return namesOfTests(tests.filter(needsTheBehaviour));
}

export function brokenTestsIn({ oldTests = [] }: Evidence) {
  return oldTests.filter(({ outcome }) => outcome !== "passed");
}

/**
 * Those whose place no test has taken that demands the new behaviour. One that now expects something else fails on the
 * base in turn, and is how behaviour is changed on purpose.
 */
export function silencedTestsIn(evidence: Evidence) {
  const indifferent = new Set(evidence.tests.filter(({ before }) => before === "passed").map(nameOf));
  return brokenTestsIn(evidence).filter(({ successors }) => successors.every((name) => indifferent.has(name)));
}
