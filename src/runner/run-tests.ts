import { rm } from "node:fs/promises";
import { join } from "node:path";
import { glob } from "tinyglobby";
import { messageOf } from "../core/errors.ts";
import { describeProblem, type Reading, unreadable } from "../core/problem.ts";
import { MAX_REPORT_BYTES, readReport } from "../evidence/report.ts";
import type { TestCase } from "../evidence/test-case.ts";
import type { Command } from "./detect.ts";
import { readText } from "./read-text.ts";
import { type Exit, type Limits, runCommand } from "./shell.ts";

export type TestExit = Exit & { readonly cases: readonly TestCase[] };

/** A run succeeds only if it exits with 0 and leaves a fresh, whole report in which nothing failed. */
export async function runTests(command: Command, cwd: string, limits: Limits): Promise<TestExit> {
  const findReports = async () => {
    const found = await glob(command.reports, {
      cwd,
      dot: true,
      followSymbolicLinks: false,
      ignore: ["**/node_modules/**"],
    });
    return found.filter((path) => !path.startsWith("..")).sort();
  };
  for (const stale of await findReports()) await rm(join(cwd, stale));
  const exit = await runCommand(command, cwd, limits);

  const readings: [string, Reading<TestCase[]>][] =
    command.reports.length === 0 ? [["its output", readReport(exit.stdout)]] : [];
  for (const path of await findReports()) {
    readings.push([
      path,
      await readText(join(cwd, path), MAX_REPORT_BYTES).then(readReport, (error) => unreadable(messageOf(error))),
    ]);
  }
  const cases = readings.flatMap(([, { value = [] }]) => value).map((test) => relativeTo(cwd, test));
  return { ...exit, cases, failure: exit.failure ?? faultIn(readings, cases, command) };
}

function faultIn(
  readings: readonly [string, Reading<unknown>][],
  cases: readonly TestCase[],
  { reports }: Command,
): string | undefined {
  const [problem] = readings.flatMap(([name, { problems }]) => problems.map((found) => describeProblem(name, found)));
  if (problem !== undefined && reports.length === 0) {
    return "gave no report that can be read: have it write JUnit or TAP, and name the file in `checks.test.reports`";
  }
  if (problem !== undefined) return `gave a report that cannot be read (${problem})`;
  if (readings.length === 0) return `wrote no report at ${reports.join(", ")}`;
  return cases.some(({ outcome }) => outcome === "failed")
    ? "exited with 0, but its report shows a failure"
    : undefined;
}

/** The two runs are in different folders, and a test must have the same name in both. */
function relativeTo(cwd: string, test: TestCase): TestCase {
  const strip = (text: string) => text.replaceAll(`${cwd}/`, "");
  return { ...test, titles: test.titles.map(strip), file: test.file && strip(test.file).replace(/^\.\//, "") };
}
