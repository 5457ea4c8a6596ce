import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Config } from "../config/schema.ts";
import { readFiles } from "../core/repo.ts";
import type { CheckRun, Evidence } from "../evidence/evidence.ts";
import { countOutcomes, type TestCase } from "../evidence/test-case.ts";
import { testFileMatcher } from "../evidence/test-files.ts";
import { type BeforeRun, compareRuns } from "./compare.ts";
import { makeCopy } from "./copy.ts";
import { type Command, commandsFor } from "./detect.ts";
import { changesSince, workingTree } from "./local-repo.ts";
import { runTests } from "./run-tests.ts";
import { type Exit, type Limits, runCommand } from "./shell.ts";

export type Gathering = {
  /** A checkout whose working tree holds the change. It is only read. */
  readonly root: string;
  readonly commits: Evidence["commits"];
  readonly checks: Config["checks"];
  readonly signal?: AbortSignal;
  readonly onProgress?: (step: string) => void;
};

/** Runs lint, build and test with the change, then the change's tests on the code without it. */
export async function gatherEvidence({ root, commits, checks, signal, onProgress }: Gathering): Promise<Evidence> {
  const tree = workingTree(root);
  const commands = await commandsFor(tree, checks);
  const changes = await changesSince(root, commits.before);
  const isTestFile = testFileMatcher(checks.testFiles);
  const testChanges = changes.filter(({ path }) => isTestFile(path));
  const limits = { timeoutMinutes: checks.timeoutMinutes, signal };

  const scratch = await realpath(await mkdtemp(join(tmpdir(), "throughline-")));
  try {
    await makeCopy(root, join(scratch, "after"), commits.before, changes);
    const after = await runAfter(commands, join(scratch, "after"), limits, onProgress);

    let before: BeforeRun | undefined;
    if (after.runs.some(({ name, outcome }) => name === "test" && outcome === "passed")) {
      onProgress?.("the same tests, without the change");
      await makeCopy(root, join(scratch, "before"), commits.before, testChanges);
      before = await runBefore(commands, join(scratch, "before"), limits);
    }
    const testFiles = await readFiles(
      tree,
      testChanges.map(({ path }) => path),
    );
    return {
      format: 1,
      commits,
      checks: after.runs,
      counts: countOutcomes(after.cases),
      tests: compareRuns(after.cases, before, testFiles),
    };
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** A lint failure does not stop the rest, so that one push can mend it all. A failed build leaves nothing to test. */
async function runAfter(
  commands: readonly Command[],
  cwd: string,
  limits: Limits,
  onProgress: Gathering["onProgress"],
) {
  const runs: CheckRun[] = [];
  let cases: readonly TestCase[] = [];
  for (const command of commands) {
    onProgress?.(command.shown);
    const tested = command.name === "test" ? await runTests(command, cwd, limits) : undefined;
    const exit = tested ?? (await runCommand(command, cwd, limits));
    cases = tested?.cases ?? cases;
    runs.push(checkRunOf(command, exit));
    if (command.name === "build" && exit.failure !== undefined) break;
  }
  return { runs, cases };
}

/** The build may fail here, since the new tests can refer to what does not exist yet. */
async function runBefore(commands: readonly Command[], cwd: string, limits: Limits): Promise<BeforeRun> {
  const [build, test] = (["build", "test"] as const).map((name) => commands.find((command) => command.name === name));
  const didBuild = !build || (await runCommand(build, cwd, limits)).failure === undefined;
  return { didBuild, cases: test ? (await runTests(test, cwd, limits)).cases : [] };
}

function checkRunOf({ name, shown }: Command, { failure, output }: Exit): CheckRun {
  const run = { name, command: shown };
  return failure === undefined
    ? { ...run, outcome: "passed", reason: "", output: "" }
    : { ...run, outcome: "failed", reason: failure, output };
}
