import { type Reading, unreadable } from "../core/problem.ts";
import type { Outcome, TestCase } from "./test-case.ts";

const TARGET =
  /^\s+(?:Running (?:unittests )?(\S+)(?: \(.*?([\w-]+?)(?:-[0-9a-f]{16})?(?:\.exe)?\))?|Doc-tests (\S+))$/;
const RESULT = /^test (.+?)(?: - should panic| - compile(?: fail)?)? \.\.\. (ok|FAILED|ignored)\b/;
const OUTCOMES: { readonly [word: string]: Outcome } = { ok: "passed", FAILED: "failed", ignored: "skipped" };

export function isCargoOutput(text: string): boolean {
  return /^running \d+ tests?\r?$/m.test(text);
}

/** Reads what `cargo test` prints, with standard error merged in. Stable cargo writes no JUnit. */
export function readCargo(text: string): Reading<TestCase[]> {
  const cases: TestCase[] = [];
  let target: { name: string; file?: string } = { name: "" };
  let owed = 0;
  let isOpen = false;
  for (const line of text.split(/\r?\n/)) {
    const [, path, binary, crate] = TARGET.exec(line) ?? [];
    const announced = /^running (\d+) tests?$/.exec(line)?.[1];
    const [, name, word = ""] = RESULT.exec(line) ?? [];
    if (path ?? crate) target = { name: binary ?? `${crate} docs`, file: path?.startsWith("src/") ? undefined : path };
    else if (announced !== undefined && !isOpen) [owed, isOpen] = [Number(announced), true];
    else if (line.startsWith("test result: ") && owed === 0) isOpen = false;
    // Once the announced results are in, what looks like another is a failing test's own output.
    else if (name !== undefined && owed > 0) {
      owed -= 1;
      const titles = [
        target.name,
        ...(name.includes(" (line ") ? [name.replace(/ \(line \d+\)$/, "")] : name.split("::")),
      ];
      cases.push({ titles: titles.filter(Boolean), file: target.file, outcome: OUTCOMES[word] ?? "failed" });
    }
  }
  return isOpen
    ? unreadable("cargo's output is cut off: a test binary gave no result")
    : { value: cases, problems: [] };
}
