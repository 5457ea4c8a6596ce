/** Where a runner is told to report, relative to its package. */
export const REPORT = ".throughline-report";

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
  environment?(line: string, cwd: string): { readonly [name: string]: string };
  /** The arguments that narrow a run to some test files. */
  select?(files: readonly string[]): readonly string[] | undefined;
  /** Arguments that name the whole suite, which `select` replaces. */
  readonly everything?: RegExp;
  /** Finds the files named by compile errors, for runners in which one such file stops others from running. */
  readonly compileError?: RegExp;
};
