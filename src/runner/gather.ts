import { existsSync } from "node:fs";
import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join, posix } from "node:path";
import type { Config } from "../config/schema.ts";
import { pathsOf } from "../core/change.ts";
import type { Evidence } from "../evidence/evidence.ts";
import { countOutcomes } from "../evidence/test-case.ts";
import { testFileMatcher } from "../evidence/test-files.ts";
import { runAfter } from "./after-run.ts";
import { runAuditTools } from "./audit-tools.ts";
import { type BeforeRun, layTestsOverBase, runBefore } from "./before-run.ts";
import { compareRuns } from "./compare.ts";
import { makeCopy } from "./copy.ts";
import { type Package, packagesOf } from "./detect.ts";
import { changesSince, repoAt, workingTree } from "./local-repo.ts";
import { withRewind } from "./rewind.ts";
import { type Focus, focusOf, type Trial } from "./trial.ts";

export type Gathering = {
  /** A checkout whose working tree holds the change. */
  readonly root: string;
  /** In CI the checkout itself is used, with all that was installed into it. A user's is only ever copied. */
  readonly where: "in-place" | "in-a-copy";
  readonly commits: Evidence["commits"];
  readonly config: Config;
  readonly signal?: AbortSignal;
  onProgress?(step: string): void;
  onOutput?(text: string): void;
};

/** Runs the change's tests on the code without it, then lint, build and test with it. The checkout ends as the last left it. */
export async function gatherEvidence(gathering: Gathering): Promise<Evidence> {
  const { commits, config } = gathering;
  const scratch = await realpath(await mkdtemp(join(tmpdir(), "throughline-")));
  try {
    const trial = await prepare(gathering, scratch);
    const packages = new Map<Package, Focus>();
    for (const pkg of await packagesOf(trial.after, config.checks)) packages.set(pkg, await focusOf(trial, pkg));

    const befores =
      trial.changes.length > 0 ? await runAllBefore(trial, packages, scratch) : new Map<Package, BeforeRun>();
    const runs = [];
    for (const [pkg, focus] of packages) {
      const after = await runAfter(trial, pkg, befores.get(pkg));
      runs.push({ ...after, tests: compareRuns(pkg.path, after, befores.get(pkg), focus) });
    }
    const checks = runs.flatMap((run) => run.checks);
    const tools = checks.every(({ outcome }) => outcome === "passed")
      ? await runAuditTools(trial, config.audit.tools)
      : [];
    return {
      format: 1,
      commits,
      checks,
      tools,
      counts: countOutcomes(runs.flatMap(({ cases }) => cases)),
      tests: runs.flatMap(({ tests }) => tests),
    };
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function prepare(
  { root: source, where, commits, config, signal, onProgress = () => {}, onOutput }: Gathering,
  scratch: string,
): Promise<Trial> {
  const changes = await changesSince(source, commits.before, where === "in-place" ? "HEAD" : undefined);
  const root = where === "in-place" ? await realpath(source) : join(scratch, "checkout");
  if (where === "in-a-copy") await makeCopy(source, root, commits.before, changes);
  const virtualEnvironment = join(source, ".venv", "bin");
  const environment = existsSync(virtualEnvironment)
    ? { PATH: `${virtualEnvironment}${delimiter}${process.env.PATH}` }
    : undefined;

  const tree = workingTree(source);
  const texts = new Map<string, string | undefined>();
  await tree.paths();
  for (const path of pathsOf(changes)) texts.set(path, await tree.read(path));
  return {
    root,
    changes,
    beforeCommit: commits.before,
    before: repoAt(source, commits.before),
    after: { paths: tree.paths, read: async (path) => (texts.has(path) ? texts.get(path) : tree.read(path)) },
    shell: { timeoutMinutes: config.checks.timeoutMinutes, environment, signal, onOutput },
    isTestFile: testFileMatcher(config.checks.testFiles),
    onProgress,
  };
}

/** Packages whose tests the change leaves alone are only built, unless it touches no test anywhere. */
function runAllBefore(
  trial: Trial,
  packages: ReadonlyMap<Package, Focus>,
  scratch: string,
): Promise<Map<Package, BeforeRun>> {
  const touchesTests = [...packages.values()].some(({ changed }) => changed.length > 0);
  // Cargo's cache goes by timestamps, and rebuilding every dependency would double the time.
  const caches = [...packages.keys()]
    .filter(({ toolchain }) => toolchain === "rust")
    .map(({ path }) => posix.join(path, "target/"));
  trial.onProgress("the tests without the change");
  return withRewind(
    trial.root,
    scratch,
    (path) => caches.includes(path),
    async (rewind) => {
      await layTestsOverBase(trial, rewind);
      const runs = new Map<Package, BeforeRun>();
      for (const [pkg, focus] of packages) {
        const matters = !touchesTests || focus.changed.length + focus.tagged.length > 0;
        const run =
          existsSync(join(trial.root, pkg.path)) &&
          (await runBefore(trial, matters ? pkg : { ...pkg, test: undefined }, focus, rewind));
        if (run) runs.set(pkg, run);
      }
      return runs;
    },
  );
}
