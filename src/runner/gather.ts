import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readFiles } from "../core/repo.ts";
import { tagsIn } from "../core/tags.ts";
import type { TestFile } from "../ecosystems/ecosystem.ts";
import { allowsInlineTests, grammarOf, languageOf, withItsTests } from "../ecosystems/languages.ts";
import { type ChallengeRun, type CheckRun, type Evidence, isBlocking, nameOf } from "../evidence/evidence.ts";
import { countOutcomes, type TestCase } from "../evidence/test-case.ts";
import { buildsFor, isSuiteResult, prepareFor, type Result, runAfter } from "./after-run.ts";
import { runAuditTools } from "./audit-tools.ts";
import { hasFailed } from "./baseline.ts";
import { repeatCandidates, witnessesOf } from "./candidates.ts";
import { runChallenges } from "./challenges.ts";
import { checkRunsOf } from "./check-runs.ts";
import { type Compared, compareRuns } from "./compare.ts";
import { gapsIn } from "./gaps.ts";
import { runHollow } from "./hollow.ts";
import { withLab } from "./lab.ts";
import { allowanceFor, runMutants } from "./mutants.ts";
import { runOldTests } from "./old-run.ts";
import { oldTestsIn } from "./old-tests.ts";
import { casesAtBase, NO_RUNS, runOnTheBase } from "./on-the-base.ts";
import { runProbes } from "./reach.ts";
import { rehearse } from "./rehearsal.ts";
import { inRun, quietly } from "./run-step.ts";
import type { SuiteResult } from "./run-tests.ts";
import { withSecondTries } from "./second-try.ts";
import { withShell } from "./shell.ts";
import { type Snapshot, snapshotOf } from "./snapshot.ts";
import { type Gathering, prepareTrial, type Trial } from "./trial.ts";

/** Runs lint, build and test on the change, and then the runs that this calls for. The checkout ends as the change's. */
export function gatherEvidence(gathering: Gathering): Promise<Evidence> {
  const { criteria, config, commits, challenges } = gathering;
  const startedAt = performance.now();
  return withTrial(gathering, async (trial) => {
    const snapshot = await snapshotOf(trial.root, trial.scratch);
    const first = await inRun(trial, runAfter);
    const results = await withSecondTries(trial, snapshot, first);
    const suites = results.filter(isSuiteResult);
    const cases = suites.flatMap(({ run }) => run.cases);

    const witnesses = await witnessesOf(trial, cases, criteria ?? []);
    const rehearsals = await rehearse(trial, snapshot, results, witnesses);
    const old = await runOldTests(trial, snapshot, results, rehearsals);
    const extras = { witnesses, rehearsals, oldFailures: old.runs.map(({ failures }) => failures) };
    const needsBase = trial.changes.length > 0 && (!!criteria?.length || results.some(hasFailed) || !isInert(trial));
    const base = needsBase ? await runOnTheBase(trial, snapshot, results, extras) : NO_RUNS;
    const tagged = await taggedFiles(trial, cases);
    const compared = (suite: SuiteResult, repeats: readonly TestCase[] = []) => {
      const runs = { after: suite.run.cases, before: base.befores.get(suite), baseline: casesAtBase(base, suite) };
      return compareRuns(trial, { ...runs, repeats, witnesses }, tagged);
    };
    const ownMs = first.reduce((sum, { run }) => sum + run.milliseconds, 0);

    const measured = await withLab(trial, snapshot, results, async (lab) => {
      const candidates = await repeatCandidates(lab, suites, { base, rehearsals }, compared, criteria);
      const paired = new Map<Result, Compared[]>(
        suites.map((suite) => [suite, compared(suite, candidates.get(suite)?.repeats)]),
      );
      const checks = checkRunsOf(trial, results, base, (suite) => paired.get(suite) ?? []);
      const { probes, named, measures } = await runProbes(lab, candidates, criteria);
      const hollow = await runHollow(lab, candidates, named);
      const count = checks.some(isBlocking) ? 0 : config.checks.mutants;
      const mutants = await runMutants(lab, candidates, { count, until: startedAt + allowanceFor(ownMs) });
      const tests = [...paired.values()]
        .flat()
        .map(({ source, ...test }) => ({ ...test, hollow: hollow.get(source), ...measures.get(source) }));
      return { checks, tests, probes, mutants };
    });
    // The other runs may have built over the change's output, which whatever follows needs back.
    const isUsedLater = gathering.where === "in-place" || Object.keys(config.audit.tools).length > 0;
    const isBack = buildsFor(results, suites).every(({ written }) => isShelved(written, snapshot));
    if (isUsedLater && !isBack && (base !== NO_RUNS || old.runs.length > 0))
      await inRun(quietly(trial), (open) => prepareFor(open, results, suites));
    return {
      format: 1,
      commits,
      ...measured,
      tools: measured.checks.some(isBlocking) ? [] : await runAuditTools(trial, config.audit.tools),
      counts: countOutcomes(cases),
      gaps: gapsIn(trial, cases, base),
      unparsed: trial.changes.map(({ path }) => path).filter((path) => languageOf(path) && !grammarOf(path)),
      changesTests: trial.changes.some(({ path }) => trial.isTestFile(path) || trial.focus.inline.has(path)),
      changesProduct: trial.rework.changesProduct,
      oldTests: oldTestsIn(trial, old, base),
      challenges:
        challenges && (await runChallenges(trial, snapshot, measured.checks.some(isBroken) ? [] : challenges)),
    };
  });
}

/** Only what a build added to the checkout is put back after other runs. One that seems to write nothing has a cache. */
function isShelved(written: readonly string[], { present }: Snapshot): boolean {
  return written.length > 0 && !written.some((path) => present.has(path));
}

/** A failing lint may be accepted, and keeps no test from running. */
function isBroken(check: CheckRun): boolean {
  return isBlocking(check) && check.name !== "lint";
}

/** For a change whose other evidence is at hand. */
export function runChallengesAlone(gathering: Gathering): Promise<ChallengeRun[]> {
  return withTrial(gathering, async (trial) =>
    runChallenges(trial, await snapshotOf(trial.root, trial.scratch), gathering.challenges ?? []),
  );
}

/** Only the after run, which shows whether the checks can be run at all. */
export function runChecksOnce(gathering: Gathering): Promise<{ checks: CheckRun[]; counts: Evidence["counts"] }> {
  return withTrial(gathering, async (trial) => {
    const results = await inRun(trial, runAfter);
    const cases = results.filter(isSuiteResult).flatMap(({ run }) => run.cases);
    return { checks: checkRunsOf(trial, results, NO_RUNS, () => []), counts: countOutcomes(cases) };
  });
}

/** Most changes to documents and workflows are spared a second run of the whole suite. */
function isInert({ changes, rework, focus, isTestFile }: Trial): boolean {
  const touchesTests = focus.changed.length > 0 || changes.some(({ path }) => isTestFile(path));
  return !touchesTests && (!rework.changesProduct || changes.every(({ path }) => path.startsWith(".github/")));
}

async function withTrial<T>(gathering: Gathering, work: (trial: Trial) => Promise<T>): Promise<T> {
  const scratch = await realpath(await mkdtemp(join(tmpdir(), "throughline-")));
  try {
    const { config, signal, onOutput } = gathering;
    const settings = { timeoutMinutes: config.checks.timeoutMinutes, signal, onOutput };
    return await withShell(settings, async (shell) => work(await prepareTrial(gathering, scratch, shell)));
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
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
