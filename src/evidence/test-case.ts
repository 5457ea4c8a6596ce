export type Outcome = "passed" | "failed" | "skipped";

/** One line of a test report. */
export type TestCase = {
  readonly titles: readonly string[];
  readonly file?: string;
  /** The folder of its file, where its runner knows only that. */
  readonly folder?: string;
  /** What its runner takes to select it, where that is not its last title. */
  readonly id?: string;
  readonly outcome: Outcome;
  /** The kind and the message of its failure. */
  readonly error?: string;
  /** What else it showed, such as the values that differ. Nothing is decided by it. */
  readonly detail?: string;
  readonly milliseconds?: number;
  /** It stands for a file that failed outside any test: it could not load, or its process died. */
  readonly isWholeFile?: boolean;
  /** It is a program of its own, which no other test in its file bears on. */
  readonly standsAlone?: boolean;
  /** The runner itself ran it again after a failure. */
  readonly wasRetried?: boolean;
  /** It is marked as expected to fail, and its body did. It counts as skipped, since it blocks nothing. */
  readonly failedAsExpected?: boolean;
};

/** With a `problem` the report is not whole, and `cases` are the part of it that could be read. */
export type Report = { readonly cases: readonly TestCase[]; readonly problem?: string; readonly line?: number };

export type Counts = { [outcome in Outcome]: number };

export function countOutcomes(cases: readonly TestCase[]): Counts {
  const counts = { passed: 0, failed: 0, skipped: 0 };
  for (const { outcome } of cases) counts[outcome] += 1;
  return counts;
}
