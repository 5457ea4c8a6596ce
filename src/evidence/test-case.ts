export type Outcome = "passed" | "failed" | "skipped";

/** One line of a test report. */
export type TestCase = {
  readonly titles: readonly string[];
  readonly file?: string;
  readonly outcome: Outcome;
  /** The kind and the message of its failure. */
  readonly error?: string;
  /** The runner itself ran it again after a failure. */
  readonly wasRetried?: boolean;
};

export type Counts = { [outcome in Outcome]: number };

export function countOutcomes(cases: readonly TestCase[]): Counts {
  const counts = { passed: 0, failed: 0, skipped: 0 };
  for (const { outcome } of cases) counts[outcome] += 1;
  return counts;
}
