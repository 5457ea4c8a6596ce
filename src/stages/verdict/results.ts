import type { TestRun } from "../../evidence/evidence.ts";
import { clip, inBackticks } from "../../thread/markdown.ts";
import type { Tie } from "./ties.ts";
import type { Due, Judgement } from "./types.ts";

type Finding = Pick<Judgement, "result" | "basis" | "next">;

export type Proof = {
  readonly ties: readonly Tie[];
  readonly changesSource: boolean;
  readonly usesModel: boolean;
  assertsOnAddedCode(tie: Tie): boolean;
};

export function findingFor({ tag, kind }: Due, proof: Proof): Finding {
  if (kind === "manual" || kind === "inspect") {
    return unproven("no test can settle this", `check ${tag} by hand`);
  }
  const ties = proof.ties.filter((tie) => tie.tag === tag);
  const tests = ties.map(({ test }) => test);
  if (tests.length === 0) {
    return proof.usesModel
      ? unproven("no test asserts this", `add a test that asserts ${tag}`)
      : unproven(`no test has \`${tag}\` in its name`, `add a test with \`${tag}\` in its name`);
  }
  const failing = tests.find(({ after }) => after === "failed");
  if (failing) return { result: "failed", basis: `${title(failing)} fails`, next: `make ${title(failing)} pass` };
  const skipped = tests.find(({ after }) => after === "skipped");
  if (skipped) return unproven(`${title(skipped)} is skipped`, `let ${title(skipped)} run`);
  return kind === "keep" ? kept(tests) : added(ties, proof);
}

function kept(tests: readonly TestRun[]): Finding {
  const doubtful = tests.find(({ before }) => before !== "passed");
  if (!doubtful) return { result: "proved", basis: `${titles(tests)} passed before, passes now` };
  return unproven(
    `${title(doubtful)} did not pass without this change, so it shows nothing kept`,
    `make ${title(doubtful)} run on the old code too, in a file that imports nothing new`,
  );
}

function added(ties: readonly Tie[], proof: Proof): Finding {
  const wasMissing = ({ test }: Tie) => test.before === "errored" || test.before === "unloaded";
  const proving = ties.filter(
    (tie) => tie.test.before === "failed" || (wasMissing(tie) && proof.assertsOnAddedCode(tie)),
  );
  if (proving.length > 0 && proof.changesSource) {
    return { result: "proved", basis: `${titles(proving.map(({ test }) => test))} failed before, passes now` };
  }
  if (proving.length > 0) return unproven("only tests have changed", "change the code that the test is about");

  const missing = ties.find(wasMissing)?.test;
  if (missing) {
    return unproven(
      `${title(missing)} failed before only because something was missing`,
      `make ${title(missing)} assert on the new entry point that the criterion names, or on one that already existed`,
    );
  }
  const tests = ties.map(({ test }) => test);
  const passed = tests.find(({ before }) => before === "passed");
  if (passed) {
    return unproven(
      `${title(passed)} also passes without this change`,
      `make ${title(passed)} assert what only this change does`,
    );
  }
  return unproven(
    `${titles(tests)} did not run without this change`,
    "give the test a fixed name, in a file that is recognised as a test file",
  );
}

function unproven(basis: string, next: string): Finding {
  return { result: "unproven", basis, next };
}

function title(test: TestRun): string {
  return inBackticks(clip(test.titles.at(-1) ?? "", 120));
}

function titles([first, ...others]: readonly TestRun[]): string {
  return `${first ? title(first) : ""}${others.length > 0 ? ` (and ${others.length} more)` : ""}`;
}
