import type { File } from "../../core/repo.ts";
import { sourceOfTest } from "../../evidence/test-source.ts";
import type { Tie } from "./ties.ts";

const ASSERTION = /\b(?:assert\w*|expect|should|require)\b|\bt\.(?:Error|Fatal|Fail)/;

/** A changed source file: its text now, and its text before the change. */
export type Edit = { readonly after: string; readonly before: string };

/**
 * Any test fails while its imports are missing, even an empty one. So such a failure counts only if the test
 * asserts something and uses an entry point that the change added.
 */
export function assertsOnAddedCode(
  { test, entryPoints }: Tie,
  testFiles: readonly File[],
  edits: readonly Edit[],
): boolean {
  const file = testFiles.find(({ path }) => path === test.file);
  const source = sourceOfTest(file?.text ?? "", test.titles)?.replace(/\/\*[\s\S]*?\*\/|(?:^|\s)(?:\/\/|# ).*/g, "");
  if (source === undefined || !ASSERTION.test(source)) return false;
  return entryPoints.some(
    (name) =>
      mentions(source, name) && edits.some(({ after, before }) => mentions(after, name) && !mentions(before, name)),
  );
}

function mentions(text: string, name: string): boolean {
  return text.split(/[^\w$]+/).includes(name);
}
