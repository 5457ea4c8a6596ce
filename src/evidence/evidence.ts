import { z } from "zod";
import { AXES } from "../core/axes.ts";
import type { Reading } from "../core/problem.ts";
import type { RunAttempt } from "../core/wanted.ts";
import { parseJson } from "./json.ts";

export const EVIDENCE_ARTIFACT = "throughline-evidence";
export const EVIDENCE_FILE = "evidence.json";
export const MAX_EVIDENCE_BYTES = 20_000_000;
/** How many of the faults that no test noticed are shown, and what is said of each. */
export const MAX_UNNOTICED = 3;
export const UNNOTICED = "No related test fails with this change made";
export const CHECK_NAMES = ["lint", "build", "test"] as const;

const commit = z.string().regex(/^[0-9a-f]{40,64}$/);

/** What would let a run be made, and the lines of config that would. */
const remedy = z.object({ next: z.string(), config: z.string().optional() });

const checkRun = z.object({
  name: z.enum(CHECK_NAMES),
  command: z.string(),
  outcome: z.enum(["passed", "failed"]),
  /** Why it failed, and the end of what it printed. */
  reason: z.string(),
  output: z.string(),
  /** It fails on the base too, and the change has added nothing to that. */
  failsAtBase: z.boolean().optional(),
  /** Present when the run could not be made, and so says nothing about the change. */
  remedy: remedy.optional(),
});

const testRun = z.object({
  /** Its suites and its own name, outermost first. */
  titles: z.array(z.string()).min(1),
  file: z.string().optional(),
  after: z.enum(["passed", "failed", "skipped"]),
  /**
   * `errored`: it failed, but may only have lacked something new. `unloaded`: its file could not be loaded.
   * `absent`: the before run says nothing of it.
   */
  before: z.enum(["passed", "failed", "errored", "unloaded", "skipped", "absent"]),
  /** For an unloaded test, whether the base's own version of it passed. */
  passedAtBase: z.boolean().optional(),
  /** It fails on the change, and the base's own version of it fails on the base. */
  failsAtBase: z.boolean().optional(),
  /** The base has no test that this one takes the place of. */
  isNew: z.boolean().optional(),
  /** It gave two outcomes on the same code. */
  isFlaky: z.boolean().optional(),
  /** For one that was `errored` or `unloaded`: its outcome with the change's names, and none of its behaviour. */
  hollow: z.enum(["passed", "failed", "unloaded"]).optional(),
  /**
   * For each of `probes`, how it depends on those functions. `needs`: it fails when they do nothing. `calls`: at least
   * when they throw. `misses`: not even then. `idles`: it passes when they do nothing, and was tried no further.
   * `unknown`: the run gave no result.
   */
  reach: z.array(z.enum(["needs", "calls", "misses", "idles", "unknown"])).optional(),
  lacksAssertion: z.boolean().optional(),
  /** Its assertions all stand in loops that never run. */
  hasEmptyLoops: z.boolean().optional(),
  /** A comment in a source file can turn its outcome. */
  readsSource: z.boolean().optional(),
  /** It passes when the new functions give a made-up result of the right type. */
  takesAnyValue: z.boolean().optional(),
  /** It passes with only those parts of the change that are compiled for tests alone. */
  needsTestOnlyCode: z.boolean().optional(),
  /** A new option that it gives and reads back. It needs the change for nothing else. */
  readsBack: z.string().optional(),
  /** A changed function that needs no mock, and for which it has one. */
  mocks: z.string().optional(),
  /** A criterion's function that throws in it, which the tests catch and ignore. */
  ignoresErrorOf: z.string().optional(),
  /** A new function that neither the product uses nor a criterion names. It needs no more of the change than such. */
  needsOnly: z.string().optional(),
  /** It was there already, and is here because it names a function of a `keep` criterion. */
  isWitness: z.boolean().optional(),
});

const probe = z.object({
  /** The names in a criterion, and those among them that are functions or classes of the product. */
  names: z.array(z.string()),
  defined: z.array(z.string()),
  /** The parameters that the change gives those functions, and that they never read. */
  unread: z.array(z.string()).optional(),
  /** Those that they did not read before, and now read only to refuse some values. */
  onlyChecked: z.array(z.string()).optional(),
  /** The base has none of those functions. */
  isNew: z.boolean().optional(),
});

/** A test of the base that the change has edited, skipped or removed, and how it fares on the change's code. */
const oldTest = z.object({
  titles: z.array(z.string()).min(1),
  file: z.string().optional(),
  /** One that `failed` passes on the base. */
  outcome: z.enum(["passed", "failed", "unloaded"]),
  /** `helped`: it is unchanged, and passes through a change to a helper, to data or to a setting. */
  fate: z.enum(["edited", "skipped", "removed", "helped"]),
  /** The names of the tests that run in its place. */
  successors: z.array(z.string()),
  /** The lines that differ, each after `-` or `+`. */
  diff: z.string().optional(),
});

const mutants = z.object({
  made: z.number(),
  ran: z.number(),
  /** `change` is the lines that differ, each after `-` or `+`. */
  unnoticed: z.array(z.object({ path: z.string(), line: z.number(), change: z.string() })),
});

/** `output` is why it failed. */
const challengeRun = z.object({
  id: z.string(),
  outcome: z.enum(["passed", "failed", "unloaded"]),
  output: z.string(),
});

const toolRun = z.object({
  axis: z.enum(AXES),
  command: z.string(),
  /** Why it did not complete. */
  failure: z.string().optional(),
  /** Only those in changed files. */
  findings: z.array(
    z.object({ path: z.string(), line: z.number().optional(), isMajor: z.boolean(), message: z.string() }),
  ),
});

const evidenceSchema = z.object({
  format: z.literal(1),
  /** The pull request's head, and the commit whose code the before run used. */
  commits: z.object({ head: commit, before: commit }),
  checks: z.array(checkRun),
  tools: z.array(toolRun),
  counts: z.object({ passed: z.number(), failed: z.number(), skipped: z.number() }),
  /** Only the tests that are tagged, failing, in a changed file or changed in outcome. */
  tests: z.array(testRun),
  /** Sentences about the tests that gave no result on one side. */
  gaps: z.array(z.string()).optional(),
  /** Changed source files for whose language there was no grammar. */
  unparsed: z.array(z.string()).optional(),
  /** Whether more than tests, documents and comments have changed. Release 0.1.0 wrote neither this nor what follows. */
  changesProduct: z.boolean().optional(),
  changesTests: z.boolean().optional(),
  probes: z.array(probe).optional(),
  /** Without those that only had to follow a changed signature or a moved file. */
  oldTests: z.array(oldTest).optional(),
  mutants: mutants.optional(),
  /** Absent where the step may run none, or is too old to. */
  challenges: z.array(challengeRun).optional(),
});

export type CheckName = (typeof CHECK_NAMES)[number];
export type CheckRun = z.infer<typeof checkRun>;
export type Remedy = z.infer<typeof remedy>;
export type TestRun = z.infer<typeof testRun>;
export type OldTest = z.infer<typeof oldTest>;
export type Probe = z.infer<typeof probe>;
export type Mutants = z.infer<typeof mutants>;
export type ChallengeRun = z.infer<typeof challengeRun>;
export type ToolRun = z.infer<typeof toolRun>;
export type Evidence = z.infer<typeof evidenceSchema>;

export type EvidenceState =
  | {
      readonly state: "found";
      readonly evidence: Evidence;
      readonly run?: RunAttempt;
    }
  /** `waiting` may still come right by itself; `refused` needs somebody to act. */
  | { readonly state: "waiting" | "refused"; readonly reason: string; readonly next: string };

export function isBlocking({ outcome, failsAtBase }: CheckRun): boolean {
  return outcome === "failed" && !failsAtBase;
}

export function nameOf({ titles }: { readonly titles: readonly string[] }): string {
  return titles.join(" › ");
}

export function isNameOfChallenge(name: string, number: number): boolean {
  return new RegExp(`challenge[\\W_]*${number}(?!\\d)`, "i").test(name);
}

/** A pull request's own code had the chance to write this file, so nothing in it is taken on trust. */
export function readEvidence(text: string): Reading<Evidence> {
  return parseJson(text, evidenceSchema);
}

/** A test that two suites run is named once. */
export function namesOfTests(tests: readonly Pick<TestRun, "titles" | "file">[]): string[] {
  return [...new Map(tests.map((test) => [`${test.file} ${nameOf(test)}`, nameOf(test)])).values()];
}

export function redToGreen({ tests }: Evidence): string[] {
  return namesOfTests(
    tests.filter(
      ({ before, after, isFlaky }) => after === "passed" && !isFlaky && (before === "failed" || before === "errored"),
    ),
  );
}
