import { z } from "zod";
import type { Reading } from "../core/problem.ts";
import { parseJson } from "./json.ts";
import type { TestCase } from "./test-case.ts";

const reportSchema = z.object({
  testResults: z.array(
    z.object({
      name: z.string(),
      status: z.string(),
      message: z.string().default(""),
      assertionResults: z.array(
        z.object({
          ancestorTitles: z.array(z.string()),
          title: z.string(),
          status: z.string(),
          failureMessages: z.array(z.string()).nullish(),
          invocations: z.number().default(1),
        }),
      ),
    }),
  ),
});

/** Reads the file of `jest --json`, which needs no reporter to be installed. */
export function readJest(text: string): Reading<TestCase[]> {
  const { value, problems } = parseJson(text, reportSchema);
  const cases = value?.testResults.flatMap(({ name: file, status, message, assertionResults }) => {
    const tests = assertionResults.map(
      (test): TestCase => ({
        titles: [...test.ancestorTitles, test.title],
        file,
        outcome: test.status === "passed" || test.status === "failed" ? test.status : "skipped",
        error: test.failureMessages?.[0]?.slice(0, 500),
        wasRetried: test.invocations > 1,
      }),
    );
    const failsAlone = status === "failed" && !tests.some(({ outcome }) => outcome === "failed");
    return failsAlone ? [...tests, { titles: [file], file, outcome: "failed" as const, error: message }] : tests;
  });
  return { value: cases, problems };
}
