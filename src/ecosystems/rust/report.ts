import type { Outcome, Report, TestCase } from "../../evidence/test-case.ts";

const TARGET =
  /^\s+(?:Running (?:unittests )?(\S+)(?: \(.*?([\w-]+?)(?:-[0-9a-f]{16})?(?:\.exe)?\))?|Doc-tests (\S+))$/;
const STARTED = /^test (.+?)(?: - should panic| - compile(?: fail)?)? \.\.\. (.*)$/s;
const SUMMARY = /^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored/;
const TARGET_FAILED = /^error: (?:doc)?test failed, to rerun/;
const PRINTED = /^---- (.+) stdout ----\n+((?:(?!note: run with|stack backtrace).+\n){1,12})/gm;
const OUTCOMES: { readonly [word: string]: Outcome } = { ok: "passed", FAILED: "failed", ignored: "skipped" };

type Target = { readonly name: string; readonly path: string; readonly lines: string[] };

export function isCargoOutput(text: string): boolean {
  return /^running \d+ tests?\r?$/m.test(text);
}

/**
 * Reads what `cargo test` prints, with standard error merged in. Stable cargo writes no JUnit. A test's `id` is its
 * target's first file, or `docs`, and its name there.
 */
export function readCargo(text: string): Report {
  const targets: Target[] = [{ name: "", path: "", lines: [] }];
  for (const line of text.split(/\r?\n/)) {
    const [, path, program, crate] = TARGET.exec(line) ?? [];
    if (path ?? crate) targets.push({ name: program ?? `${crate} docs`, path: path ?? "docs", lines: [] });
    else targets.at(-1)?.lines.push(line);
  }
  const reports = targets.map((target) => {
    const { cases, isWhole } = readTarget(target);
    // A target with a harness of its own may say nothing but that it failed.
    const failsAlone =
      isWhole &&
      target.lines.some((line) => TARGET_FAILED.test(line)) &&
      !cases.some(({ outcome }) => outcome === "failed");
    return {
      cases: failsAlone ? [...cases, { ...subjectOf(target.path, target), outcome: "failed" as const }] : cases,
      isWhole,
    };
  });
  const problem = reports.every(({ isWhole }) => isWhole)
    ? undefined
    : "cargo's output is cut off: a test binary gave no result";
  return { cases: reports.flatMap(({ cases }) => cases), problem };
}

/** A target may run several batches, as doctests do. */
function readTarget(target: Target): { cases: TestCase[]; isWhole: boolean } {
  const cases: TestCase[] = [];
  let batch: { readonly announced: number; readonly outcomes: [string, Outcome][]; failures: string[] } | undefined;
  let running: string | undefined;
  const printed = new Map(
    Array.from(target.lines.join("\n").matchAll(PRINTED), ([, name, text]) => [name, text?.trim()]),
  );
  const close = (outcomes: readonly [string, Outcome][]) => {
    for (const [name, outcome] of outcomes)
      cases.push({ ...subjectOf(name, target), outcome, detail: printed.get(name) });
    batch = running = undefined;
  };
  for (const line of target.lines) {
    if (!batch) {
      const announced = /^running (\d+) tests?$/.exec(line)?.[1];
      if (announced !== undefined) batch = { announced: Number(announced), outcomes: [], failures: [] };
      continue;
    }
    const { announced, outcomes, failures } = batch;
    const [passed = 0, failed = 0, ignored = 0] = SUMMARY.exec(line)?.slice(1).map(Number) ?? [];
    if (line.startsWith("test result: ") && outcomes.length === announced) close(outcomes);
    // What is printed beside the results can garble their lines, but not the list of failures at the end.
    else if (passed + failed + ignored === announced && announced > 0 && (failed === 0 || failures.length === failed)) {
      const listed = failed === 0 ? [] : failures;
      const others = outcomes.filter(([name, outcome]) => outcome !== "failed" && !listed.includes(name));
      close([...others, ...listed.map((name): [string, Outcome] => [name, "failed"])]);
    } else if (line === "failures:") batch.failures = [];
    else if (/^ {4}\S/.test(line)) failures.push(line.slice(4));
    // Once the announced results are in, what looks like another is a failing test's own output.
    else if (outcomes.length < announced) {
      // What a test's child process prints comes between its name and its result.
      const [, name = running, rest = line] = STARTED.exec(line) ?? [];
      const outcome = OUTCOMES[/^(?:ok$|FAILED\b|ignored\b)/.exec(rest)?.[0] ?? ""];
      running = outcome ? undefined : name;
      if (name !== undefined && outcome) outcomes.push([name, outcome]);
    }
  }
  const isWhole = batch === undefined;
  close(batch?.outcomes ?? []);
  return { cases, isWhole };
}

function subjectOf(name: string, target: Target) {
  const own = name.replace(/ (?:- )?\(line \d+\)$/, "");
  return {
    titles: [target.name, ...(own === name ? name.split("::") : [own])].filter(Boolean),
    id: `${target.path} ${own}`,
    ...(target.path === "docs" && { standsAlone: true }),
  };
}
