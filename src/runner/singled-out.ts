import { tagsIn } from "../core/tags.ts";
import { declarationOf } from "../ecosystems/languages.ts";
import { nameOf } from "../evidence/evidence.ts";
import type { TestCase } from "../evidence/test-case.ts";
import { isSuiteResult, prepares, type Result } from "./after-run.ts";
import { finderIn, outcomeOf } from "./identity.ts";
import { MAX_BY_NAME } from "./repeat.ts";
import { withRewind } from "./rewind.ts";
import { inRun, quietly } from "./run-step.ts";
import { limitFor, runTests, type SuiteResult, selectionOf } from "./run-tests.ts";
import type { Snapshot } from "./snapshot.ts";
import type { Trial } from "./trial.ts";

/** For each suite, the tests that later runs may take by name, and how they fared so on the change. */
export type SingledOut = ReadonlyMap<SuiteResult, Single>;

type Single = {
  readonly tests: readonly TestCase[];
  readonly repeats: readonly TestCase[];
  readonly needsBuild: boolean;
};

/**
 * Where a change only adds or edits a few tests, and these pass without the others in their files, no later run needs
 * those others. If they pass without what the build made, none needs a build either. This is also their repeat.
 */
export async function singleOut(
  trial: Trial,
  snapshot: Snapshot,
  results: readonly Result[],
  witnesses: ReadonlySet<TestCase>,
): Promise<SingledOut> {
  const suites = results.filter(isSuiteResult);
  const { edited, changed, changesSetUp } = trial.focus;
  const declared = (test: TestCase) => {
    const file = edited.find(({ path }) => path === test.file);
    return file && declarationOf(file, test.titles);
  };
  const reported = new Set(suites.flatMap(({ run }) => run.cases.map(declared)));
  const isWhole = edited.every(({ tests }) =>
    tests.every((test) => reported.has(test) || (test.isGroup && test.isInline && test.name[0] !== "docs")),
  );
  const found = new Map<SuiteResult, Single>();
  if (changesSetUp || !isWhole || edited.length < changed.length) return found;

  for (const suite of suites.filter(({ step, run }) => step.suite.runner.canSelect && run.problem === undefined)) {
    const all = suite.run.cases;
    const tests = all.filter((test) => declared(test) || witnesses.has(test) || tagsIn(nameOf(test)).length > 0);
    const ids = new Set(tests.map(({ id, titles }) => id ?? titles.at(-1)));
    if (!tests.some(declared) || ids.size > MAX_BY_NAME || tests.some(({ outcome }) => outcome !== "passed")) continue;
    const narrowing = { selection: selectionOf(tests, all), limitMs: limitFor(suite, tests) };
    const passing = async () => {
      const { cases } = await inRun(quietly(trial), (open) => runTests(open, suite.step, narrowing));
      const find = finderIn(cases);
      return tests.every((test) => find(test) && outcomeOf(find(test) ?? []) === "passed") ? cases : undefined;
    };
    const builds = results
      .slice(0, results.indexOf(suite))
      .flatMap((one) => (isSuiteResult(one) || !prepares(one.step) ? [] : [one]));
    const unbuilt =
      builds.length > 0 &&
      (await withRewind(snapshot, async ({ setAside }) => {
        await setAside(builds.flatMap(({ written }) => written).filter((path) => snapshot.present.has(path)));
        return passing();
      }));
    const repeats = unbuilt || (await passing());
    if (repeats) found.set(suite, { tests, repeats, needsBuild: !unbuilt });
  }
  return found;
}
