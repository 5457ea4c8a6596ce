import { readFiles } from "../core/repo.ts";
import { tagsIn } from "../core/tags.ts";
import type { TestFile } from "../ecosystems/ecosystem.ts";
import { allowsInlineTests, languageOf, withItsTests } from "../ecosystems/languages.ts";
import { type Evidence, isBlocking, nameOf } from "../evidence/evidence.ts";
import type { TestCase } from "../evidence/test-case.ts";
import { isSuiteResult, type Result } from "./after-run.ts";
import { hasFailed } from "./baseline.ts";
import { rehearseWhole, repeatCandidates, testsOf } from "./candidates.ts";
import { checkRunsOf } from "./check-runs.ts";
import { type Compared, compareRuns } from "./compare.ts";
import { runDoubts } from "./doubts/index.ts";
import { runHollow } from "./hollow.ts";
import { hollowBodies } from "./hollow-code.ts";
import { withLab } from "./lab.ts";
import { type Limits, runMutants } from "./mutants.ts";
import { casesAtBase, type Extras, NO_RUNS, type OnTheBase, runOnTheBase } from "./on-the-base.ts";
import { runProbes } from "./reach.ts";
import { type SuiteResult, timeOf } from "./run-tests.ts";
import type { Snapshot } from "./snapshot.ts";
import type { Aim, Trial } from "./trial.ts";

type Plan = Extras & { readonly criteria: readonly Aim[] | undefined; readonly mutants: Limits };
type Measured = Pick<Evidence, "checks" | "tests" | "probes" | "mutants"> & { readonly base: OnTheBase };

/** Runs the change's tests on the base, and those that may prove something on altered versions of the change. */
export async function measure(
  trial: Trial,
  snapshot: Snapshot,
  results: readonly Result[],
  plan: Plan,
): Promise<Measured> {
  const { criteria, witnesses, rehearsals } = plan;
  const suites = results.filter(isSuiteResult);
  const needsBase = trial.changes.length > 0 && (!!criteria?.length || results.some(hasFailed) || !isInert(trial));
  const base = needsBase ? await runOnTheBase(trial, snapshot, results, plan) : NO_RUNS;
  const tagged = await taggedFiles(
    trial,
    suites.flatMap(({ run }) => run.cases),
  );
  const compared = (suite: SuiteResult, repeats: readonly TestCase[] = []) => {
    const runs = { after: suite.run.cases, before: base.befores.get(suite), baseline: casesAtBase(base, suite) };
    return compareRuns(trial, { ...runs, repeats, witnesses }, tagged);
  };

  const found = await withLab(trial, snapshot, results, async (lab) => {
    const candidates = await repeatCandidates(lab, suites, { base, rehearsals }, compared, criteria);
    const whole = await rehearseWhole(lab, candidates);
    if (whole.size > 0) return { whole };
    const paired = new Map<Result, Compared[]>(
      suites.map((suite) => [suite, compared(suite, candidates.get(suite)?.repeats)]),
    );
    const checks = checkRunsOf(trial, results, base, (suite) => paired.get(suite) ?? []);
    const { probes, named, measures } = await runProbes(lab, candidates, criteria);
    const bodies = await hollowBodies(trial, named);
    const hollow = await runHollow(lab, candidates, bodies);
    const doubtsAbout = await runDoubts({
      lab,
      candidates,
      tests: testsOf(candidates).filter(({ before, source }) => before === "failed" || hollow.get(source) === "failed"),
      words: named.words,
      names: [...new Set(probes.flatMap(({ defined }) => defined))],
      asBefore: bodies.asBefore,
    });
    const expectedMs = Math.min(...[...candidates.keys()].map((suite) => timeOfAMutant(suite, base)));
    const mutants = checks.some(isBlocking) ? undefined : await runMutants(lab, candidates, plan.mutants, expectedMs);
    const tests = [...paired.values()].flat().map(({ source, ...test }) => ({
      ...test,
      hollow: hollow.get(source),
      ...measures.get(source),
      ...doubtsAbout(source),
    }));
    return { measured: { base, checks, tests, probes, mutants } };
  });
  // A test that needs the other files would have failed on the base without them too.
  return (
    found.measured ??
    measure(trial, snapshot, results, { ...plan, rehearsals: new Map([...rehearsals, ...found.whole]) })
  );
}

/** The after run also compiled what no later run has to, and the before run may have taken several tries. */
function timeOfAMutant(suite: SuiteResult, { befores }: OnTheBase): number {
  const startUp = suite.run.milliseconds - timeOf(suite.run.cases);
  return Math.min(startUp, befores.get(suite)?.milliseconds ?? startUp);
}

/** Most changes to documents and workflows are spared a second run of the whole suite. */
function isInert({ changes, rework, focus, isTestFile }: Trial): boolean {
  const touchesTests = focus.changed.length > 0 || changes.some(({ path }) => isTestFile(path));
  return !touchesTests && (!rework.changesProduct || changes.every(({ path }) => path.startsWith(".github/")));
}

/** The unchanged files that hold a tag, where a runner has reported a tagged test without its file. */
async function taggedFiles(
  { after, paths, focus, isTestFile }: Trial,
  cases: readonly TestCase[],
): Promise<TestFile[]> {
  if (!cases.some((test) => test.file === undefined && tagsIn(nameOf(test)).length > 0)) return [];
  const mayHold = (path: string) =>
    languageOf(path) &&
    (isTestFile(path) || allowsInlineTests(path)) &&
    !focus.changed.some((file) => file.path === path);
  const files = await readFiles(after, paths.filter(mayHold));
  return Promise.all(files.filter(({ text }) => tagsIn(text).length > 0).map(withItsTests));
}
