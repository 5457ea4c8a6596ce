import type { Node } from "@vscode/tree-sitter-wasm";
import type { File } from "../../core/repo.ts";
import type { Edit, Language } from "../../ecosystems/ecosystem.ts";
import { declarationOf, parsed } from "../../ecosystems/languages.ts";
import { applyEdits } from "../../ecosystems/syntax.ts";
import type { TestCase } from "../../evidence/test-case.ts";
import type { Candidates } from "../candidates.ts";
import type { Compared } from "../compare.ts";
import type { BodyOf } from "../hollow-code.ts";
import type { Lab } from "../lab.ts";
import { outcomesWith } from "../outcomes.ts";

export type Inquiry = {
  readonly lab: Lab;
  readonly candidates: Candidates;
  /** The candidates that failed without the change, or in the hollow run. */
  readonly tests: readonly Compared[];
  /** The names in the `new` criteria, and the functions of the product that any criterion names. */
  readonly words: readonly string[];
  readonly names: readonly string[];
  readonly asBefore: BodyOf;
};

/** Those of the suspects that end so with these files in place. `what` they are is said as the run starts. */
export async function ending(
  outcome: "passed" | "failed",
  { lab, candidates }: Inquiry,
  { what, suspects, files }: { what: string; suspects: readonly Compared[]; files: readonly File[] },
): Promise<Set<TestCase>> {
  const wanted = new Set(suspects.map(({ source }) => source));
  if (wanted.size > 0) lab.trial.onProgress(`the tests that ${what}`);
  const outcomes = await outcomesWith(lab, files, candidates, (test) => wanted.has(test));
  return new Set([...wanted].filter((test) => outcomes.get(test) === outcome));
}

/** Edits the declarations of these tests. The suspects are those for which there was anything to edit. */
export async function withEditedTests(
  { trial }: Lab,
  tests: readonly Compared[],
  editsFor: (test: Node, language: Language, rows: readonly Compared[]) => Edit[],
): Promise<{ files: File[]; suspects: Compared[] }> {
  const [files, suspects] = [[] as File[], [] as Compared[]];
  for (const file of trial.focus.edited.filter(({ path }) => tests.some((test) => test.file === path))) {
    const edits = await parsed(file, (root, language) =>
      file.tests.flatMap((declared) => {
        const rows = tests.filter((test) => test.file === file.path && declarationOf(file, test.titles) === declared);
        const node = rows.length > 0 && declared.checks && root.namedDescendantForIndex(...declared.checks.span);
        const own = node ? editsFor(node, language, rows) : [];
        if (own.length > 0) suspects.push(...rows);
        return own;
      }),
    );
    if (edits?.length) files.push({ path: file.path, text: applyEdits(file.text, edits) });
  }
  return { files, suspects };
}
