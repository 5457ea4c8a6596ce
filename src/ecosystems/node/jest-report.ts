import { z } from "zod";
import { parseJson } from "../../evidence/json.ts";
import type { Report, TestCase } from "../../evidence/test-case.ts";

const reportSchema = z.object({
  testResults: z.array(
    z.object({
      name: z.string(),
      status: z.string(),
      message: z.string().nullish(),
      assertionResults: z.array(
        z.object({
          ancestorTitles: z.array(z.string()),
          title: z.string(),
          status: z.string(),
          duration: z.number().nullish(),
          failureMessages: z.array(z.string()).nullish(),
          invocations: z.number().default(1),
        }),
      ),
    }),
  ),
});

/**
 * Reads the file of `jest --json`, which vitest writes too. Neither needs a reporter to be installed.
 * `unfinished` is the status of a test whose process died.
 */
export function readJest(text: string, { unfinished = "" } = {}): Report {
  const { value, problems } = parseJson(text, reportSchema);
  const cases = value?.testResults.flatMap(({ name: file, status, message, assertionResults }) => {
    const tests = assertionResults
      .filter((test) => test.status !== unfinished)
      .map(
        (test): TestCase => ({
          titles: [...test.ancestorTitles.filter(Boolean), test.title],
          file,
          outcome: test.status === "passed" || test.status === "failed" ? test.status : "skipped",
          error: test.failureMessages?.[0]?.slice(0, 500),
          milliseconds: test.duration ?? undefined,
          wasRetried: test.invocations > 1,
        }),
      );
    const failsAlone = status === "failed" && !tests.some(({ outcome }) => outcome === "failed");
    const standIn: TestCase = {
      titles: [file],
      file,
      outcome: "failed",
      error: message ?? undefined,
      isWholeFile: true,
    };
    return failsAlone ? [...tests, standIn] : tests;
  });
  const isCut = value?.testResults.some((file) => file.assertionResults.some(({ status }) => status === unfinished));
  return { cases: cases ?? [], problem: isCut ? "stopped before its last test" : problems[0]?.message };
}
