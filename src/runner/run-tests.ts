import { rm } from "node:fs/promises";
import { join, posix } from "node:path";
import { glob } from "tinyglobby";
import { messageOf } from "../core/errors.ts";
import { describeProblem, type Reading, unreadable } from "../core/problem.ts";
import type { File } from "../core/repo.ts";
import { isGoOutput } from "../evidence/go.ts";
import { MAX_REPORT_BYTES, readReport } from "../evidence/report.ts";
import type { TestCase } from "../evidence/test-case.ts";
import type { TestCommand } from "./detect.ts";
import { readText } from "./read-text.ts";
import type { Titles } from "./runners/runner.ts";
import { type Exit, fitToShow, quoted, runCommand, type Shell } from "./shell.ts";

export type Selection = { readonly files: readonly File[]; readonly tests?: readonly Titles[] };

export type TestExit = Exit & { readonly cases: readonly TestCase[] };

/**
 * Runs the suite, or only a selection where the runner can make one. A run succeeds only if it exits with 0 and leaves
 * a fresh, whole report in which nothing failed. Paths are relative to the package.
 */
export async function runTests(test: TestCommand, shell: Shell, selection?: Selection): Promise<TestExit> {
  const { cwd } = shell;
  const environment = { ...shell.environment, ...test.runner?.environment?.(test.line, cwd, selection !== undefined) };
  const { exit, reports } = await withFreshFiles(test.reports, cwd, () =>
    runCommand(commandFor(test, selection), { ...shell, environment }),
  );
  const readings = (test.reports.length === 0 ? [{ path: "its output", text: exit.stdout }] : reports).map(
    ({ path, text }) => [path, text instanceof Error ? unreadable(messageOf(text)) : readReport(text)] as const,
  );
  const cases = readings.flatMap(([, { value = [] }]) => value).map((found) => relativeTo(cwd, found));
  // Go's events are no reading matter, and its failures carry their own output.
  const output = isGoOutput(exit.stdout)
    ? fitToShow(cases.map(({ error }) => error ?? "").join(""), cwd) || exit.output
    : exit.output;
  return { ...exit, output, cases, failure: exit.failure ?? faultIn(readings, cases, test) };
}

/** Runs some tests again, to tell a flaky one. If picking them by name gives nothing, their whole files are run. */
export async function repeatTests(
  test: TestCommand,
  shell: Shell,
  selection: Selection | undefined,
): Promise<readonly TestCase[]> {
  const { cases } = await runTests(test, { ...shell, onOutput: undefined }, selection);
  const gaveNothing = selection?.tests && cases.every(({ outcome }) => outcome === "skipped");
  return gaveNothing ? repeatTests(test, shell, { files: selection.files }) : cases;
}

/** Deletes what the globs match, so that an old report cannot pass for a new one, and reads what `run` then writes. */
export async function withFreshFiles(globs: readonly string[], cwd: string, run: () => Promise<Exit>) {
  const find = async () => {
    const found = await glob(globs, { cwd, dot: true, followSymbolicLinks: false, ignore: ["**/node_modules/**"] });
    return found.filter((path) => !path.startsWith("..")).sort();
  };
  for (const stale of await find()) await rm(join(cwd, stale));
  const exit = await run();
  const reports: { path: string; text: string | Error }[] = [];
  for (const path of await find()) {
    reports.push({ path, text: await readText(join(cwd, path), MAX_REPORT_BYTES).catch((error: Error) => error) });
    if (posix.basename(path).startsWith(".throughline")) await rm(join(cwd, path));
  }
  return { exit, reports };
}

function commandFor({ run, line, runner }: TestCommand, wanted: Selection | undefined): string {
  const takesArguments = !/[&|;]/.test(line.slice(line.search(runner?.command ?? /^/)));
  const selection = wanted && takesArguments ? runner?.select(wanted.files, wanted.tests, line) : undefined;
  const extra = [runner?.flags?.(line), ...(selection ?? []).map(quoted)].filter(Boolean).join(" ");
  const command = selection && runner?.everything ? run.replace(runner.everything, "") : run;
  return extra === "" ? command : `${command}${run.startsWith("npm ") && run !== line ? " --" : ""} ${extra}`;
}

function faultIn(
  readings: readonly (readonly [string, Reading<unknown>])[],
  cases: readonly TestCase[],
  test: TestCommand,
): string | undefined {
  const [problem] = readings.flatMap(([name, { problems }]) => problems.map((found) => describeProblem(name, found)));
  if (problem !== undefined && test.reports.length === 0 && !test.runner) {
    return "gave no report that can be read: have it write JUnit or TAP, and name the file in `checks.test.reports`";
  }
  if (problem !== undefined) return `gave a report that cannot be read (${problem})`;
  if (readings.length === 0) return `wrote no report at ${test.reports.join(", ")}`;
  return cases.some(({ outcome }) => outcome === "failed")
    ? "exited with 0, but its report shows a failure"
    : undefined;
}

function relativeTo(cwd: string, test: TestCase): TestCase {
  const strip = (text: string) => text.replaceAll(`${cwd}/`, "");
  return { ...test, titles: test.titles.map(strip), file: test.file && strip(test.file).replace(/^\.\//, "") };
}
