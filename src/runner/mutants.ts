import { posix } from "node:path";
import { structuredPatch } from "diff";
import type { File } from "../core/repo.ts";
import type { Edit } from "../ecosystems/ecosystem.ts";
import { codeOf, parsed } from "../ecosystems/languages.ts";
import { mutationsIn } from "../ecosystems/mutations.ts";
import { applyEdits } from "../ecosystems/syntax.ts";
import type { Mutants } from "../evidence/evidence.ts";
import type { TestCase } from "../evidence/test-case.ts";
import type { Candidates } from "./candidates.ts";
import { filesMentioning } from "./git.ts";
import { finderIn, outcomeOf } from "./identity.ts";
import type { Lab } from "./lab.ts";
import { differenceOf } from "./line-diff.ts";
import type { ReworkedFile } from "./rework.ts";
import { runTests, type SuiteResult, selectionOf, timeOf, withTheirFiles } from "./run-tests.ts";
import type { Trial } from "./trial.ts";

type Mutant = { readonly file: ReworkedFile; readonly edit: Edit; readonly owner: string };
export type Limits = { readonly count: number; readonly until: number };
type Fate = "noticed" | "unnoticed" | "untold";

const RATIO = 1.5;
const SHORT_SUITE_MS = 10_000;
/** For putting the checkout back, and writing the result. */
const MARGIN_MS = 1_000;

/**
 * All runs together may take half as long again as the project's own or, where that is short, ten seconds more. A suite
 * that is nearly long gets no more than a long one, since its time varies.
 */
export function allowanceFor(ownMs: number): number {
  return Math.max(RATIO * ownMs, Math.min(ownMs + SHORT_SUITE_MS, RATIO * SHORT_SUITE_MS)) - MARGIN_MS;
}

/**
 * Puts small faults into the changed lines, one at a time, while there is time. The tests that seem to prove the change
 * get each first. One that they miss goes to every test file that names its function or its file.
 */
export async function runMutants(
  lab: Lab,
  candidates: Candidates,
  { count, until }: Limits,
  expectedMs: number,
): Promise<Mutants | undefined> {
  if (count === 0 || candidates.size === 0) return undefined;
  const mutants = spread((await Promise.all(lab.trial.rework.files.map(mutantsOf))).flat()).slice(0, count);
  const result: Mutants = { made: mutants.length, ran: 0, unnoticed: [] };
  let lastMs = expectedMs;
  for (const mutant of mutants) {
    const startedAt = performance.now();
    if (startedAt + lastMs > until) break;
    if (mutant === mutants[0]) lab.trial.onProgress("the tests with faults put into the change");
    const { path, text } = mutant.file;
    const mutated = applyEdits(text, [mutant.edit]);
    const fate = await fateOf(lab, { ...mutant, files: [{ path, text: mutated }] }, candidates, until);
    lastMs = performance.now() - startedAt;
    if (fate === "noticed" || fate === "unnoticed") result.ran += 1;
    const line = text.slice(0, mutant.edit.start).split("\n").length;
    if (fate === "unnoticed") result.unnoticed.push({ path, line, change: differenceOf(text, mutated) });
  }
  return result;
}

async function fateOf(
  lab: Lab,
  { file, owner, files }: Mutant & { readonly files: readonly File[] },
  candidates: Candidates,
  until: number,
): Promise<Fate> {
  const tried = async (trial: Trial, suite: SuiteResult, tests: readonly TestCase[]): Promise<Fate> => {
    const [limitMs, all] = [until - performance.now(), suite.run.cases];
    if (timeOf(tests) > limitMs && timeOf(all) <= suite.run.milliseconds) return "untold";
    const selection = tests.length < all.length ? selectionOf(tests, all) : undefined;
    const { together, step = suite.step } = candidates.get(suite) ?? {};
    const find = finderIn(
      (await runTests(trial, tests === together ? step : suite.step, { selection, limitMs: Math.max(1, limitMs) }))
        .cases,
    );
    const outcomes = tests
      .filter(({ outcome }) => outcome === "passed")
      .map((test) => find(test) && outcomeOf(find(test) ?? []));
    return outcomes.includes("failed") ? "noticed" : outcomes.includes(undefined) ? "untold" : "unnoticed";
  };
  const naming = await filesMentioning(lab.trial.root, [owner, posix.parse(file.path).name].filter(Boolean));
  const rounds = [
    ...[...candidates].map(([suite, { together }]) => [suite, together] as const),
    ...[...candidates].flatMap(([suite, { together }]) => {
      const near = suite.run.cases.filter((test) => test.file === undefined || naming.includes(test.file));
      const wider = withTheirFiles([...together, ...near], suite.run.cases);
      return wider.length > together.length ? [[suite, wider] as const] : [];
    }),
  ];
  for (const [suite, tests] of rounds) {
    const { together, needsBuild } = candidates.get(suite) ?? {};
    const built = needsBuild || tests !== together ? [suite] : [];
    const fate = (await lab.with(files, built, (trial) => tried(trial, suite, tests))) ?? "untold";
    if (fate !== "unnoticed") return fate;
  }
  return "unnoticed";
}

/** Where a definition's new lines offer no branch, statement or operator, each of their hunks is undone. */
async function mutantsOf(file: ReworkedFile): Promise<Mutant[]> {
  const { path, text, oldText = "", definitions } = file;
  const lines = text.split(/(?<=\n)/);
  const offsetOf = (line: number) => lines.slice(0, line - 1).join("").length;
  const hunks = (structuredPatch("", "", oldText, text, "", "", { context: 0, timeout: 2_000 })?.hunks ?? []).map(
    (hunk) => ({
      start: offsetOf(hunk.newStart),
      end: offsetOf(hunk.newStart + hunk.newLines),
      text: hunk.lines.flatMap((line) => (line.startsWith("-") ? `${line.slice(1)}\n` : [])).join(""),
    }),
  );
  const ownerOf = ({ start, end }: Edit) =>
    definitions.filter((one) => one.start < end && start < one.end).sort((a, b) => b.start - a.start)[0]?.name;
  const isAdded = ({ start }: Edit) => hunks.some((hunk) => hunk.start <= start && start < hunk.end);
  const faults = ((await parsed(file, mutationsIn)) ?? []).filter((edit) => isAdded(edit) && ownerOf(edit));
  const undoings: Edit[] = [];
  for (const hunk of hunks.filter(
    (one) => one.text !== "" && ownerOf(one) && !faults.some((fault) => ownerOf(fault) === ownerOf(one)),
  ))
    if ((await codeOf({ path, text: applyEdits(text, [hunk]) })) !== (await codeOf(file))) undoings.push(hunk);
  const onALine = (edit: Edit) => text.lastIndexOf("\n", edit.start);
  const edits = [...faults, ...undoings].filter(
    (edit, index, all) => all.findIndex((other) => onALine(other) === onALine(edit)) === index,
  );
  return edits.map((edit) => ({ file, edit, owner: ownerOf(edit) ?? "" }));
}

/** The first of each function, then the second of each, and so on. */
function spread(mutants: readonly Mutant[]): Mutant[] {
  const turnOf = (mutant: Mutant) =>
    mutants.filter(({ file, owner }) => file === mutant.file && owner === mutant.owner).indexOf(mutant);
  const turns = new Map(mutants.map((mutant) => [mutant, turnOf(mutant)]));
  return mutants.toSorted((a, b) => (turns.get(a) ?? 0) - (turns.get(b) ?? 0));
}
