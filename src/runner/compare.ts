import type { File } from "../core/repo.ts";
import { nameOf, type TestRun } from "../evidence/evidence.ts";
import type { TestCase } from "../evidence/test-case.ts";
import { sourceOfTest } from "../evidence/test-source.ts";
import { tagsIn } from "../spec/tags.ts";

const MISSING =
  /ReferenceError|ModuleNotFoundError|ImportError|NameError|has no attribute|MODULE_NOT_FOUND|Cannot find (?:module|package)|does not provide an export|is not (?:a function|a constructor|defined)|Failed to (?:load|resolve)/;

export type BeforeRun = { readonly cases: readonly TestCase[]; readonly didBuild: boolean };

/** Pairs the two runs, and keeps the tests that are tagged, failing, in a changed file or changed in outcome. */
export function compareRuns(
  after: readonly TestCase[],
  before: BeforeRun | undefined,
  changedTestFiles: readonly File[],
): TestRun[] {
  const earlier = groupByIdentity(before?.cases ?? []);
  const unloadedFiles = new Set(before?.cases.flatMap((test) => standInFor(test, changedTestFiles) ?? []));

  return Array.from(groupByIdentity(after), ([identity, group]): TestRun => {
    const [{ titles, file: reported }] = group;
    const file = reported ?? fileHolding(titles, changedTestFiles);
    const twins = earlier.get(identity);
    const absence = file !== undefined && unloadedFiles.has(file) ? "unloaded" : "absent";
    return {
      titles: [...titles],
      file,
      after: outcomeOf(group),
      before: twins && before ? outcomeBefore(twins, before) : absence,
    };
  }).filter(
    (test) =>
      test.after === "failed" ||
      (before !== undefined && test.before !== test.after) ||
      tagsIn(nameOf(test)).length > 0 ||
      changedTestFiles.some(({ path }) => path === test.file),
  );
}

type Group = [TestCase, ...TestCase[]];

/** Rows of a table test share a name, and count as one test. */
function groupByIdentity(cases: readonly TestCase[]): Map<string, Group> {
  const groups = new Map<string, Group>();
  for (const test of cases) {
    const identity = JSON.stringify([test.file, test.titles]);
    const group = groups.get(identity);
    if (group) group.push(test);
    else groups.set(identity, [test]);
  }
  return groups;
}

function outcomeOf(group: readonly TestCase[]): TestCase["outcome"] {
  return (["failed", "skipped"] as const).find((outcome) => group.some((test) => test.outcome === outcome)) ?? "passed";
}

function outcomeBefore(group: readonly TestCase[], { didBuild }: BeforeRun): TestRun["before"] {
  const outcome = outcomeOf(group);
  if (outcome !== "failed") return outcome;
  return didBuild && group.some((test) => test.outcome === "failed" && !MISSING.test(test.error ?? ""))
    ? "failed"
    : "errored";
}

/** A file that cannot load is reported as one failing case that bears the file's name. */
function standInFor({ outcome, titles }: TestCase, files: readonly File[]): string | undefined {
  return outcome === "failed" ? files.find(({ path }) => path === titles.at(-1))?.path : undefined;
}

function fileHolding(titles: readonly string[], files: readonly File[]): string | undefined {
  const holders = files.filter(({ text }) => sourceOfTest(text, titles) !== undefined);
  return holders.length === 1 ? holders[0]?.path : undefined;
}
