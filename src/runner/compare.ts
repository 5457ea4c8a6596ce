import { posix } from "node:path";
import { nameOf, type TestRun } from "../evidence/evidence.ts";
import type { TestCase } from "../evidence/test-case.ts";
import { fileHolding } from "../evidence/test-source.ts";
import { tagsIn } from "../spec/tags.ts";
import type { BeforeRun } from "./before-run.ts";
import { lackedSomething } from "./lacks.ts";
import type { Focus } from "./trial.ts";

type Group = [TestCase, ...TestCase[]];

export type AfterRun = { readonly cases: readonly TestCase[]; readonly repeats: readonly TestCase[] };

/** Pairs the runs, and keeps the tests that are tagged, failing, in a changed file or changed in outcome. */
export function compareRuns(folder: string, after: AfterRun, before: BeforeRun | undefined, focus: Focus): TestRun[] {
  const [earlier, earlierAgain, again] = [before?.cases, before?.repeats, after.repeats].map((cases = []) =>
    groupByIdentity(cases),
  );
  const changedPaths = focus.changed.map(({ path }) => path);

  return Array.from(groupByIdentity(after.cases)).flatMap(([identity, group]): TestRun[] => {
    const [{ titles, file: reported }] = group;
    const isTagged = tagsIn(nameOf({ titles })).length > 0;
    const file =
      reported ?? fileHolding(titles, focus.changed) ?? (isTagged ? fileHolding(titles, focus.tagged) : undefined);
    const twins = earlier?.get(identity);
    const isUnloaded = file !== undefined && !!before?.unloaded.includes(file);
    // A repeat is narrowed to a few tests, and some runners report the rest as skipped.
    const differs = (first: Group | undefined, repeat: Group | undefined) =>
      !!first && !!repeat && ![outcomeOf(first), "skipped"].includes(outcomeOf(repeat));
    const test: TestRun = {
      titles: [...titles],
      file: file && posix.join(folder, file),
      after: outcomeOf(group),
      before: isUnloaded ? "unloaded" : twins && before ? outcomeBefore(twins, before, focus) : "absent",
      passedAtBase: (isUnloaded && twins && outcomeOf(twins) === "passed") || undefined,
      isFlaky:
        differs(group, again?.get(identity)) ||
        differs(twins, earlierAgain?.get(identity)) ||
        [...group, ...(twins ?? [])].some(({ wasRetried, outcome }) => wasRetried && outcome === "passed") ||
        undefined,
    };
    const hasChanged = twins !== undefined && test.before !== test.after;
    return isTagged || hasChanged || test.after === "failed" || changedPaths.includes(file ?? "") ? [test] : [];
  });
}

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

function outcomeBefore(group: readonly TestCase[], { didBuild }: BeforeRun, focus: Focus): TestRun["before"] {
  const outcome = outcomeOf(group);
  if (outcome !== "failed") return outcome;
  return didBuild && group.some((test) => test.outcome === "failed" && !lackedSomething(test.error ?? "", focus))
    ? "failed"
    : "errored";
}
