import { writeFile } from "node:fs/promises";
import { join, posix } from "node:path";
import { pathsOf } from "../core/change.ts";
import { splitRust } from "../evidence/rust-tests.ts";
import type { TestCase } from "../evidence/test-case.ts";
import { fileHolding } from "../evidence/test-source.ts";
import { onlyAddsDependencies, withBaseModules } from "./dependencies.ts";
import { isWithin, type Package, type TestCommand } from "./detect.ts";
import type { Rewind } from "./rewind.ts";
import { repeatTests, runTests, type Selection, type TestExit } from "./run-tests.ts";
import { runCommand } from "./shell.ts";
import { type Focus, shellIn, type Trial } from "./trial.ts";

const MAX_RERUNS = 3;
const MAX_REPEATED = 40;
/** A run that cannot be narrowed is repeated only when it is this short. */
const QUICK_MS = 1_000;

export type BeforeRun = {
  readonly cases: readonly TestCase[];
  /** The same tests again, when any failed, to tell a flaky one. */
  readonly repeats: readonly TestCase[];
  /** How to run once more the tests that might be taken for proof. Absent when there are none, or it would take too long. */
  readonly again?: { readonly selection: Selection | undefined };
  readonly didBuild: boolean;
  /** Test files that could not load. In `cases`, the base's version of each stands for it. */
  readonly unloaded: readonly string[];
};

/** Turns the checkout into the base's code with the change's tests laid over it. */
export async function layTestsOverBase(trial: Trial, rewind: Rewind): Promise<void> {
  const sources: string[] = [];
  for (const path of pathsOf(trial.changes)) {
    if (!trial.isTestFile(path) && !(await onlyAddsDependencies(path, trial.before, trial.after))) sources.push(path);
  }
  await rewind.restore(trial.beforeCommit, sources);
  for (const path of sources.filter((source) => source.endsWith(".rs"))) {
    const [was, is] = [await trial.before.read(path), await trial.after.read(path)];
    if (was !== undefined && is !== undefined)
      await writeFile(join(trial.root, path), `${splitRust(was).code}\n${splitRust(is).tests}`);
  }
}

/** The build may fail here, since the new tests can refer to what does not exist yet. */
export async function runBefore(
  trial: Trial,
  pkg: Package,
  focus: Focus,
  rewind: Rewind,
): Promise<BeforeRun | undefined> {
  const shell = { ...shellIn(trial, pkg), onOutput: undefined };
  const basePaths = await trial.before.paths();
  const existsAtBase = (path: string) => basePaths.includes(posix.join(pkg.path, path));
  const { test } = pkg;

  return withBaseModules(pkg.path, trial, shell, async () => {
    const build = async () => pkg.build === undefined || (await runCommand(pkg.build, shell)).failure === undefined;
    let didBuild = await build();
    if (!test) return undefined;

    // Unit tests in a Rust file that is new have no place in the base's code at all.
    const unloaded = focus.changed
      .filter(({ path }) => !trial.isTestFile(posix.join(pkg.path, path)) && !existsAtBase(path))
      .map(({ path }) => path);
    const isThere = ({ path }: { path: string }) => !unloaded.includes(path) || existsAtBase(path);
    const run = (files: Focus["changed"]) => {
      const present = files.filter(isThere);
      return runTests(test, shell, focus.isSelectable && present.length > 0 ? { files: present } : undefined);
    };
    const files = [...focus.changed, ...focus.tagged];

    const started = performance.now();
    let exit = await run(files);
    const isQuick = performance.now() - started < QUICK_MS;
    for (let reruns = 0; reruns < MAX_RERUNS; reruns++) {
      const broken = brokenFiles(exit, test, focus).filter((path) => !unloaded.includes(path));
      if (broken.length === 0) break;
      unloaded.push(...broken);
      await rewind.restore(
        trial.beforeCommit,
        broken.map((path) => posix.join(pkg.path, path)),
      );
      didBuild ||= await build();
      const couldTellMore =
        broken.some(existsAtBase) || ((test.runner?.compileError ?? test.runner?.setupError) && files.some(isThere));
      if (couldTellMore) exit = await run(files);
    }

    const failures = exit.cases.filter((found) => found.outcome === "failed" && !standsIn(found, unloaded));
    const runnable = files.filter(({ path }) => test.runner?.testFile.test(path) && !unloaded.includes(path));
    const canNarrow = runnable.length > 0 && failures.length <= MAX_REPEATED;
    const selection = canNarrow ? selectionOf(failures, runnable) : undefined;
    const again = failures.length > 0 && (canNarrow || isQuick) ? { selection } : undefined;
    const wereRepeated = failures.every(({ wasRetried }) => wasRetried);
    const repeats = again && !wereRepeated ? await repeatTests(test, shell, selection) : [];
    return { cases: exit.cases, repeats, again, didBuild, unloaded };
  });
}

/** Only the files that hold these tests or, if that is not known of each, all of them. */
function selectionOf(tests: readonly TestCase[], files: Focus["changed"]): Selection {
  const holders = tests.map(({ file, titles }) =>
    files.find(({ path }) => path === (file ?? fileHolding(titles, files))),
  );
  return {
    files: holders.includes(undefined) ? files : files.filter((file) => holders.includes(file)),
    tests: tests.map(({ titles }) => titles),
  };
}

function brokenFiles({ cases, stdout, output }: TestExit, { runner }: TestCommand, { changed }: Focus): string[] {
  const named = runner?.compileError
    ? Array.from(stdout.matchAll(runner.compileError), ([, path = ""]) => `/${path.replace(/^\.\//, "")}`)
    : [];
  const paths = changed.map(({ path }) => path);
  const setup = `/${runner?.setupError?.exec(output)?.[1]}`;
  const stopped = paths.filter((path) => setup.endsWith(`/${path}`)).map(posix.dirname);
  return paths.filter(
    (path) =>
      stopped.some((folder) => isWithin(folder, path)) ||
      named.some((name) => name.endsWith(`/${path}`)) ||
      cases.some((found) => standsIn(found, [path])),
  );
}

/** A file that cannot load is reported as one failing case that bears its name, or its module's. */
function standsIn({ outcome, titles }: TestCase, paths: readonly string[]): boolean {
  const names = paths.flatMap((path) => [path, path.replace(/\.py$/, "").replaceAll("/", ".")]);
  return outcome === "failed" && names.includes(titles.at(-1) ?? "");
}
