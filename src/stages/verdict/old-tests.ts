import { tagsIn } from "../../core/tags.ts";
import { nameOf, type OldTest } from "../../evidence/evidence.ts";
import { hashOf } from "../../thread/hash.ts";
import { clip, inBackticks } from "../../thread/markdown.ts";
import { namesOf } from "./fingerprint.ts";
import type { Blocker, Judgement } from "./types.ts";

const OLD_TESTS = "old-tests";

const MAX_SHOWN = 3;
const FATES: { readonly [fate in OldTest["fate"]]: string } = {
  edited: "it was edited",
  skipped: "it no longer runs",
  removed: "it was removed",
  helped: "its data or its set-up was changed",
};

/** An old test that fails on the change shows changed behaviour, which only a `new` criterion can ask for. */
export function guardOldTests(
  oldTests: readonly OldTest[],
  criteria: readonly Judgement[],
): { blockers: Blocker[]; warnings: string[] } {
  const proving = criteria
    .filter(({ kind, result }) => kind === "new" && result === "proved")
    .flatMap(({ provedBy = [] }) => provedBy);
  const isAskedFor = ({ successors }: OldTest) => proving.some((test) => successors.includes(nameOf(test)));
  const broken = oldTests.filter((test) => test.outcome !== "passed" && !isAskedFor(test));
  const dropped = oldTests.filter(({ outcome }) => outcome === "passed");
  const titleOf = (test: OldTest) => clip(test.titles.at(-1) ?? "", 120);
  const warnings =
    dropped.length > 0
      ? [`No longer run, though still passing: ${namesOf(dropped.map((test) => ({ path: titleOf(test) })))}`]
      : [];
  const [first, ...others] = broken;
  if (!first) return { blockers: [], warnings };

  const tags = criteria.filter(({ kind }) => kind === "new").map(({ tag }) => tag);
  const mayBeTagged = /edited|removed/.test(first.fate) && !tagsIn(nameOf(first)).length && tags.length > 0;
  const blocker = {
    id: OLD_TESTS,
    text: `The old test ${inBackticks(titleOf(first))} ${fateInWords(first)}${others.length > 0 ? ` (and ${others.length} more)` : ""}`,
    next: `restore the old behaviour${mayBeTagged ? ", or let that test expect the new, and tag it with the criterion that asks for this" : ""}`,
    diff: diffOfOldTests(broken),
    fingerprint: hashOf(broken.map(({ titles, fate, diff }) => [titles, fate, diff])),
  };
  return { blockers: [blocker], warnings };
}

export function fateInWords({ outcome, fate }: OldTest): string {
  return `${outcome === "failed" ? "fails on" : "cannot run on"} this change, and ${FATES[fate]}`;
}

/** The old and the new lines of the first few. */
export function diffOfOldTests(tests: readonly OldTest[]): string {
  // The rows of a table share one declaration.
  const distinct = tests.filter(({ diff }, index) => diff && tests.findIndex((other) => other.diff === diff) === index);
  return distinct
    .slice(0, MAX_SHOWN)
    .map((test) => `# ${nameOf(test)}\n${test.diff}`)
    .join("\n");
}
