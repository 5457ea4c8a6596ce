import { z } from "zod";
import type { File } from "../../core/repo.ts";
import type { Ask, Step } from "../../core/step.ts";
import { nameOf, type TestRun } from "../../evidence/evidence.ts";
import { tagsIn } from "../../spec/tags.ts";
import type { Due } from "./types.ts";

const MAX_PART_CHARACTERS = 200_000;

/** A test that stands for a criterion, and the names in the code through which it may reach the behaviour. */
export type Tie = { readonly tag: string; readonly test: TestRun; readonly entryPoints: readonly string[] };

type TieInput = { readonly due: readonly Due[]; readonly tests: readonly TestRun[]; readonly files: readonly File[] };

const schema = z.object({
  ties: z.array(z.object({ criterion: z.string(), test: z.number().int(), entryPoints: z.array(z.string()) })),
});

const tieStep: Step<TieInput, z.infer<typeof schema>> = {
  skill: "test-reader",
  schema,
  // Outcomes are withheld: the question is what a test asserts, and code knows how it ran.
  show: ({ due, tests, files }) => ({
    criteria: due.map(({ tag, text }) => ({ id: tag, text })),
    tests: tests.map((test, number) => ({ number, name: nameOf(test), file: test.file })),
    files,
  }),
  verify: ({ ties }, { due, tests }) =>
    ties.flatMap(({ criterion, test }) => [
      ...(due.some(({ tag }) => tag === criterion) ? [] : [{ message: `there is no criterion ${criterion}` }]),
      ...(tests[test] ? [] : [{ message: `there is no test number ${test}` }]),
    ]),
  byRules: ({ due, tests }) => ({
    ties: due.flatMap(({ tag, text }) =>
      tests.flatMap((test, number) =>
        tagsIn(nameOf(test)).includes(tag) ? [{ criterion: tag, test: number, entryPoints: namesIn(text) }] : [],
      ),
    ),
  }),
};

export function tieByTags(due: readonly Due[], tests: readonly TestRun[]): Tie[] {
  const input = { due, tests, files: [] };
  return resolve(tieStep.byRules(input), input);
}

/** Test files are read whole, in as many parts as that takes. */
export async function tieByReading(input: TieInput, ask: Ask): Promise<Tie[]> {
  const ties: Tie[] = [];
  for (const [index, files] of inParts(input.files).entries()) {
    const isIn = (some: readonly File[], { file }: TestRun) => some.some(({ path }) => path === file);
    const tests = input.tests.filter((test) => isIn(files, test) || (index === 0 && !isIn(input.files, test)));
    const part = { due: input.due, tests, files };
    if (tests.length > 0) ties.push(...resolve(await ask(tieStep, part), part));
  }
  return ties;
}

function resolve({ ties }: z.infer<typeof schema>, { tests }: TieInput): Tie[] {
  return ties.flatMap(({ criterion, test: number, entryPoints }) => {
    const test = tests[number];
    return test ? [{ tag: criterion, test, entryPoints }] : [];
  });
}

function inParts(files: readonly File[]): File[][] {
  const parts: File[][] = [[]];
  let size = 0;
  for (const file of files) {
    if (size > 0 && size + file.text.length > MAX_PART_CHARACTERS) {
      parts.push([]);
      size = 0;
    }
    parts.at(-1)?.push(file);
    size += file.text.length;
  }
  return parts;
}

/** The name that each code span of a criterion calls or, failing that, ends in: `exportOrders` in `exportOrders([])`. */
function namesIn(criterion: string): string[] {
  return Array.from(criterion.matchAll(/`([^`]+)`/g), ([, span = ""]) => /([\w$]+)\s*\(|^[\w$.]*?([\w$]+)$/.exec(span))
    .map((match) => match?.[1] ?? match?.[2])
    .filter((name) => name !== undefined);
}
