import type { Outcome, Report, TestCase } from "../../evidence/test-case.ts";

const TARGET =
  /^\s+(?:Running (?:unittests )?(\S+)(?: \(.*?([\w-]+?)(?:-[0-9a-f]{16})?(?:\.exe)?\))?|Doc-tests (\S+))$/;
const STARTED = /^test (.+?)(?: - should panic| - compile(?: fail)?)? \.\.\. (.*)$/s;
const SUMMARY = /^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored/;
const OUTCOMES: { readonly [word: string]: Outcome } = { ok: "passed", FAILED: "failed", ignored: "skipped" };

export function isCargoOutput(text: string): boolean {
  return /^running \d+ tests?\r?$/m.test(text);
}

/**
 * Reads what `cargo test` prints, with standard error merged in. Stable cargo writes no JUnit. A test's `id` is its
 * target's first file, or `docs`, and its name there.
 */
export function readCargo(text: string): Report {
  const cases: TestCase[] = [];
  let target = { name: "", path: "" };
  let binary: { readonly announced: number; readonly first: number } | undefined;
  let running: string | undefined;
  let hasDied = false;
  for (const line of text.split(/\r?\n/)) {
    const [, path, program, crate] = TARGET.exec(line) ?? [];
    const announced = /^running (\d+) tests?$/.exec(line)?.[1];
    if (path ?? crate) {
      target = { name: program ?? `${crate} docs`, path: path ?? "docs" };
      hasDied ||= binary !== undefined;
      binary = running = undefined;
    } else if (!binary) {
      if (announced !== undefined) binary = { announced: Number(announced), first: cases.length };
    } else if (line.startsWith("test result: ")) {
      if (accountsFor(line, binary.announced, cases.slice(binary.first))) binary = running = undefined;
    }
    // Once the announced results are in, what looks like another is a failing test's own output.
    else if (cases.length - binary.first < binary.announced) {
      // What a test's child process prints comes between its name and its result.
      const [, name = running, rest = line] = STARTED.exec(line) ?? [];
      const outcome = OUTCOMES[/^(?:ok$|FAILED\b|ignored\b)/.exec(rest)?.[0] ?? ""];
      running = outcome ? undefined : name;
      if (name !== undefined && outcome) cases.push({ ...subjectOf(name, target), outcome });
    }
  }
  return { cases, problem: binary || hasDied ? "cargo's output is cut off: a test binary gave no result" : undefined };
}

/** A result's line may be garbled by what is printed beside it. That is harmless while no failure goes unseen. */
function accountsFor(summary: string, announced: number, seen: readonly TestCase[]): boolean {
  const [passed = 0, failed = 0, ignored = 0] = SUMMARY.exec(summary)?.slice(1).map(Number) ?? [];
  const isEveryFailureSeen = seen.filter(({ outcome }) => outcome === "failed").length === failed;
  return seen.length === announced || (passed + failed + ignored === announced && isEveryFailureSeen);
}

function subjectOf(name: string, target: { name: string; path: string }) {
  const own = name.replace(/ (?:- )?\(line \d+\)$/, "");
  return {
    titles: [target.name, ...(own === name ? name.split("::") : [own])].filter(Boolean),
    id: `${target.path} ${own}`,
  };
}
