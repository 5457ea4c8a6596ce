import { z } from "zod";
import { excerptOf } from "../../../code/excerpt.ts";
import { queryOf } from "../../../code/relevance.ts";
import type { Ports } from "../../../config/ports.ts";
import type { Challenge } from "../../../core/events.ts";
import { type Repo, readFiles, readReported } from "../../../core/repo.ts";
import type { Step } from "../../../core/step.ts";
import type { TestFile } from "../../../ecosystems/ecosystem.ts";
import { declarationOf, definitionsOf, withItsTests } from "../../../ecosystems/languages.ts";
import { testFileMatcher } from "../../../ecosystems/test-files.ts";
import { isNameOfChallenge } from "../../../evidence/evidence.ts";
import { namesIn } from "../../../spec/code-names.ts";
import type { ProvingTest } from "../../../spec/outcome.ts";
import { hashOf } from "../../../thread/hash.ts";
import { oneLine } from "../../../thread/markdown.ts";
import type { Diff } from "../diffs.ts";
import { literalTestFor } from "./literal.ts";

const MAX_WRITTEN = 12;
const MAX_CODE = 2_000;
const [MAX_OPENING, MAX_STYLE, MAX_SIGNATURES] = [1_500, 1_500, 20];

/** A criterion or a reviewer's finding, and a test beside which its challenges can stand. */
export type Claim = Pick<Challenge, "subject" | "tag" | "claim"> & {
  readonly beside: ProvingTest;
  readonly doubt?: string;
};

type Material = {
  readonly head: Repo;
  readonly changed: readonly string[];
  readonly sources: readonly Diff[];
  readonly examples: readonly string[];
};
type Input = {
  readonly claims: readonly {
    number: number;
    text: string;
    isSuspicion: boolean;
    doubt?: string;
    file: string;
    test: string;
    suites: readonly string[];
  }[];
  readonly openings: { readonly [file: string]: string };
  readonly signatures: readonly string[];
  readonly examples: readonly string[];
  readonly firstNumber: number;
};

const schema = z.object({ tests: z.array(z.object({ claim: z.number().int(), code: z.string() })) });

const challengerStep: Step<Input, z.infer<typeof schema>> = {
  skill: "challenger",
  schema,
  verify: ({ tests }, { claims, firstNumber }) =>
    tests
      .flatMap(({ claim, code }, index) => [
        ...(claims[claim] ? [] : [`there is no claim number ${claim}`]),
        ...(isNameOfChallenge(code, firstNumber + index)
          ? []
          : [`test ${firstNumber + index} lacks "challenge" and that number in its name`]),
        ...(code.length > MAX_CODE ? [`test ${firstNumber + index} is longer than ${MAX_CODE} characters`] : []),
      ])
      .map((message) => ({ message })),
  byRules: ({ claims, firstNumber }) => {
    const tests: { claim: number; code: string }[] = [];
    for (const { number, text, file, test } of claims) {
      const code = literalTestFor(text, { path: file, text: test }, firstNumber + tests.length);
      if (code !== undefined) tests.push({ claim: number, code });
    }
    return { tests };
  },
};

/** One call for all the claims. The model sees signatures and a test, and none of the change's bodies. */
export async function writeChallenges(
  all: readonly Claim[],
  firstNumber: number,
  material: Material,
  ports: Ports,
): Promise<Challenge[]> {
  const isTestFile = testFileMatcher(ports.config.checks.testFiles);
  const paths = all.flatMap(({ beside }) => beside.file ?? material.changed.filter(isTestFile));
  const files = await Promise.all((await readReported(material.head, paths)).map(withItsTests));
  const placed = all.flatMap((claim) => {
    // Some runners name no file, and then the test's name must tell it.
    const { file: named, titles } = claim.beside;
    const file = files.find(({ path, text }) => (named ? path === named : text.includes(titles.at(-1) ?? "")));
    const test = file && exampleOfStyle(file, claim.beside, isTestFile(file.path));
    return file && test ? [{ ...claim, path: file.path, test }] : [];
  });
  if (placed.length === 0) return [];
  const query = queryOf("", placed.map(({ claim }) => claim).join("\n"));
  const { tests } = await ports.ask(challengerStep, {
    claims: placed.map(({ claim: text, tag, doubt, path: file, test }, number) => ({
      ...{ number, text, file, isSuspicion: tag === undefined, doubt },
      ...{ test: excerptOf(test.text, query, MAX_STYLE), suites: test.within },
    })),
    openings: Object.fromEntries(
      files
        .filter(({ path }) => placed.some((one) => one.path === path))
        .map((file) => [file.path, excerptOf(openingOf(file, isTestFile(file.path)), query, MAX_OPENING)]),
    ),
    signatures: ports.usesModel ? await signaturesFor(placed, material) : [],
    examples: material.examples,
    firstNumber,
  });
  // Past the limit each claim gives up its last tests, so that none goes without.
  const turnOf = (place: number) => tests.slice(0, place).filter(({ claim }) => claim === tests[place]?.claim).length;
  const taken = [...tests.keys()].sort((a, b) => turnOf(a) - turnOf(b)).slice(0, MAX_WRITTEN);
  return tests.flatMap(({ claim: index, code }, place) => {
    const { subject, tag, claim, path } = placed[index] ?? {};
    if (subject === undefined || claim === undefined || path === undefined || !taken.includes(place)) return [];
    return [{ id: hashOf([path, code]), number: firstNumber + place, subject, tag, claim, path, code }];
  });
}

/** A test that a helper or a loop makes has no declaration of its own. An example in the docs has no file of tests to add to. */
function exampleOfStyle(file: TestFile, { titles }: ProvingTest, isTestFile: boolean) {
  const test = declarationOf(file, titles);
  if (test?.checks) return test;
  return isTestFile ? { text: excerptOf(file.text, queryOf(titles.join(" "), ""), MAX_STYLE), within: [] } : undefined;
}

/** Where tests stand in the product's own file, all but its imports would give the new code away. */
function openingOf({ text, tests }: TestFile, isTestFile: boolean): string {
  const opening = text.slice(
    0,
    Math.min(text.length, ...tests.map((test) => text.indexOf(test.text)).filter((at) => at >= 0)),
  );
  return isTestFile ? opening : (text.match(/^\s*(?:use|import|from)\b.*/gm) ?? []).join("\n");
}

/** Of the functions that the claims name or their tests call, in the changed files. */
async function signaturesFor(
  claims: readonly (Claim & { test: { text: string } })[],
  { head, sources }: Material,
): Promise<string[]> {
  const names = new Set(claims.flatMap(({ claim, test }) => [...namesIn(claim), ...namesIn(test.text)]));
  const signatures: string[] = [];
  for (const file of await readFiles(
    head,
    sources.map(({ path }) => path),
  ))
    for (const { name, within, parameters } of await definitionsOf(file))
      if (parameters && [name, ...within].some((one) => names.has(one)))
        signatures.push(
          oneLine(`${file.path}: ${[...within, name].join(".")}${parameters.list?.text ?? ""} ${parameters.result}`),
        );
  return signatures.slice(0, MAX_SIGNATURES);
}
