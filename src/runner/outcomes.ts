import type { File } from "../core/repo.ts";
import { THROWN } from "../ecosystems/ecosystem.ts";
import type { TestCase } from "../evidence/test-case.ts";
import type { Candidates } from "./candidates.ts";
import { finderIn, missingFrom, outcomeOfBodies } from "./identity.ts";
import type { Lab } from "./lab.ts";
import { isCutShort, runEmpty, runMissing } from "./missing-tests.ts";
import { MAX_BY_NAME } from "./repeat.ts";
import { limitFor, runTests, type SuiteResult, selectionOf, withTheirFiles } from "./run-tests.ts";
import type { Trial } from "./trial.ts";

export type Outcomes = Map<TestCase, "passed" | "failed" | "unloaded">;

/** How those candidates for which `isWanted` holds fare with these files. */
export async function outcomesWith(
  lab: Lab,
  files: readonly File[],
  candidates: Candidates,
  isWanted: (test: TestCase) => boolean,
): Promise<Outcomes> {
  const wanted = [...candidates]
    .map(([suite, { tests, together, step }]) => ({
      suite,
      step,
      tests: tests.map(({ source }) => source).filter(isWanted),
      selected: together,
    }))
    .filter(({ tests }) => tests.length > 0);
  const outcomes: Outcomes = new Map(wanted.flatMap(({ tests }) => tests.map((test) => [test, "unloaded"])));
  if (wanted.length === 0) return outcomes;
  await lab.with(
    files,
    wanted.map(({ suite }) => suite).filter((suite) => candidates.get(suite)?.needsBuild),
    async (trial) => {
      for (const { suite, step, tests, selected } of wanted) {
        const find = finderIn(await casesOf(trial, { ...suite, step }, tests, selected));
        for (const test of tests) {
          const group = find(test);
          if (group) outcomes.set(test, outcomeOfBodies(group) === "failed" ? "failed" : "passed");
        }
      }
    },
  );
  return outcomes;
}

/** A test that kills its runner has failed. So has one whose file calls, as it loads, a function that was made to throw. */
async function casesOf(trial: Trial, suite: SuiteResult, tests: readonly TestCase[], selected: readonly TestCase[]) {
  const all = suite.run.cases;
  const some = selected.length > MAX_BY_NAME ? withTheirFiles(selected, all) : selected;
  const selection = some.length < all.length ? selectionOf(some, all) : undefined;
  const run = await runTests(trial, suite.step, { selection, limitMs: limitFor(suite, some) });
  const missing = missingFrom(run.cases, tests);
  if (missing.length === 0 || !isCutShort(run, suite)) return run.cases;
  if (suite.step.suite.runner.compileErrorsIn?.(run.all).length) return run.cases;

  const empty = suite.step.suite.runner.canSelect ? await runEmpty(trial, suite, missing) : run;
  if (!isCutShort(empty, suite)) {
    const { cases, died } = await runMissing(trial, suite, missing, empty);
    return [...run.cases, ...cases, ...died];
  }
  const said = [empty.all, ...empty.cases.map(({ error }) => error)].join("\n");
  // A compiler that quotes the line has the words in quotes.
  const hasThrown = new RegExp(`(?<!")${THROWN}`).test(said);
  return [...run.cases, ...(hasThrown ? missing.map((test): TestCase => ({ ...test, outcome: "failed" })) : [])];
}
