import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join, posix, relative, resolve } from "node:path";
import { glob } from "tinyglobby";
import { messageOf } from "../core/errors.ts";
import type { Suite } from "../ecosystems/ecosystem.ts";
import { declarationOf, fileHolding } from "../ecosystems/languages.ts";
import { MAX_REPORT_BYTES } from "../ecosystems/report.ts";
import { type Exit, idsOf, type Selection } from "../ecosystems/runner.ts";
import { valuesOf } from "../ecosystems/script.ts";
import type { Report, TestCase } from "../evidence/test-case.ts";
import { readText } from "./read-text.ts";
import { runInvocation } from "./run-step.ts";
import type { Trial, TrialStep } from "./trial.ts";
import { letCool } from "./warm.ts";

export type SuiteStep = TrialStep & { readonly suite: Suite };

/** Its tests' files are relative to the repository. */
export type SuiteRun = Exit & Report;

export type SuiteResult = { readonly step: SuiteStep; readonly run: SuiteRun };

const SLACK_MS = 10_000;

export type Narrowing = { readonly selection?: Selection; readonly limitMs?: number };

export function isSuite(step: TrialStep): step is SuiteStep {
  return step.suite !== undefined;
}

/** Runs a suite, or only a selection where its runner can make one. Only a report that this run wrote is read. */
export async function runTests(trial: Trial, step: SuiteStep, narrowing: Narrowing = {}): Promise<SuiteRun> {
  const { runner } = step.suite;
  if (runner.keepWarm && trial.warmth.get(step.suite) !== "cold") {
    const run = await runOnce(trial, step, narrowing, true);
    if (run.problem === undefined || run.isTimedOut || runner.compileErrorsIn?.(run.all).length) return run;
    // The fault may be in our way of running it: an old JDK, a wrapper, or a plug-in that cannot be loaded twice.
    await letCool(trial.warmth, step.suite);
  }
  return runOnce(trial, step, narrowing, false);
}

async function runOnce(
  trial: Trial,
  step: SuiteStep,
  { selection: wanted, limitMs }: Narrowing,
  isWarm: boolean,
): Promise<SuiteRun> {
  const { runner, args } = step.suite;
  const { folder } = step.command;
  const cwd = join(trial.root, folder);
  const inFolder = (paths: readonly string[]) =>
    folder === "." ? paths : paths.map((path) => posix.relative(folder, path));
  const selection =
    wanted && runner.canSelect
      ? { ...wanted, files: inFolder(wanted.files), allFiles: inFolder(wanted.allFiles) }
      : undefined;
  const report = join(trial.scratch, `${randomUUID()}.report`);
  if (selection) {
    const ids = selection.declared || (runner.picksFiles && selection.isWholeFiles) ? undefined : idsOf(selection);
    await writeFile(`${report}.selection`, JSON.stringify({ ids, files: selection.files }));
  }

  const request = { args, selection, report, reporters: trial.reporters };
  const plain = runner.invoke(request);
  const added = valuesOf(plain.args.slice(args.length));
  const invocation = isWarm ? { ...plain, options: await runner.keepWarm?.(request, added.length) } : plain;
  const launch = {
    limitMs,
    warm: isWarm ? { warmth: trial.warmth, suite: step.suite, args: added } : undefined,
    lingersFor: runner.hasDaemon ? ("trial" as const) : undefined,
    variables: { THROUGHLINE_REPORT: report },
  };
  const { exit, reports } = await withFreshFiles(invocation.reports ?? [], cwd, () =>
    runInvocation(trial, step, invocation, launch),
  );
  const texts = [...reports.map(({ text }) => text), ...(existsSync(report) ? [await readOrError(report)] : [])];
  const unreadable = texts.find((text) => text instanceof Error);
  const { cases, problem } = unreadable
    ? { cases: [], problem: `gave a report that cannot be read (${messageOf(unreadable)})` }
    : runner.read({
        ...exit,
        cwd,
        reports: texts.filter((text) => typeof text === "string"),
        paths: inFolder(trial.paths),
        selected: selection?.files.length ? selection.files : undefined,
      });
  return {
    ...exit,
    cases: cases.map((test) => placed(test, cwd, trial)),
    problem: exit.isTimedOut ? exit.failure : problem,
  };
}

export function timeOf(tests: readonly TestCase[]): number {
  return tests.reduce((sum, { milliseconds = 0 }) => sum + milliseconds, 0);
}

/** Drawn from the after run, so that an endless loop does not take the whole time limit. */
export function limitFor(after: SuiteResult, tests: readonly TestCase[] | undefined): number {
  return limitAfter(costOf(after, tests));
}

export function limitAfter(milliseconds: number): number {
  return SLACK_MS + 3 * milliseconds;
}

/** How long a run of these tests will take, at most. */
export function costOf({ step, run }: SuiteResult, tests: readonly TestCase[] | undefined): number {
  // Where tests ran side by side, their times say nothing of what starting the runner costs.
  const isSerial = timeOf(run.cases) <= run.milliseconds;
  const saved = tests && isSerial && step.suite.runner.canSelect ? timeOf(run.cases) - timeOf(tests) : 0;
  return run.milliseconds - saved;
}

/** These tests, out of all that the suite has. */
export function selectionOf(tests: readonly TestCase[], all: readonly TestCase[]): Selection {
  const filesOf = (cases: readonly TestCase[]) => [...new Set(cases.flatMap(({ file }) => file ?? []))];
  const files = tests.every(({ file }) => file !== undefined) ? filesOf(tests) : [];
  const isWholeFiles = files.length > 0 && all.filter(({ file }) => files.includes(file ?? "")).length === tests.length;
  return { tests, files, isWholeFiles, allFiles: filesOf(all) };
}

/** These tests and the others in their files, on which they may depend. */
export function withTheirFiles(tests: readonly TestCase[], all: readonly TestCase[]): TestCase[] {
  const [given, files] = [new Set(tests), new Set(tests.map(({ file }) => file))];
  return all.filter(
    (test) => given.has(test) || (test.file !== undefined && files.has(test.file) && !test.standsAlone),
  );
}

/** Deletes what the globs match, so that an old report cannot pass for a new one, and reads what `run` then writes. */
export async function withFreshFiles(globs: readonly string[], cwd: string, run: () => Promise<Exit>) {
  const find = async () => {
    const found = await glob(globs, {
      cwd,
      dot: true,
      followSymbolicLinks: false,
      ignore: ["**/node_modules/**", ".git/**"],
    });
    return found.filter((path) => !path.startsWith("..")).sort();
  };
  for (const stale of await find()) await rm(join(cwd, stale));
  const exit = await run();
  const reports: { path: string; text: string | Error }[] = [];
  for (const path of await find()) reports.push({ path, text: await readOrError(join(cwd, path)) });
  return { exit, reports };
}

function readOrError(path: string): Promise<string | Error> {
  return readText(path, MAX_REPORT_BYTES).catch((error: Error) => error);
}

function placed(test: TestCase, cwd: string, { root, focus }: Trial): TestCase {
  const titles = test.titles.map((title) => title.replaceAll(`${cwd}/`, ""));
  const [file, folder] = [test.file, test.folder].map((path) => path && (relative(root, resolve(cwd, path)) || "."));
  // In JUnit and TAP, a file that cannot load is one failing case that bears its path, or its module's.
  const names = (path: string) =>
    [relative(cwd, join(root, path))].flatMap((own) => [own, own.replace(/\.\w+$/, "").replaceAll("/", ".")]);
  const standsFor =
    test.outcome === "failed" ? focus.changed.find(({ path }) => names(path).includes(titles.at(-1) ?? "")) : undefined;
  if (standsFor) return { ...test, titles, file: standsFor.path, isWholeFile: true };
  const home = file ?? fileHolding({ titles, folder }, focus.changed);
  const declared = focus.changed.find(({ path, tests }) => path === home && tests.some((one) => one.isInverted));
  const hasFailed = test.outcome === "passed" && declared && declarationOf(declared, titles)?.isInverted;
  return { ...test, titles, folder, file: home, ...(hasFailed && { outcome: "skipped", failedAsExpected: true }) };
}
