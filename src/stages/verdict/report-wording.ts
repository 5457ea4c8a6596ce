import type { Markdown } from "../../core/wanted.ts";
import { type Evidence, isBlocking, nameOf, namesOfTests, type OldTest } from "../../evidence/evidence.ts";
import {
  brokenTestsIn,
  listingOf,
  needsTheBehaviour,
  needsTheChangeToLoad,
  silencedTestsIn,
} from "../../evidence/report.ts";
import { clip } from "../../thread/markdown.ts";
import { blocks, code, fence, join, list, md, type Part } from "../../thread/safe-text.ts";
import { diffOfOldTests } from "./old-tests.ts";

const MAX_NAMED = 10;
const DONE_TO: { readonly [fate in OldTest["fate"]]: string } = {
  skipped: "skips",
  removed: "removes",
  edited: "edits",
  helped: "changes the data of",
};

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

/** One line, of which a commit status shows 140 characters. What needs a look comes first. */
export function reportHeadline(evidence: Evidence): string {
  const { checks } = evidence;
  const failed = checks.find(isBlocking);
  if (failed) return failed.remedy ? "The checks could not be run" : `The ${failed.name} step fails`;
  const [silenced, broken] = [silencedTestsIn(evidence), brokenTestsIn(evidence)];
  if (silenced.length > 0) return `This change ${whatIsDoneTo(silenced)}`;
  if (evidence.counts.passed === 0) return "No test ran";
  const state = checks.some(({ failsAtBase }) => failsAtBase) ? "Nothing new fails" : "Checks pass";
  const changed =
    broken.length > 0 ? `. It changes what ${count(namesOfTests(broken).length, "old test")} expected` : "";
  return `${state}. ${findingOf(evidence)}${changed}`;
}

/** As in "breaks 2 old tests, and skips them". */
export function whatIsDoneTo(tests: readonly OldTest[]): string {
  const verbs = [...new Set(tests.map(({ fate }) => DONE_TO[fate]))].join(" or ");
  const amount = namesOfTests(tests).length;
  return `breaks ${count(amount, "old test")}, and ${verbs} ${amount === 1 ? "it" : "them"}`;
}

/** What the tests show where the checks pass. "No test fails" is said only if every test that matters has run. */
export function findingOf(evidence: Evidence): string {
  const { redToGreen, unloadedBefore, passedBefore } = listingOf(evidence);
  const tests = (amount: number, verb: string) => `${count(amount, "test")} ${verb}${amount === 1 ? "s" : ""}`;
  if (redToGreen.length > 0) return `${tests(redToGreen.length, "fail")} without this change`;
  if (unloadedBefore.length > 0) return `${count(unloadedBefore.length, "test")} cannot load without this change`;
  const flaky = evidence.tests.filter(({ isFlaky, before }) => isFlaky && before !== "absent").length;
  if (flaky > 0) return `Nothing is proved: ${count(flaky, "test")} both passed and failed on the same code`;
  if (evidence.gaps?.length) return "Nothing is proved: some tests did not run";
  if (evidence.changesProduct === false)
    return passedBefore.length > 0
      ? `It adds ${count(passedBefore.length, "test")}`
      : "Only tests, comments or documents have changed";
  return evidence.changesTests === false ? "It changes no test" : "No test fails without this change";
}

export function reportText(evidence: Evidence): Markdown {
  const { tests } = evidence;
  const { redToGreen, passedBefore } = listingOf(evidence);
  const unloaded = tests.filter(needsTheChangeToLoad);
  const broken = brokenTestsIn(evidence);
  const diff = diffOfOldTests([...new Set([...silencedTestsIn(evidence), ...broken])]);
  return blocks(
    group("Failing", namesOfTests(tests.filter(({ after, failsAtBase }) => after === "failed" && !failsAtBase))),
    group(
      "Old tests that do not pass on this change as they were",
      broken,
      (test) => md`${named(nameOf(test))} (${fateOf(test)})`,
    ),
    diff !== "" && fence(diff, "diff"),
    group("Failed before, and pass now", redToGreen),
    group(
      "Cannot load without this change, and fail without its behaviour",
      namesOfTests(unloaded.filter(needsTheBehaviour)),
    ),
    group(
      "Cannot load without this change, which alone shows nothing",
      namesOfTests(unloaded.filter((test) => !needsTheBehaviour(test))),
    ),
    group("New, and pass without this change too", passedBefore),
  );
}

function fateOf({ fate }: OldTest): string {
  return fate === "helped" ? "its data or set-up was changed" : fate;
}

function named(name: string): Markdown {
  return code(clip(name, 160));
}

function group<T>(title: string, items: readonly T[], show: (item: T) => Part = (name) => named(String(name))): Part {
  const rest = items.length > MAX_NAMED && `and ${items.length - MAX_NAMED} more`;
  return items.length > 0 && join([md`**${title}:**`, list([...items.slice(0, MAX_NAMED).map(show), rest])], "\n\n");
}
