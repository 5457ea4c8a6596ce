import type { Ports } from "../../../config/ports.ts";
import type { EventOf } from "../../../core/events.ts";
import { isProse, testFileMatcher } from "../../../ecosystems/test-files.ts";
import type { Evidence } from "../../../evidence/evidence.ts";
import { hashOf } from "../../../thread/hash.ts";
import type { Diff } from "../diffs.ts";
import { inParts } from "../parts.ts";
import type { DueWork, Note, Submission, Tie } from "../types.ts";
import { notesByRules } from "./by-rules.ts";
import { isAnswered, reviewStep } from "./step.ts";
import { otherTestsAmong, readTests, testsNamed } from "./tests.ts";

type Memory = EventOf<"reviewed">;

export type Review = {
  /** `doubt`: the model hedged or cited nothing, twice. */
  readonly by: "model" | "rules" | "doubt";
  readonly ties: readonly Tie[];
  readonly notes: readonly Note[];
  /** The changed source files, and those among them that the plan does not name. */
  readonly sources: readonly Diff[];
  readonly unplanned: readonly Diff[];
  /** What a later push need not ask again. */
  readonly memory?: Memory;
};

/** One call reads the whole change, or one for each part of a large one. After a push it reads only what that changed. */
export async function reviewChange(
  { head, reviewing }: Submission,
  contract: DueWork,
  evidence: Evidence | undefined,
  all: readonly Diff[],
  { ask, usesModel, config }: Ports,
): Promise<Review> {
  const isTestFile = testFileMatcher(config.checks.testFiles);
  const sources = all.filter(({ path }) => !isTestFile(path) && !isProse(path));
  const unplanned = sources.filter(
    ({ path, change }) => ![path, change.previousPath].some((name) => contract.plannedFiles.includes(name ?? "")),
  );
  const unread = { sources, unplanned, ties: [], notes: notesByRules(contract, all) };
  if (!usesModel) return { ...unread, by: "rules" };

  const { goal, due, guardrails, ontology, plannedFiles } = contract;
  const basis = hashOf([goal, due, guardrails, ontology, plannedFiles, reviewing?.freshTries]);
  const files = Object.fromEntries(all.map(({ path, patch }) => [path, hashOf(patch.replace(/^@@.*/gm, ""))]));
  const earlier = reviewing?.earlier?.basis === basis ? reviewing.earlier : undefined;
  const changed = stalePaths(earlier, files);
  // Several tests may prove a criterion only together, so when one changes, all are read again.
  const tied = (earlier?.ties ?? []).map(({ path }) => path);
  const holdsTests = (path: string) => isTestFile(path) || tied.includes(path);
  const stale = changed.some(holdsTests) ? [...changed, ...tied, ...Object.keys(files).filter(holdsTests)] : changed;
  const diffs = all.filter(({ path, patch }) => stale.includes(path) && patch !== "");
  const ties = (earlier?.ties ?? []).filter(({ path }) => !stale.includes(path));
  const notes = (earlier?.notes ?? []).filter(({ path }) => !stale.includes(path));

  const tests = await readTests(evidence?.tests ?? [], due, all, head);
  const parts = inParts(diffs.map(({ path, patch }) => ({ path, text: patch })));
  const isUnchanged = earlier !== undefined && stale.length === 0;
  for (const [index, texts] of (isUnchanged ? [] : parts.length > 0 ? parts : [[]]).entries()) {
    const answer = await ask(reviewStep, {
      ...{ contract, texts, tests, unplanned: unplanned.map(({ path }) => path) },
      diffs: diffs.filter(({ path }) => texts.some((text) => text.path === path)),
      otherTests: index === 0 ? otherTestsAmong(tests, due) : [],
    });
    if (!isAnswered(answer)) return { ...unread, by: "doubt" };
    notes.push(...answer.notes);
    for (const { criterion, test } of answer.ties)
      for (const path of new Set(testsNamed(test, tests).map(({ file }) => file ?? "")))
        ties.push({ criterion, test, path });
  }
  const distinct = [...new Map(ties.map((tie) => [hashOf(tie), tie])).values()];
  return {
    ...{ by: "model", sources, unplanned, notes },
    ties: distinct.flatMap(({ criterion: tag, test: name, path }) =>
      testsNamed(
        name,
        tests.filter(({ run }) => (run.file ?? "") === path),
      ).map((test) => ({ tag, test })),
    ),
    memory: { type: "reviewed", basis, files, ties: distinct, notes },
  };
}

/** The files whose diff is not the one that was read. A fault may be mended in another file, so its own is read again too. */
function stalePaths(earlier: Memory | undefined, files: Memory["files"]): string[] {
  const paths = [...new Set([...Object.keys(files), ...Object.keys(earlier?.files ?? {})])];
  const changed = paths.filter((path) => files[path] !== earlier?.files[path]);
  const faulted = (earlier?.notes ?? []).filter(
    ({ isMajor, kind }) => isMajor || kind === "contradicts" || kind === "guardrail",
  );
  return changed.length > 0 ? [...changed, ...faulted.map(({ path }) => path)] : [];
}
