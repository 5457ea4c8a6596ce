import { spellTag } from "../../ecosystems/languages.ts";
import type { TestRun } from "../../evidence/evidence.ts";
import { clip, inBackticks } from "../../thread/markdown.ts";
import type { Tie } from "./criteria-step.ts";
import type { Due, Judgement } from "./types.ts";

/** What the tests alone show of a criterion, and the test that this is mainly about. */
export type Showing = Pick<Judgement, "result" | "basis" | "next" | "provedBy"> & { readonly test?: TestRun };

export type Proof = {
  readonly ties: readonly Tie[];
  readonly changesSource: boolean;
  readonly usesModel: boolean;
  /** The files of the change, whose language says how a tag may be spelled. */
  readonly paths: readonly string[];
  assertsOnAddedCode(tie: Tie): boolean;
};

export function showingFor({ tag, kind }: Due, proof: Proof): Showing {
  if (kind === "manual") return unproven("only a person can judge this", `check ${tag} by hand`);
  if (kind === "inspect")
    return unproven("this is settled by reading, and nothing that was read shows it", `read the change for ${tag}`);
  const ties = proof.ties.filter((tie) => tie.tag === tag);
  const tests = ties.map(({ test }) => test);
  if (tests.length === 0) {
    const spelled = spellTag(tag, proof.paths);
    return proof.usesModel
      ? unproven("no test asserts this", `add a test that asserts ${tag}`)
      : unproven(`no test has \`${spelled}\` in its name`, `add a test with \`${spelled}\` in its name`);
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
  return kind === "keep" ? kept(tests) : added(ties, proof);
}

function kept(tests: readonly TestRun[]): Showing {
  const doubtful = tests.find(({ before, passedAtBase }) => before !== "passed" && !passedAtBase);
  if (!doubtful) return proved(tests, "passed before, passes now");
  return unproven(
    `${title(doubtful)} did not pass without this change, so it shows nothing kept`,
    `make ${title(doubtful)} run on the old code too, in a file that imports nothing new`,
    doubtful,
  );
}

function added(ties: readonly Tie[], proof: Proof): Showing {
  const wasMissing = ({ test }: Tie) => test.before === "errored" || test.before === "unloaded";
  const proving = ties
    .filter((tie) => tie.test.before === "failed" || (wasMissing(tie) && proof.assertsOnAddedCode(tie)))
    .map(({ test }) => test);
  if (proving.length > 0 && proof.changesSource) return proved(proving, "failed before, passes now");
  if (proving.length > 0)
    return unproven("only tests and documents have changed", "change the code that the test is about", proving[0]);

  const missing = ties.find(wasMissing)?.test;
  if (missing) {
    return unproven(
      `${title(missing)} failed before only because something was missing`,
      `make ${title(missing)} assert on the new entry point that the criterion names or, if it is about old code, move it to a file that needs nothing new`,
      missing,
    );
  }
  const tests = ties.map(({ test }) => test);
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

function proved(tests: readonly TestRun[], how: string): Showing {
  return {
    result: "proved",
    basis: `${titles(tests)} ${how}`,
    provedBy: tests.slice(0, 3).map(({ titles, file }) => ({ titles, file })),
  };
}

function unproven(basis: string, next: string, test?: TestRun): Showing {
  return { result: "unproven", basis, next, test };
}

function title(test: TestRun): string {
  return inBackticks(clip(test.titles.at(-1) ?? "", 120));
}

function titles([first, ...others]: readonly TestRun[]): string {
  return `${first ? title(first) : ""}${others.length > 0 ? ` (and ${others.length} more)` : ""}`;
}
