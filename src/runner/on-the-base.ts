import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join, posix } from "node:path";
import type { Activation, RewoundSite } from "../ecosystems/ecosystem.ts";
import { ECOSYSTEMS } from "../ecosystems/index.ts";
import { graftTests } from "../ecosystems/languages.ts";
import type { Package } from "../ecosystems/packages.ts";
import type { Exit } from "../ecosystems/runner.ts";
import { onlyGainsLines } from "../ecosystems/settings.ts";
import type { TestCase } from "../evidence/test-case.ts";
import { isSuiteResult, prepareFor, type Result } from "./after-run.ts";
import { type Baseline, needsBaseline, runBaseline } from "./baseline.ts";
import { type BeforeRun, runBefore, testsToRunBefore } from "./before-run.ts";
import { finderIn } from "./identity.ts";
import type { Rehearsals } from "./rehearsal.ts";
import { repeat, worthRepeating } from "./repeat.ts";
import { type Rewind, withRewind } from "./rewind.ts";
import { inRun, quietly, variablesOf } from "./run-step.ts";
import type { SuiteResult } from "./run-tests.ts";
import { runCommand, withShell } from "./shell.ts";
import type { Snapshot } from "./snapshot.ts";
import type { Trial } from "./trial.ts";

export type Before = BeforeRun & {
  readonly wanted: ReadonlySet<TestCase>;
  readonly isBuilt: boolean;
  /** With its build: what it takes to run these tests on other code. */
  readonly milliseconds: number;
  /** The tests that went from red to green, and what became of them when they ran on the base once more. */
  readonly turned: readonly TestCase[];
  readonly repeats: readonly TestCase[];
};

export type OnTheBase = {
  readonly baseline: Baseline;
  readonly befores: ReadonlyMap<Result, Before>;
  /** The install of the base's dependencies, if it failed. Nothing was run then, since every test might have failed. */
  readonly failedInstall?: FailedInstall;
};

export const NO_RUNS: OnTheBase = { baseline: new Map(), befores: new Map() };

export function casesAtBase({ baseline }: OnTheBase, suite: SuiteResult): readonly TestCase[] {
  const run = baseline.get(suite);
  return run && "cases" in run ? run.cases : [];
}

/** What widens or narrows the before run, and old tests that fail on the change, for the baseline. */
export type Extras = {
  readonly witnesses: ReadonlySet<TestCase>;
  readonly rehearsals: Rehearsals;
  readonly oldFailures: readonly SuiteResult[];
};

class FailedInstall extends Error {
  readonly line: string;
  readonly exit: Exit;

  constructor(line: string, exit: Exit) {
    super(line);
    this.line = line;
    this.exit = exit;
  }
}

/** The baseline and the before run. The checkout ends as the after run left it. */
export async function runOnTheBase(
  given: Trial,
  snapshot: Snapshot,
  results: readonly Result[],
  { witnesses, rehearsals, oldFailures }: Extras,
): Promise<OnTheBase> {
  const suites = results.filter(isSuiteResult);
  const wanted = new Map(
    suites
      .map(
        (suite) => [suite, rehearsals.get(suite)?.tests ?? testsToRunBefore(given, suite, suites, witnesses)] as const,
      )
      .filter(([, tests]) => tests.length > 0),
  );
  const isRed = [...results, ...oldFailures].some(needsBaseline);
  if (!isRed && wanted.size === 0) return NO_RUNS;

  return withRewind(snapshot, async (rewind) => {
    const reported = new Set(suites.flatMap(({ run }) => run.cases.map(({ file }) => file)));
    const isTest = (path: string) => !given.isProduct(path) && (given.isTestFile(path) || reported.has(path));
    const kept = await manifestsToKeep(given);
    const stays = (path: string) => isTest(path) || kept.includes(path);
    await layBase(given, rewind, isRed ? () => false : stays);
    const trial = await withBaseVersions(quietly(given), rewind).catch((error) =>
      error instanceof FailedInstall ? error : Promise.reject(error),
    );
    if (trial instanceof FailedInstall) return { ...NO_RUNS, failedInstall: trial };

    let baseline: Baseline = new Map();
    if (isRed) {
      trial.onProgress("what failed, on the base");
      baseline = await inRun(trial, (open) => runBaseline(open, [...results, ...oldFailures]));
      await rewind.reset();
      await layBase(trial, rewind, stays);
    }
    if (wanted.size === 0) return { ...NO_RUNS, baseline };
    trial.onProgress("the tests without the change");
    await graftInlineTests(trial);
    return {
      baseline,
      befores: await inRun(trial, (open) => runAllBefore(open, rewind, results, wanted, rehearsals)),
    };
  });
}

/** Manifests that only add dependencies, which new tests may need. One that adds a package of the change's own cannot stay. */
async function manifestsToKeep({ changes, before, after }: Trial): Promise<string[]> {
  const manifests = changes
    .map(({ path }) => path)
    .filter((path) => ECOSYSTEMS.some(({ resolvedOnBuild }) => resolvedOnBuild?.test(path)));
  const kept: string[] = [];
  for (const path of manifests) {
    const was = await before.read(path);
    if (was === undefined && ECOSYSTEMS.some(({ manifests }) => manifests.test(posix.basename(path)))) return [];
    if (was === undefined || onlyGainsLines(was, await after.read(path))) kept.push(path);
  }
  return kept;
}

async function layBase({ changes, beforeCommit }: Trial, rewind: Rewind, stays: (path: string) => boolean) {
  await rewind.restore(
    beforeCommit,
    changes.map(({ path }) => path).filter((path) => !stays(path)),
  );
  await rewind.restoreSubmodules(beforeCommit, (folder) => !stays(`${folder}/file`));
}

async function graftInlineTests({ root, focus, before }: Trial): Promise<void> {
  for (const { path, text: tests } of focus.changed.filter((file) => focus.inline.has(file.path))) {
    const code = await before.read(path);
    if (code !== undefined) await writeFile(join(root, path), await graftTests(path, { code, tests }));
  }
}

/** When the change moves a dependency to another version, that may be the fix. */
function withBaseVersions(trial: Trial, { setAside }: Rewind): Promise<Trial> {
  return withShell(trial.shell, async (shell) => {
    const run: RewoundSite["run"] = (line, cwd, variables) => runCommand(line, shell, { cwd, variables });
    const activations = new Map<Package, readonly Activation[]>();
    for (const [pkg, own] of trial.activations) {
      const install: RewoundSite["install"] = async (line, cwd, variables) => {
        trial.onProgress(`${line}, for the base's dependencies`);
        const exit = await run(line, cwd, { ...variablesOf(own, cwd), ...variables });
        if (exit.failure !== undefined) throw new FailedInstall(line, exit);
      };
      const site = { ...trial, changed: trial.changes.map(({ path }) => path), run, install, setAside };
      const added: Activation[] = [];
      for (const { installBaseVersions } of existsSync(join(trial.root, pkg.path)) ? pkg.ecosystems : [])
        added.push((await installBaseVersions?.(pkg.path, site)) ?? {});
      activations.set(pkg, [...own, ...added]);
    }
    return { ...trial, activations };
  });
}

async function runAllBefore(
  trial: Trial,
  rewind: Rewind,
  results: readonly Result[],
  wanted: ReadonlyMap<SuiteResult, readonly TestCase[]>,
  rehearsals: Rehearsals,
): Promise<Map<Result, Before>> {
  const build = () =>
    prepareFor(
      trial,
      results,
      [...wanted.keys()].filter((suite) => rehearsals.get(suite)?.needsBuild ?? true),
    );
  const startedAt = performance.now();
  let isBuilt = await build();
  // Inline tests in a file that is new have no place in the base's code at all.
  const files = trial.focus.addedSources.filter((path) => trial.focus.inline.has(path));
  const add = async (paths: readonly string[]) => {
    files.push(...paths);
    await rewind.restore(trial.beforeCommit, paths);
    isBuilt = await build();
  };
  const befores = new Map<Result, Before>();
  for (const [suite, tests] of wanted) {
    const rehearsed = { ...suite, step: rehearsals.get(suite)?.step ?? suite.step };
    const before = await runBefore(trial, rehearsed, tests, { files, add });
    const milliseconds = performance.now() - startedAt;
    const turned = worthRepeating(suite, before);
    const find = finderIn(before.cases);
    // Those that died have run twice already, and so have those that their runner tried again.
    const once = turned.filter((test) => !find(test)?.every((twin) => twin.wasRetried || before.died.includes(twin)));
    befores.set(suite, {
      ...before,
      unloaded: [...files],
      wanted: new Set(tests),
      isBuilt,
      milliseconds,
      turned,
      repeats: await repeat(trial, rehearsed, once),
    });
  }
  return befores;
}
