import type { Report, TestCase } from "../evidence/test-case.ts";
import type { Word } from "./script.ts";

export type Variables = { readonly [name: string]: string };

/** What is particular to one test runner. Paths are relative to the folder in which it runs. */
export type Runner = {
  readonly name: string;
  /** If the words begin by starting this runner, how many of them it takes to do so. */
  programIn(words: readonly string[]): number | undefined;
  /** Whether it heeds a selection. */
  readonly canSelect: boolean;
  /** Given whole files, it loads no other, and runs all that they hold. */
  readonly picksFiles?: boolean;
  /** It makes a program of each package or target, so the set-up in a file bears on no other program's tests. */
  readonly picksPrograms?: boolean;
  /** It starts a server that makes its next run quicker, and that keeps none of the project's code. */
  readonly hasDaemon?: boolean;
  /**
   * For one that can stay after its run, and whose `invoke` only adds arguments: the `options` that make it do so. It
   * then says how each run ended, and reads the `added` arguments of the next from its input.
   */
  keepWarm?(request: Request, added: number): Promise<Variables>;
  /** Has it report, and go on after a failure. */
  invoke(request: Request): Invocation;
  read(run: Finished): Report;
  /** The files that a compiler's errors name, where one such file keeps others from running. */
  compileErrorsIn?(output: string): string[];
};

export type Selection = {
  /** With none, the files are loaded and no test is run. */
  readonly tests: readonly TestCase[];
  readonly files: readonly string[];
  /** Whether `tests` are all that the files hold, so that no name needs to be passed. */
  readonly isWholeFiles: boolean;
  /** Where the files hold other tests than `tests`, all of which must run: the names that they are declared by. */
  readonly declared?: readonly string[];
  /** Whether all other tests of these files' programs are wanted too. */
  readonly isWholePrograms?: boolean;
  /** Every file in which the whole suite has tests. */
  readonly allFiles: readonly string[];
};

export type Request = {
  /** The project's own. */
  readonly args: readonly Word[];
  readonly selection: Selection | undefined;
  /** Where to write the report. Our reporters find it in `THROUGHLINE_REPORT`, and the selection beside it. */
  readonly report: string;
  /** The folder that holds our reporters, each at its path under `src/ecosystems`. */
  readonly reporters: string;
};

export type Invocation = {
  readonly args: readonly Word[];
  /** Values to add to variables that hold a list, after what the project puts there. */
  readonly options?: Variables;
  readonly searchPaths?: { readonly [variable: string]: readonly string[] };
  readonly variables?: Variables;
  /** Globs for reports that it writes into the checkout. */
  readonly reports?: readonly string[];
};

export type Exit = {
  /** Absent when the command succeeded. */
  readonly failure: string | undefined;
  readonly isTimedOut: boolean;
  /** The end of all that it printed, fit to show. */
  readonly output: string;
  readonly stdout: string;
  /** Both streams, in the order in which they came. */
  readonly all: string;
  readonly milliseconds: number;
};

export type Finished = Exit & {
  readonly cwd: string;
  readonly reports: readonly string[];
  /** The repository's files. */
  readonly paths: readonly string[];
  /** Those to which the run was kept, if it was. */
  readonly selected?: readonly string[];
};

export const NO_REPORT: Report = { cases: [], problem: "wrote no report" };

/** One report of several files. */
export function readEach(reports: readonly string[], read: (text: string) => Report): Report {
  if (reports.length === 0) return NO_REPORT;
  const all = reports.map(read);
  return { cases: all.flatMap(({ cases }) => cases), problem: all.find(({ problem }) => problem)?.problem };
}

export function idsOf({ tests }: Selection): string[] {
  return [...new Set(tests.map(({ id, titles }) => id ?? titles.at(-1) ?? ""))];
}

/** Whether to pass names, where they replace or add to the project's own filter. Those that it never let through must not. */
export function isByName({ isWholePrograms, declared }: Selection, hasOwnFilter: boolean): boolean {
  return !isWholePrograms && !(declared && hasOwnFilter);
}

/** A name that no test has, for a runner that takes no empty filter. */
export const NO_TEST = "throughline_selects_no_test";

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}
