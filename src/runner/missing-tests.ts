import { tagsIn } from "../core/tags.ts";
import { isReportedAs } from "../ecosystems/languages.ts";
import { nameOf } from "../evidence/evidence.ts";
import type { TestCase } from "../evidence/test-case.ts";
import { finderIn, missingFrom } from "./identity.ts";
import { limitFor, runTests, type SuiteResult, type SuiteRun, selectionOf } from "./run-tests.ts";
import type { Trial } from "./trial.ts";

const MAX_RUNS = 40;
/** Each costs its whole time limit. */
const MAX_HANGS = 6;
const SLACK_MS = 5_000;

/** Whether tests may be missing from a run for a reason other than their names. */
export function isCutShort({ problem, cases }: SuiteRun, after: SuiteResult): boolean {
  const failsAfterToo = ({ file }: TestCase) => after.run.cases.some((test) => test.isWholeFile && test.file === file);
  return problem !== undefined || cases.some((test) => test.isWholeFile && !failsAfterToo(test));
}

/** Loads the files of these tests, and runs none. */
export function runEmpty(trial: Trial, after: SuiteResult, tests: readonly TestCase[]): Promise<SuiteRun> {
  const selection = { ...selectionOf(tests, after.run.cases), tests: [], isWholeFiles: false };
  return runTests(trial, after.step, { selection, limitMs: limitFor(after, undefined) });
}

/**
 * Runs the tests that a crash or a hang kept from reporting: those that the change is about one by one, and the rest
 * together, in halves if need be. `firstEmpty` loaded their files, ran nothing and came to its end. So a test that cannot
 * end when it runs alone has failed.
 */
export async function runMissing(trial: Trial, after: SuiteResult, missing: readonly TestCase[], firstEmpty: SuiteRun) {
  const { edited } = trial.focus;
  const isSuspect = (test: TestCase) =>
    tagsIn(nameOf(test)).length > 0 ||
    edited.some(
      ({ path, tests }) => path === test.file && tests.some((one) => !one.isGroup && isReportedAs(one, test.titles)),
    );
  const units = new Map<string, TestCase[]>();
  for (const test of missing) {
    const key = JSON.stringify([test.file, test.id ?? test.titles.at(-1)]);
    units.set(key, [...(units.get(key) ?? []), test]);
  }
  const suspects = [...units.values()].filter((unit) => unit.some(isSuspect));
  const queue = [...suspects.map((unit) => [unit]), [...units.values()].filter((unit) => !suspects.includes(unit))];

  const [cases, died] = [[] as TestCase[], [] as TestCase[]];
  let [runs, hangs, emptyRun] = [0, 0, firstEmpty];
  for (let batch = queue.shift(); batch && runs < MAX_RUNS && hangs < MAX_HANGS; batch = queue.shift()) {
    const tests = missingFrom(cases, batch.flat());
    if (tests.length === 0) continue;
    const own = tests.reduce((sum, { milliseconds = after.run.milliseconds }) => sum + milliseconds, 0);
    const limitMs = SLACK_MS + 3 * (emptyRun.milliseconds + Math.min(own, after.run.milliseconds));
    const run = await runTests(trial, after.step, { selection: selectionOf(tests, after.run.cases), limitMs });
    [runs, hangs] = [runs + 1, hangs + Number(run.isTimedOut)];
    const find = finderIn(run.cases);
    cases.push(...new Set(tests.flatMap((test) => find(test) ?? [])));
    const left = batch.filter((unit) => missingFrom(cases, unit).length > 0);
    const [only, ...others] = missingFrom(cases, tests);
    if (!only || !isCutShort(run, after)) continue;
    if (run.isTimedOut) {
      // A machine that has grown slow is no endless loop.
      emptyRun = await runEmpty(trial, after, missing);
      if (isCutShort(emptyRun, after)) break;
      if (emptyRun.milliseconds > limitMs && !after.step.suite.runner.hasDaemon) {
        queue.unshift(batch);
        continue;
      }
    }
    if (batch.length > 1) {
      const half = left.length < batch.length ? left.length : Math.ceil(left.length / 2);
      queue.push(left.slice(0, half), left.slice(half));
    } else if (others.every((other) => nameOf(other) === nameOf(only))) {
      died.push({ ...only, outcome: "failed", error: run.isTimedOut ? run.failure : run.output });
    }
  }
  return { cases, died };
}
