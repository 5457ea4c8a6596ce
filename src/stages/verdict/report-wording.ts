import type { Markdown } from "../../core/wanted.ts";
import { type Evidence, isBlocking, namesOfTests, type OldTest } from "../../evidence/evidence.ts";
import {
  brokenTestsIn,
  listingOf,
  needsTheBehaviour,
  needsTheChangeToLoad,
  silencedTestsIn,
} from "../../evidence/report.ts";
import { clip } from "../../thread/markdown.ts";
import { blocks, code, fence, list, md, type Part } from "../../thread/safe-text.ts";
import { diffOfOldTests } from "./old-tests.ts";

const MAX_NAMED = 10;
const DONE_TO: { readonly [fate in OldTest["fate"]]: string } = {
  skipped: "skips",
  removed: "removes",
  edited: "edits",
  helped: "changes the data of",
};

const BROKEN_AND = { ...DONE_TO, helped: "whose data or set-up it changes" };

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
  const old = checks.filter(({ failsAtBase }) => failsAtBase);
  const state = old.some(({ remedy }) => remedy)
    ? "Some checks could not be run"
    : old.length > 0
      ? "Nothing new fails"
      : "Checks pass";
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
  if (evidence.tests.some(({ before }) => before === "unloaded"))
    return "Its test files cannot load without it, which alone shows nothing";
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
    ...Object.entries(BROKEN_AND).map(([fate, words]) =>
      group(`Old tests that it breaks, and ${words}`, namesOfTests(broken.filter((test) => test.fate === fate))),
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

/** The rows of a table, such as `test_sum[1-2]`, take one line. */
function group(title: string, names: readonly string[]): Part {
  const tables = new Map<string, string[]>();
  for (const name of names) {
    const table = name.replace(/(?<=\w)\[.*\]$/, "");
    tables.set(table, [...(tables.get(table) ?? []), name]);
  }
  const lines = Array.from(tables, ([table, [first = "", ...others]]) =>
    others.length > 0 ? md`${code(clip(table, 160))} (${others.length + 1} cases)` : code(clip(first, 160)),
  );
  const rest = [...tables.values()].slice(MAX_NAMED).flat().length;
  return (
    names.length > 0 && blocks(md`**${title}:**`, list([...lines.slice(0, MAX_NAMED), rest > 0 && `and ${rest} more`]))
  );
}
