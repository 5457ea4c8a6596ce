import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readFiles } from "../core/repo.ts";
import type { TestFile } from "../ecosystems/ecosystem.ts";
import { allowsInlineTests, languageOf, withItsTests } from "../ecosystems/languages.ts";
import { type CheckRun, type Evidence, isBlocking, nameOf, type TestRun } from "../evidence/evidence.ts";
import { countOutcomes, type TestCase } from "../evidence/test-case.ts";
import { tagsIn } from "../spec/tags.ts";
import { isSuiteResult, prepareFor, type Result, runAfter } from "./after-run.ts";
import { runAuditTools } from "./audit-tools.ts";
import { checkRunsOf } from "./check-runs.ts";
import { compareRuns } from "./compare.ts";
import { gapsIn } from "./gaps.ts";
import { NO_RUNS, type OnTheBase, runOnTheBase } from "./on-the-base.ts";
import { repeat } from "./repeat.ts";
import { inRun, quietly } from "./run-step.ts";
import { withSecondTries } from "./second-try.ts";
import { withShell } from "./shell.ts";
import { snapshotOf } from "./snapshot.ts";
import { type Gathering, prepareTrial, type Trial } from "./trial.ts";

/** Runs lint, build and test on the change, and then on the base what that calls for. The checkout ends as the change's. */
export function gatherEvidence(gathering: Gathering): Promise<Evidence> {
  return withTrial(gathering, async (trial) => {
    const snapshot = await snapshotOf(trial.root, trial.scratch);
    const first = await inRun(trial, runAfter);
    const results = await withSecondTries(trial, snapshot, first);
    const base = trial.changes.length > 0 ? await runOnTheBase(trial, snapshot, results) : NO_RUNS;
    const repeats = await repeatAfter(trial, results, base, gathering);

    const suites = results.filter(isSuiteResult);
    const cases = suites.flatMap(({ run }) => run.cases);
    const tagged = await taggedFiles(trial, cases);
    const tests = new Map<Result, TestRun[]>();
    for (const suite of suites) {
      const atBase = base.baseline.get(suite);
      const baseline = atBase && "cases" in atBase ? atBase.cases : [];
      const runs = {
        after: suite.run.cases,
        repeats: repeats.get(suite) ?? [],
        before: base.befores.get(suite),
        baseline,
      };
      tests.set(suite, compareRuns(trial, runs, tagged));
    }
    const checks = checkRunsOf(trial, results, base, (suite) => tests.get(suite) ?? []);
    return {
      format: 1,
      commits: gathering.commits,
      checks,
      tools: checks.some(isBlocking) ? [] : await runAuditTools(trial, gathering.config.audit.tools),
      counts: countOutcomes(cases),
      tests: [...tests.values()].flat(),
      gaps: gapsIn(trial, cases, base),
    };
  });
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

/** The runs on the base have built over the change's output. Whatever follows in CI needs it back, as the repeats do. */
function repeatAfter(
  trial: Trial,
  results: readonly Result[],
  base: OnTheBase,
  { where, config }: Gathering,
): Promise<Map<Result, readonly TestCase[]>> {
  const turned = results.filter(isSuiteResult).filter((suite) => base.befores.get(suite)?.turned.length);
  return inRun(quietly(trial), async (trial) => {
    const isUsedLater = where === "in-place" || Object.keys(config.audit.tools).length > 0;
    await prepareFor(trial, results, isUsedLater && base !== NO_RUNS ? results.filter(isSuiteResult) : turned);
    const repeats = new Map<Result, readonly TestCase[]>();
    for (const suite of turned) {
      const { turned: tests = [], wasSplit } = base.befores.get(suite) ?? {};
      repeats.set(suite, await repeat(trial, suite, tests, { mayNeedOthers: !wasSplit }));
    }
    return repeats;
  });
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
