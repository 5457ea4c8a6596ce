import { lstat, realpath, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Challenge } from "../core/events.ts";
import { isWithin } from "../ecosystems/folders.ts";
import { languageOf } from "../ecosystems/languages.ts";
import { type ChallengeRun, isNameOfChallenge, nameOf } from "../evidence/evidence.ts";
import { prepares } from "./after-run.ts";
import { type Rewind, withRewind } from "./rewind.ts";
import { inRun, quietly, runGate } from "./run-step.ts";
import { isSuite, runTests, type SuiteRun } from "./run-tests.ts";
import { fitToShow } from "./shell.ts";
import type { Snapshot } from "./snapshot.ts";
import type { Trial } from "./trial.ts";

const LIMIT_MS = 300_000;
const MAX_OUTPUT = 700;

/**
 * Adds each challenge to the end of its test file, where the runner is sure to find it, and runs that. It is a model's
 * code, so it comes after all other runs, and whatever it writes in the checkout is undone.
 */
export async function runChallenges(
  trial: Trial,
  snapshot: Snapshot,
  challenges: readonly Challenge[],
): Promise<ChallengeRun[]> {
  if (challenges.length === 0) return [];
  trial.onProgress("the challenges");
  return withRewind(snapshot, async (rewind) => {
    const results: ChallengeRun[] = [];
    for (const path of new Set(challenges.map((one) => one.path))) {
      const own = challenges.filter((one) => one.path === path);
      const together = await runWith(trial, rewind, path, own);
      // One that does not compile, or that crashes, takes the others with it.
      const mayRetry = own.length > 1 && !together?.isTimedOut;
      for (const challenge of own) {
        const result = resultOf(challenge, together, trial);
        const isRetried = result.outcome === "unloaded" && mayRetry;
        results.push(isRetried ? resultOf(challenge, await runWith(trial, rewind, path, [challenge]), trial) : result);
      }
    }
    return results;
  });
}

async function runWith(
  given: Trial,
  rewind: Rewind,
  path: string,
  challenges: readonly Challenge[],
): Promise<SuiteRun | undefined> {
  const place = join(given.root, path);
  const text = given.paths.includes(path) ? await given.after.read(path) : undefined;
  // What a link leads to may lie outside the checkout.
  if (text === undefined || (await realpath(place)) !== place || !(await lstat(place)).isFile()) return undefined;
  const added = `\n${challenges.map(({ code }) => `\n${code}\n`).join("")}`;
  const end = languageOf(path)?.endOfTests?.(text) ?? text.length;
  await writeFile(place, text.slice(0, end) + added + text.slice(end));

  return inRun(quietly(given), async (trial) => {
    const selection = { tests: [], files: [path], isWholeFiles: true, allFiles: trial.paths.filter(trial.isTestFile) };
    for (const step of trial.steps.filter(({ pkg }) => isWithin(pkg.path, path))) {
      if (prepares(step)) await runGate(trial, step);
      if (!isSuite(step) || !isWithin(step.command.folder, path)) continue;
      const run = await runTests(trial, step, {
        selection: step.suite.runner.picksFiles ? selection : undefined,
        limitMs: LIMIT_MS,
      });
      if (run.isTimedOut || challenges.some((one) => casesOf(one, run).length > 0)) return run;
    }
    return undefined;
  }).finally(rewind.reset);
}

function casesOf({ number }: Challenge, run: SuiteRun | undefined) {
  return (run?.cases ?? []).filter(
    (test) => test.outcome !== "skipped" && !test.isWholeFile && isNameOfChallenge(nameOf(test), number),
  );
}

function resultOf(challenge: Challenge, run: SuiteRun | undefined, { root }: Trial): ChallengeRun {
  const cases = casesOf(challenge, run);
  const failed = cases.filter(({ outcome }) => outcome === "failed");
  const output = fitToShow(
    failed
      .flatMap(({ error, detail }) => [error ?? [], detail ?? []].flat())
      .join("\n")
      .slice(0, MAX_OUTPUT),
    root,
  );
  return { id: challenge.id, outcome: failed.length > 0 ? "failed" : cases.length > 0 ? "passed" : "unloaded", output };
}
