import type { File } from "../../core/repo.ts";

/** Where a runner is told to report, relative to its package. */
export const REPORT = ".throughline-report";

/** A test's suites and its own name. */
export type Titles = readonly string[];

/** What is particular to one test runner. */
export type Runner = {
  /** Matches a command line whose last command is this runner. */
  readonly command: RegExp;
  /** The files that it runs as tests, as opposed to their helpers and data. */
  readonly testFile: RegExp;
  /** Globs for what it writes. With none, its own output is the report. */
  readonly reports: readonly string[];
  /** Has it report, and go on after a failure. */
  flags?(line: string): string;
  environment?(line: string, cwd: string, isNarrowed: boolean): { readonly [name: string]: string };
  /** The arguments that narrow a run to some test files and, if `tests` are given, to about those tests in them. */
  select(files: readonly File[], tests: readonly Titles[] | undefined, line: string): readonly string[];
  /** Arguments that name the whole suite, which `select` replaces. */
  readonly everything?: RegExp;
  /** Finds the files named by compile errors, for runners in which one such file stops others from running. */
  readonly compileError?: RegExp;
  /** Finds a set-up file that could not load, which stops every test in its folder. */
  readonly setupError?: RegExp;
};
