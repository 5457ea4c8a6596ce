import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { grammarOf, languageOf } from "../ecosystems/languages.ts";
import { type ChallengeRun, type CheckRun, type Evidence, isBlocking } from "../evidence/evidence.ts";
import { countOutcomes } from "../evidence/test-case.ts";
import { buildsFor, isSuiteResult, prepareFor, runAfter } from "./after-run.ts";
import { runAuditTools } from "./audit-tools.ts";
import { witnessesOf } from "./candidates.ts";
import { runChallenges } from "./challenges.ts";
import { checkRunsOf } from "./check-runs.ts";
import { gapsIn } from "./gaps.ts";
import { measure } from "./measure.ts";
import { allowanceFor } from "./mutants.ts";
import { runOldTests } from "./old-run.ts";
import { oldTestsIn } from "./old-tests.ts";
import { NO_RUNS } from "./on-the-base.ts";
import { rehearse } from "./rehearsal.ts";
import { inRun, quietly } from "./run-step.ts";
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
    const ownMs = first.reduce((sum, { run }) => sum + run.milliseconds, 0);
    const { base, ...measured } = await measure(trial, snapshot, results, {
      criteria,
      witnesses,
      rehearsals,
      oldFailures: old.runs.map(({ failures }) => failures),
      mutants: { count: config.checks.mutants, until: startedAt + allowanceFor(ownMs) },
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
