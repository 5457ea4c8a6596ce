import type { Outcome, Report, TestCase } from "../../evidence/test-case.ts";

const TARGET =
  /^\s+(?:Running (?:unittests )?(\S+)(?: \(.*?([\w-]+?)(?:-[0-9a-f]{16})?(?:\.exe)?\))?|Doc-tests (\S+))$/;
const RESULT = /^test (.+?)(?: - should panic| - compile(?: fail)?)? \.\.\. (ok|FAILED|ignored)\b/;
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
  let [owed, isOpen, hasDied] = [0, false, false];
  for (const line of text.split(/\r?\n/)) {
    const [, path, binary, crate] = TARGET.exec(line) ?? [];
    const announced = /^running (\d+) tests?$/.exec(line)?.[1];
    const [, name, word = ""] = RESULT.exec(line) ?? [];
    if (path ?? crate) {
      target = { name: binary ?? `${crate} docs`, path: path ?? "docs" };
      hasDied ||= isOpen;
      isOpen = false;
    } else if (announced !== undefined && !isOpen) [owed, isOpen] = [Number(announced), true];
    else if (line.startsWith("test result: ") && owed === 0) isOpen = false;
    // Once the announced results are in, what looks like another is a failing test's own output.
    else if (name !== undefined && owed > 0) {
      owed -= 1;
      const own = name.replace(/ (?:- )?\(line \d+\)$/, "");
      const titles = [target.name, ...(own === name ? name.split("::") : [own])].filter(Boolean);
      cases.push({ titles, id: `${target.path} ${own}`, outcome: OUTCOMES[word] ?? "failed" });
    }
  }
  return { cases, problem: isOpen || hasDied ? "cargo's output is cut off: a test binary gave no result" : undefined };
}
