import { readFiles } from "../core/repo.ts";
import { tagsIn } from "../core/tags.ts";
import type { TestFile } from "../ecosystems/ecosystem.ts";
import { declarationOf, fileHolding, languageOf, withItsTests } from "../ecosystems/languages.ts";
import { nameOf } from "../evidence/evidence.ts";
import type { TestCase } from "../evidence/test-case.ts";
import { namesIn } from "../spec/code-names.ts";
import type { Compared } from "./compare.ts";
import { editedAs } from "./focus.ts";
import { filesMentioning } from "./git.ts";
import { endsAlike, finderIn, outcomeOf } from "./identity.ts";
import type { Lab } from "./lab.ts";
import type { OnTheBase } from "./on-the-base.ts";
import type { Rehearsal, Rehearsals } from "./rehearsal.ts";
import { repeat } from "./repeat.ts";
import { mentions } from "./rework.ts";
import { limitFor, runTests, type SuiteResult, type SuiteStep } from "./run-tests.ts";
import type { Aim, Trial } from "./trial.ts";

const MAX_WITNESSES = 30;

/** A suite's tests that a verdict may take for proof. CI measures them all, since it runs before any model has tied one. */
export type Candidates = ReadonlyMap<SuiteResult, OfASuite>;

type OfASuite = {
  readonly tests: readonly Compared[];
  /** Their second run on the change, and all the tests of that run. Later runs take the same, since one may need another. */
  readonly repeats: readonly TestCase[];
  readonly together: readonly TestCase[];
  readonly step: SuiteStep;
  readonly needsBuild: boolean;
  /** Those that failed that run, and may only need what a test in another file leaves behind. */
  readonly lonely: readonly TestCase[];
};

export function testsOf(candidates: Candidates): Compared[] {
  return [...candidates.values()].flatMap(({ tests }) => tests);
}

/** The tests in untouched files that name a function of a `keep` criterion. */
export async function witnessesOf(
  trial: Trial,
  cases: readonly TestCase[],
  criteria: readonly Aim[],
): Promise<Set<TestCase>> {
  const names = criteria.filter(({ kind }) => kind === "keep").flatMap(({ text }) => namesIn(text));
  const isUntouched = (path: string) => languageOf(path) && !trial.changes.some((change) => change.path === path);
  const paths = (await filesMentioning(trial.root, names)).filter(
    (path) => trial.isTestFile(path) && isUntouched(path),
  );
  const files = await Promise.all((await readFiles(trial.after, paths.slice(0, MAX_WITNESSES))).map(withItsTests));
  const naming = files.map((file) => ({ ...file, tests: file.tests.filter(({ text }) => mentions(text, names)) }));
  const isWitness = (test: TestCase) => {
    const file = naming.find(({ path }) => path === (test.file ?? fileHolding(test, naming)));
    return test.outcome === "passed" && file !== undefined && declarationOf(file, test.titles) !== undefined;
  };
  return new Set(naming.length > 0 ? cases.filter(isWitness).slice(0, MAX_WITNESSES) : []);
}

/** Picks the candidates, and runs those once more that have not been repeated yet. */
export async function repeatCandidates(
  lab: Lab,
  suites: readonly SuiteResult[],
  { base, rehearsals }: { readonly base: OnTheBase; readonly rehearsals: Rehearsals },
  compared: (suite: SuiteResult) => readonly Compared[],
  criteria: readonly Aim[] | undefined,
): Promise<Candidates> {
  const { trial } = lab;
  // The tests of a group may be reported under any name.
  const hasGroups = ({ tests }: TestFile) => tests.some(({ isGroup, isExample }) => isGroup && !isExample);
  const isEdited = (test: Compared) =>
    !!editedAs(test, trial.focus) || trial.focus.edited.some((one) => one.path === test.file && hasGroups(one));
  const isDue = (test: Compared) =>
    tagsIn(nameOf(test)).some((tag) => criteria?.some((aim) => aim.tag === tag) ?? isEdited(test));
  const wasRed = (test: Compared) =>
    /failed|errored/.test(test.before) || (test.before === "unloaded" && !test.passedAtBase);
  const mayKeep = (test: Compared) => isEdited(test) && !!criteria?.some(({ kind }) => kind === "keep");
  const isCandidate = (test: Compared) =>
    test.after === "passed" &&
    (wasRed(test) || isDue(test) || test.isWitness || mayKeep(test) || (test.before === "unloaded" && isEdited(test)));
  const found = suites
    .map((suite) => [suite, compared(suite).filter(isCandidate)] as const)
    .filter(([, tests]) => tests.length > 0);

  const candidates = new Map<SuiteResult, OfASuite>();
  for (const [suite, tests] of found) {
    const [rehearsal, { turned = [], unloaded = [], wasSplit } = {}] = [rehearsals.get(suite), base.befores.get(suite)];
    const sources = [...new Set([...tests.map(({ source }) => source), ...turned])];
    if (rehearsal && !wasSplit && sources.every((source) => rehearsal.tests.includes(source))) {
      candidates.set(suite, { ...rehearsal, tests, together: rehearsal.tests, lonely: [] });
      continue;
    }
    const repeated = suite.step.suite.runner.canSelect ? sources : turned;
    const again = (open: Trial) => repeat(open, suite, repeated, { mayNeedOthers: !wasSplit });
    const repeats = (repeated.length > 0 && (await lab.with([], [suite], again))) || [];
    const find = finderIn(repeats.filter(({ outcome }) => outcome !== "skipped"));
    const together = [...new Set([...sources, ...suite.run.cases.filter((test) => find(test))])];
    // If another changed file left that behind, its failure on the base would pass for this test's.
    const isAlone = trial.focus.changed.length === 1 && unloaded.length === 0;
    const mayNeedOthers = isAlone && !wasSplit && together.length < suite.run.cases.length;
    const lonely = mayNeedOthers ? sources.filter((test) => outcomeOf(find(test) ?? []) === "failed") : [];
    candidates.set(suite, { tests, repeats, together, step: suite.step, needsBuild: true, lonely });
  }
  return candidates;
}

/** The suites that every run must take whole, since a test that fails with only its file passes among all. */
export async function rehearseWhole(lab: Lab, candidates: Candidates): Promise<Rehearsals> {
  const found = new Map<SuiteResult, Rehearsal>();
  for (const [suite, { lonely }] of [...candidates].filter(([, one]) => one.lonely.length > 0)) {
    const limitMs = limitFor(suite, undefined);
    const run = await lab.with([], [suite], (open) => runTests(open, suite.step, { limitMs }));
    if (run && endsAlike(lonely, run.cases))
      found.set(suite, { tests: suite.run.cases, repeats: run.cases, step: suite.step, needsBuild: true });
  }
  return found;
}
