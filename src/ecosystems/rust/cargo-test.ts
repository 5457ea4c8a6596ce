import { posix } from "node:path";
import { idsOf, isByName, NO_REPORT, NO_TEST, type Runner, type Selection } from "../runner.ts";
import { type Word, without, words } from "../script.ts";
import { isCargoOutput, readCargo } from "./report.ts";

const PICKS_TARGETS = /^--(?:lib|bins?|tests?|doc|examples?|bench(?:es)?|all-targets)\b/;

export const cargoTest: Runner = {
  name: "cargo test",
  programIn(command) {
    const verb = command[1]?.startsWith("+") ? 2 : 1;
    return command[0] === "cargo" && command[verb] === "test" ? verb + 1 : undefined;
  },
  canSelect: true,
  picksPrograms: true,
  invoke({ args, selection }) {
    const dashes = args.findIndex(({ value }) => value === "--");
    const [own, harness] = dashes < 0 ? [args, []] : [args.slice(0, dashes), args.slice(dashes + 1)];
    const hasTargets = own.some(({ value }) => PICKS_TARGETS.test(value));
    const mayHaveFilter = args.some(({ value }) => !value.startsWith("-"));
    // Cargo names each test binary on standard error, and its tests on standard output.
    const merged: Word = { value: "", text: "2>&1" };
    return {
      args: [
        ...without(own, { switches: /^(?:--(?:no-fail-fast|quiet|verbose)|-q|-v+)$/, options: /^--color$/ }),
        ...words("--no-fail-fast", "--color=never", ...(selection && !hasTargets ? targetsOf(selection) : []), "--"),
        ...without(harness, { switches: /^(?:--(?:no-?capture|quiet)|-q)$/, options: /^--(?:color|format)$/ }),
        ...words(...(selection && isByName(selection, mayHaveFilter) ? filtersOf(selection) : [])),
        merged,
      ],
    };
  },
  read: ({ stdout }) => (isCargoOutput(stdout) ? readCargo(stdout) : NO_REPORT),
  compileErrorsIn: (output) => Array.from(output.matchAll(/^error.*\n\s*--> (\S+\.rs):\d+/gm), ([, path = ""]) => path),
};

function partsOf(selection: Selection): { target: string; name: string }[] {
  return idsOf(selection).map((id) => ({ target: id.slice(0, id.indexOf(" ")), name: id.slice(id.indexOf(" ") + 1) }));
}

/** Each target is a program to link, so only those that hold the tests are built. `--doc` goes with no other. */
function targetsOf(selection: Selection): string[] {
  const targets = [...new Set(partsOf(selection).map(({ target }) => target))];
  if (targets.length === 0) return ["--tests"];
  if (targets.includes("docs")) return targets.length === 1 ? ["--doc"] : [];
  const flags = targets.map((path) => {
    const { dir, name } = posix.parse(path);
    return path === "src/lib.rs" ? "--lib" : dir === "tests" && name !== "main" ? `--test=${name}` : "--tests";
  });
  return [...new Set(flags)];
}

/** rustdoc splits a filter at its spaces, and a doctest's name ends in a line number. */
function filtersOf(selection: Selection): string[] {
  const parts = partsOf(selection);
  if (parts.length === 0) return [NO_TEST];
  const names = parts.map(({ name }) => name.split(" - ").at(-1)?.split(" ")[0] ?? name);
  const isExact = !selection.declared && !parts.some(({ target }) => target === "docs");
  return [...(isExact ? ["--exact"] : []), ...new Set([...names, ...(selection.declared ?? [])])];
}
