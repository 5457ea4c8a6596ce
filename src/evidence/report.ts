import { type Reading, unreadable } from "../core/problem.ts";
import { readJUnit } from "./junit.ts";
import { readTap } from "./tap.ts";
import type { TestCase } from "./test-case.ts";

export const MAX_REPORT_BYTES = 200_000_000;

/** Reads a JUnit or a TAP report, whatever its file is called. */
export function readReport(text: string): Reading<TestCase[]> {
  if (text.trim() === "") return unreadable("the report is empty");
  return text.trimStart().startsWith("<") ? readJUnit(text) : readTap(text);
}
