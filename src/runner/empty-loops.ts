import type { File } from "../core/repo.ts";
import { declarationOf, parsed } from "../ecosystems/languages.ts";
import { trapsFor } from "../ecosystems/loops.ts";
import { applyEdits } from "../ecosystems/syntax.ts";
import type { TestCase } from "../evidence/test-case.ts";
import { type Candidates, testsOf } from "./candidates.ts";
import type { Lab } from "./lab.ts";
import { outcomesWith } from "./outcomes.ts";

/**
 * The tests that never come to an assertion, since each stands in a loop over nothing. Such a test of a new function
 * fails without it all the same, as it cannot even begin the loop.
 */
export async function withEmptyLoops(lab: Lab, candidates: Candidates): Promise<Set<TestCase>> {
  const tests = testsOf(candidates).filter(({ before }) => before !== "failed");
  const [files, trapped] = [[] as File[], new Set<TestCase>()];
  for (const file of lab.trial.focus.edited) {
    const own = tests.filter((test) => test.file === file.path);
    const edits = await parsed(file, (root, language) =>
      file.tests.flatMap((declared) => {
        const rows = own.filter(({ titles }) => declarationOf(file, titles) === declared);
        const traps = rows.length > 0 ? trapsFor(declared, root, language) : [];
        for (const { source } of traps.length > 0 ? rows : []) trapped.add(source);
        return traps;
      }),
    );
    if (edits?.length) files.push({ path: file.path, text: applyEdits(file.text, edits) });
  }
  if (trapped.size > 0) lab.trial.onProgress("the tests that assert only in loops");
  const outcomes = await outcomesWith(lab, files, candidates, (test) => trapped.has(test));
  return new Set([...trapped].filter((test) => outcomes.get(test) === "passed"));
}
