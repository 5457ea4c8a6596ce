import { spellTag } from "../../ecosystems/languages.ts";
import type { Probe, TestRun } from "../../evidence/evidence.ts";
import { clip, inBackticks } from "../../thread/markdown.ts";
import { doubtWithoutAModel } from "./doubts.ts";
import { asksForNoMore, shortfallOf } from "./reach.ts";
import type { Due, Judgement, Tie } from "./types.ts";

/** What the tests alone show of a criterion, and the test that this is mainly about. */
export type TestResult = Pick<Judgement, "result" | "basis" | "next" | "provedBy" | "isUntied"> & {
  readonly test?: TestRun;
};

export type Proof = {
  readonly ties: readonly Tie[];
  readonly changesSource: boolean;
  readonly usesModel: boolean;
  /** The files of the change, whose language says how a tag may be spelled. */
  readonly paths: readonly string[];
  readonly probes: readonly Probe[] | undefined;
};

export function testResultFor(due: Due, proof: Proof): TestResult {
  const { tag, kind } = due;
  if (kind === "manual") return unproven("only a person can judge this", `check ${tag} by hand`);
  if (kind === "inspect")
    return unproven("this is settled by reading, and nothing that was read shows it", `read the change for ${tag}`);
  const tests = [...new Set(proof.ties.filter((tie) => tie.tag === tag).map(({ test }) => test))];
  if (tests.length === 0) {
    const spelled = spellTag(tag, proof.paths);
    const untied = proof.usesModel
      ? unproven("no test asserts this", `add a test that asserts ${tag}`)
      : unproven(`no test has \`${spelled}\` in its name`, `add a test with \`${spelled}\` in its name`);
    return { ...untied, isUntied: kind === "new" };
  }
  const failing = tests.find(({ after }) => after === "failed");
  if (failing)
    return { result: "failed", basis: `${title(failing)} fails`, next: `make ${title(failing)} pass`, test: failing };
  const skipped = tests.find(({ after }) => after === "skipped");
  if (skipped) return unproven(`${title(skipped)} is skipped`, `let ${title(skipped)} run`, skipped);
  const flaky = tests.find(({ isFlaky }) => isFlaky);
  if (flaky)
    return unproven(
      `${title(flaky)} both passed and failed on the same code`,
      `make ${title(flaky)} give the same outcome every time`,
      flaky,
    );
  return kind === "keep" ? kept(tests, due, proof) : added(tests, due, proof);
}

function kept(tests: readonly TestRun[], due: Due, proof: Proof): TestResult {
  const doubtful = tests.find(
    ({ before, passedAtBase, hollow }) => before !== "passed" && hollow !== "passed" && !passedAtBase,
  );
  if (!doubtful) return provedIfReached(tests, "passed before, passes now", due, proof);
  return unproven(
    `${title(doubtful)} did not pass without this change, so it shows nothing kept`,
    `make ${title(doubtful)} run on the old code too, in a file that imports nothing new`,
    doubtful,
  );
}

function added(tests: readonly TestRun[], due: Due, proof: Proof): TestResult {
  const tied = proof.ties.map(({ test }) => test);
  const proving = tests.filter(
    (test) =>
      test.before === "failed" || test.hollow === "failed" || asksForNoMore(test, due, proof.probes ?? [], tied),
  );
  if (proving.length > 0 && proof.changesSource)
    return provedIfReached(proving, "failed before, passes now", due, proof);
  if (proving.length > 0)
    return unproven(
      "only tests, comments and documents have changed",
      "change the code that the test is about",
      proving[0],
    );

  const missing = tests.find(({ before }) => before === "errored" || before === "unloaded");
  if (missing?.hollow === "passed")
    return unproven(
      `${title(missing)} needs only what the change declares: it passes with the old bodies, and empty new ones`,
      `make ${title(missing)} assert what the new code does`,
      missing,
    );
  if (missing)
    return unproven(
      `${title(missing)} needs something that the base lacks, and gave no result with only that added`,
      proof.probes
        ? `move ${title(missing)} to a file that needs nothing new`
        : "upgrade the checks with `throughline init`",
      missing,
    );
  const passed = tests.find(({ before }) => before === "passed");
  if (passed)
    return unproven(
      `${title(passed)} also passes without this change`,
      `make ${title(passed)} assert what only this change does`,
      passed,
    );
  return unproven(
    `${titles(tests)} did not run without this change`,
    "give the test a fixed name, in a file that is recognised as a test file",
    tests[0],
  );
}

/** One test that reaches the product is enough, and the others that went with it are named too. */
function provedIfReached(tests: readonly TestRun[], how: string, due: Due, { probes, usesModel }: Proof): TestResult {
  const faultIn = (test: TestRun) =>
    shortfallOf(test, due, probes) ?? (usesModel ? undefined : doubtWithoutAModel(test, due.text));
  const sound = tests.filter((test) => !faultIn(test));
  const [first] = tests;
  const shortfall = first && sound.length === 0 ? faultIn(first) : undefined;
  if (first && shortfall) return unproven(`${title(first)} ${shortfall.fault}`, shortfall.next(title(first)), first);
  return proved([...new Set([...sound, ...tests])], how);
}

function proved(tests: readonly TestRun[], how: string): TestResult {
  return {
    result: "proved",
    basis: `${titles(tests)} ${how}`,
    provedBy: tests.map(({ titles, file }) => ({ titles, file })),
  };
}

function unproven(basis: string, next: string, test?: TestRun): TestResult {
  return { result: "unproven", basis, next, test };
}

function title(test: TestRun): string {
  return inBackticks(clip(test.titles.at(-1) ?? "", 120));
}

function titles([first, ...others]: readonly TestRun[]): string {
  return `${first ? title(first) : ""}${others.length > 0 ? ` (and ${others.length} more)` : ""}`;
}
