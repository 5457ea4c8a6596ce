import type { Markdown } from "../../core/wanted.ts";
import { type Evidence, namesOfTests, redToGreen } from "../../evidence/evidence.ts";
import { mutantsText } from "../../stages/verdict/wording.ts";
import { blocks, code, list, md } from "../../thread/safe-text.ts";

export type Listing = {
  readonly redToGreen: readonly string[];
  readonly unloadedBefore: readonly string[];
};

export function listingOf(evidence: Evidence): Listing {
  const isNew = ({ before, passedAtBase }: Evidence["tests"][number]) => before === "unloaded" && !passedAtBase;
  return { redToGreen: redToGreen(evidence), unloadedBefore: namesOfTests(evidence.tests.filter(isNew)) };
}

/** What the tests show where the checks pass. "No test fails" is said only if every test that matters has run. */
export function findingOf(evidence: Evidence): string {
  const { redToGreen, unloadedBefore } = listingOf(evidence);
  const tests = (count: number) => (count === 1 ? "1 test" : `${count} tests`);
  if (redToGreen.length > 0)
    return `${tests(redToGreen.length)} fail${redToGreen.length === 1 ? "s" : ""} without this change`;
  if (unloadedBefore.length > 0) return `${tests(unloadedBefore.length)} cannot load without this change`;
  const flaky = evidence.tests.filter(({ isFlaky, before }) => isFlaky && before !== "absent").length;
  if (flaky > 0) return `Nothing is proved: ${tests(flaky)} both passed and failed on the same code`;
  if (evidence.gaps?.length) return "Nothing is proved: some tests did not run";
  return "Nothing is proved: no test fails without this change";
}

export function listingText(evidence: Evidence, notes: readonly string[]): Markdown {
  const { redToGreen, unloadedBefore } = listingOf(evidence);
  const verdict = evidence.checks.some(({ failsAtBase }) => failsAtBase) ? "Nothing new fails" : "Checks pass";
  return blocks(
    md`### ${verdict}. ${findingOf(evidence)}`,
    list(redToGreen.map(code)),
    unloadedBefore.length > 0 &&
      blocks("These need something that it adds, which alone shows nothing:", list(unloadedBefore.map(code))),
    list(notes.map((note) => md`Note: ${note}.`)),
    mutantsText(evidence.mutants),
  );
}
