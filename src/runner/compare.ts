import { tagsIn } from "../core/tags.ts";
import type { TestFile } from "../ecosystems/ecosystem.ts";
import { declarationOf, fileHolding } from "../ecosystems/languages.ts";
import { nameOf, type TestRun } from "../evidence/evidence.ts";
import type { TestCase } from "../evidence/test-case.ts";
import { isNewTest } from "./focus.ts";
import { finderIn, type Group, groupsOf, outcomeOf, outcomeOfBodies } from "./identity.ts";
import type { Before } from "./on-the-base.ts";
import { mentions } from "./rework.ts";
import type { Trial } from "./trial.ts";

export type Runs = {
  readonly after: readonly TestCase[];
  readonly repeats: readonly TestCase[];
  readonly before: Before | undefined;
  readonly baseline: readonly TestCase[];
  readonly witnesses: ReadonlySet<TestCase>;
};

/** `source` is the test as the after run has it. */
export type Compared = TestRun & { readonly source: TestCase };

/** Pairs the runs of a suite, and keeps the tests that are tagged, failing, in a changed file or changed in outcome. */
export function compareRuns(
  trial: Trial,
  { after, repeats, before, baseline, witnesses }: Runs,
  tagged: readonly TestFile[],
): Compared[] {
  const { focus } = trial;
  const [earlier, earlierAgain] = [finderIn(before?.cases ?? []), finderIn(before?.repeats ?? [])];
  const [again, atBase] = [finderIn(repeats), finderIn(baseline)];
  const [paths, touched] = [new Set(trial.paths), new Set(trial.changes.map(({ path }) => path))];
  const saidParents = new Set<TestCase>();
  const lost = new Set(before?.lost?.tests);

  return Array.from(groupsOf(after).values()).flatMap((group): Compared[] => {
    const [first] = group;
    const isTagged = tagsIn(nameOf(first)).length > 0;
    // A test that is run from a build's output is reported in a file that nobody wrote.
    const isPlaced = first.file !== undefined && paths.has(first.file);
    const file = isPlaced
      ? first.file
      : (fileHolding(first, isTagged ? [...focus.changed, ...tagged] : focus.changed) ?? first.file);
    const twins = earlier(first);
    // An inline test has no place at the base when what it belongs to is new.
    const isHomeless = !!before && !twins && !lost.has(first) && focus.inline.has(file ?? "");
    const isUnloaded = !!before?.wanted.has(first) && (isHomeless || before.unloaded.includes(file ?? ""));
    // A repeat is narrowed to a few tests, and some runners report the rest as skipped.
    const differs = (once: Group | undefined, twice: Group | undefined) =>
      !!once && !!twice && ![outcomeOfBodies(once), "skipped"].includes(outcomeOfBodies(twice));
    const isTurned = !!before?.turned.includes(first);
    const test: Compared = {
      isNew: isNewTest({ file, titles: first.titles }, focus) || undefined,
      source: first,
      isWitness: witnesses.has(first) || undefined,
      titles: [...first.titles],
      file,
      after: outcomeOf(group),
      before: isUnloaded
        ? "unloaded"
        : twins && before
          ? outcomeBefore(twins, before, mayLackSomething(trial, { file, titles: first.titles }))
          : "absent",
      passedAtBase: (isUnloaded && twins && outcomeOf(twins) === "passed") || undefined,
      failsAtBase: (failuresIn(group) > 0 && failuresIn(group) <= failuresIn(atBase(first) ?? [])) || undefined,
      isFlaky:
        differs(group, again(first)) ||
        (isTurned && differs(twins, earlierAgain(first))) ||
        [...group, ...(twins ?? [])].some(({ wasRetried, outcome }) => wasRetried && outcome === "passed") ||
        undefined,
    };
    const hasChanged = twins !== undefined && (isUnloaded || outcomeOf(twins) !== test.after);
    const isInChangedFile = touched.has(file ?? "") && (focus.inline.has(file ?? "") || !trial.isProduct(file ?? ""));
    const isKept =
      isTagged || test.isWitness || hasChanged || test.isFlaky || test.after === "failed" || isInChangedFile;
    const parent = twins?.[0];
    if (!parent || !/failed|errored/.test(test.before) || parent.titles.length === first.titles.length)
      return isKept ? [test] : [];
    // Its parent failed before it began. That is the parent's result, and says nothing of this row.
    const isSaid = saidParents.has(parent) && test.after === "passed" && !test.isFlaky;
    saidParents.add(parent);
    return [
      ...(isSaid ? [] : [{ ...test, titles: [...parent.titles] }]),
      ...(isTagged ? [{ ...test, before: "absent" as const }] : []),
    ];
  });
}

function failuresIn(group: readonly TestCase[]): number {
  return group.filter(({ outcome }) => outcome === "failed").length;
}

function outcomeBefore(group: Group, { isBuilt }: Before, mayLackSomething: boolean): TestRun["before"] {
  const outcome = outcomeOfBodies(group);
  return outcome === "failed" && (!isBuilt || mayLackSomething) ? "errored" : outcome;
}

export type Placed = Pick<TestCase, "file" | "titles">;

/** Whether a test uses anything that the base lacks. */
export function mayLackSomething(trial: Trial, test: Placed, names = trial.rework.newNames): boolean {
  return names.length > 0 && mentions(codeAround(trial, test), names);
}

/** A test, and what the change adds around it in the test files. */
export function codeAround(trial: Trial, test: Placed): string {
  return `${ownCodeOf(trial, test)}\n${trial.focus.addedSetUp}`;
}

/** The declaration of a test in a changed file or, where it has none to be found, that file. */
export function ownCodeOf({ focus }: Trial, { file, titles }: Placed): string {
  const home = focus.changed.find(({ path }) => path === file);
  return (home && (declarationOf(home, titles)?.text ?? home.text)) ?? "";
}
