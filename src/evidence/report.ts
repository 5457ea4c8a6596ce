import { type Reading, unreadable } from "../core/problem.ts";
import { isCargoOutput, readCargo } from "./cargo.ts";
import { isGoOutput, readGo } from "./go.ts";
import { readJest } from "./jest.ts";
import { readJUnit } from "./junit.ts";
import { readTap } from "./tap.ts";
import type { TestCase } from "./test-case.ts";

export const MAX_REPORT_BYTES = 200_000_000;

/** Reads a test report by its content, whatever its file is called. */
export function readReport(text: string): Reading<TestCase[]> {
  const start = text.trimStart().charAt(0);
  if (start === "") return unreadable("the report is empty");
  if (start === "<") return readJUnit(text);
  if (isGoOutput(text)) return readGo(text);
  if (start === "{") return readJest(text);
  return isCargoOutput(text) ? readCargo(text) : readTap(text);
}
