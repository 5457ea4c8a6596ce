import { z } from "zod";
import type { File } from "../../core/repo.ts";
import type { Ask, Step } from "../../core/step.ts";
import { tagsIn } from "../../core/tags.ts";
import { nameOf, type TestRun } from "../../evidence/evidence.ts";
import { citationSchema } from "./citations.ts";
import type { Diff } from "./diffs.ts";
import { inParts } from "./parts.ts";
import type { Due } from "./types.ts";

/** A test that stands for a criterion. */
export type Tie = { readonly tag: string; readonly test: TestRun };

type Text = File & { readonly isDiff: boolean };
type Input = { readonly due: readonly Due[]; readonly tests: readonly TestRun[]; readonly texts: readonly Text[] };

const schema = z.object({
  ties: z.array(z.object({ criterion: z.string(), test: z.number().int() })),
  readings: z.array(
    z.object({
      criterion: z.string(),
      reason: z.string(),
      citation: citationSchema,
      stance: z.enum(["supports", "contradicts"]),
    }),
  ),
});

export type Reading = z.infer<typeof schema>["readings"][number];

const criteriaStep: Step<Input, z.infer<typeof schema>> = {
  skill: "criteria-reader",
  schema,
  subject: ({ texts }) => texts[0]?.path ?? "",
  // Outcomes are withheld: the question is what a test asserts, and code knows how it ran.
  show: ({ due, tests, texts }) => ({
    criteria: due.map(({ tag, kind, text }) => ({ id: tag, kind, text })),
    tests: tests.map((test, number) => ({ number, name: nameOf(test), file: test.file })),
    testFiles: texts.filter(({ isDiff }) => !isDiff).map(({ path, text }) => ({ path, text })),
    diffs: texts.filter(({ isDiff }) => isDiff).map(({ path, text }) => ({ path, diff: text })),
  }),
  verify: ({ ties }, { due, tests }) =>
    ties.flatMap(({ criterion, test }) => [
      ...(due.some(({ tag }) => tag === criterion) ? [] : [{ message: `there is no criterion ${criterion}` }]),
      ...(tests[test] ? [] : [{ message: `there is no test number ${test}` }]),
    ]),
  byRules: ({ due, tests }) => ({
    readings: [],
    ties: due.flatMap(({ tag }) =>
      tests.flatMap((test, number) => (tagsIn(nameOf(test)).includes(tag) ? [{ criterion: tag, test: number }] : [])),
    ),
  }),
};

export function tieByTags(due: readonly Due[], tests: readonly TestRun[]): Tie[] {
  return resolve(criteriaStep.byRules({ due, tests, texts: [] }), tests);
}

/** Test files are read whole, and the other changes as diffs, in as many parts as that takes. */
export async function readByModel(
  due: readonly Due[],
  all: readonly TestRun[],
  files: readonly File[],
  diffs: readonly Diff[],
  ask: Ask,
) {
  const others = diffs.filter(({ path }) => !files.some((file) => file.path === path));
  const texts = [
    ...files.map((file) => ({ ...file, isDiff: false })),
    ...others.map(({ path, patch }) => ({ path, text: patch, isDiff: true })),
  ];
  const isIn = (some: readonly File[], { file }: TestRun) => some.some(({ path }) => path === file);
  const ties: Tie[] = [];
  const readings: Reading[] = [];
  for (const [index, part] of (due.length > 0 ? inParts(texts) : []).entries()) {
    const tests = all.filter((test) => isIn(part, test) || (index === 0 && !isIn(files, test)));
    const answer = await ask(criteriaStep, { due, tests, texts: part });
    ties.push(...resolve(answer, tests));
    readings.push(...answer.readings);
  }
  return { ties, readings };
}

function resolve({ ties }: z.infer<typeof schema>, tests: readonly TestRun[]): Tie[] {
  return ties.flatMap(({ criterion, test: number }) => {
    const test = tests[number];
    return test ? [{ tag: criterion, test }] : [];
  });
}
