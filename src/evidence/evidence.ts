import { z } from "zod";
import { AXES } from "../core/axes.ts";
import type { Reading } from "../core/problem.ts";
import { parseJson } from "./json.ts";

export const EVIDENCE_ARTIFACT = "throughline-evidence";
export const EVIDENCE_FILE = "evidence.json";
export const MAX_EVIDENCE_BYTES = 20_000_000;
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
   * `errored`: it ran, and failed for want of a module or a symbol. `unloaded`: its file could not be loaded.
   * `absent`: the before run says nothing of it.
   */
  before: z.enum(["passed", "failed", "errored", "unloaded", "skipped", "absent"]),
  /** For an unloaded test, whether the base's own version of it passed. */
  passedAtBase: z.boolean().optional(),
  /** It fails on the change, and the base's own version of it fails on the base. */
  failsAtBase: z.boolean().optional(),
  /** It gave two outcomes on the same code. */
  isFlaky: z.boolean().optional(),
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
});

export type CheckName = (typeof CHECK_NAMES)[number];
export type CheckRun = z.infer<typeof checkRun>;
export type Remedy = z.infer<typeof remedy>;
export type TestRun = z.infer<typeof testRun>;
export type ToolRun = z.infer<typeof toolRun>;
export type Evidence = z.infer<typeof evidenceSchema>;

export type EvidenceState =
  | { readonly state: "found"; readonly evidence: Evidence }
  /** `waiting` may still come right by itself; `refused` needs somebody to act. */
  | { readonly state: "waiting" | "refused"; readonly reason: string; readonly next: string };

export function isBlocking({ outcome, failsAtBase }: CheckRun): boolean {
  return outcome === "failed" && !failsAtBase;
}

export function nameOf({ titles }: { readonly titles: readonly string[] }): string {
  return titles.join(" › ");
}

/** A pull request's own code had the chance to write this file, so nothing in it is taken on trust. */
export function readEvidence(text: string): Reading<Evidence> {
  return parseJson(text, evidenceSchema);
}

/** A test that two suites run is named once. */
export function namesOfTests(tests: readonly TestRun[]): string[] {
  return [...new Map(tests.map((test) => [`${test.file} ${nameOf(test)}`, nameOf(test)])).values()];
}

export function redToGreen({ tests }: Evidence): string[] {
  return namesOfTests(
    tests.filter(
      ({ before, after, isFlaky }) => after === "passed" && !isFlaky && (before === "failed" || before === "errored"),
    ),
  );
}
