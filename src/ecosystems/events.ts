import { z } from "zod";
import { parseJson } from "../evidence/json.ts";
import type { Report, TestCase } from "../evidence/test-case.ts";
import { type Finished, NO_REPORT } from "./runner.ts";

const eventSchema = z.union([
  z.enum(["begin", "end"]),
  z.object({
    titles: z.array(z.string()).min(1),
    file: z.string().optional(),
    id: z.string().optional(),
    outcome: z.enum(["passed", "failed", "skipped"]),
    error: z.string().optional(),
    detail: z.string().optional(),
    milliseconds: z.number().optional(),
    isWholeFile: z.boolean().optional(),
    wasRetried: z.boolean().optional(),
    failedAsExpected: z.boolean().optional(),
  }),
]);

/**
 * Reads what our own reporters write: a line of JSON as each test ends, between `"begin"` and `"end"` for each process.
 * So a crash loses only the tests that had not ended.
 */
export function readEvents({ reports: [text = ""] }: Finished): Report {
  const events = text.split("\n").flatMap((line) => parseJson(line, eventSchema).value ?? []);
  const count = (mark: string) => events.filter((event) => event === mark).length;
  const cases: TestCase[] = events.filter((event) => typeof event === "object");
  if (events.length === 0) return NO_REPORT;
  return { cases, problem: count("begin") === count("end") ? undefined : "stopped before its last test" };
}
