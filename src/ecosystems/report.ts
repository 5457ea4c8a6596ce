import { readJUnit } from "../evidence/junit.ts";
import { readTap } from "../evidence/tap.ts";
import type { Report } from "../evidence/test-case.ts";
import { ECOSYSTEMS } from "./index.ts";
import { type Runner, readEach } from "./runner.ts";

export const MAX_REPORT_BYTES = 200_000_000;

/** Reads a test report by its content, whatever its file is called. */
export function readReport(text: string): Report {
  const start = text.trimStart().charAt(0);
  if (start === "") return { cases: [], problem: "the report is empty" };
  if (start === "<") return readJUnit(text);
  const format = ECOSYSTEMS.flatMap(({ reportFormats = [] }) => reportFormats).find(({ recognizes }) =>
    recognizes(text),
  );
  return format ? format.read(text) : readTap(text);
}

/** A command that is run as it stands, and writes these reports or, with none, prints one. */
export function anyRunner(globs: readonly string[]): Runner {
  return {
    name: "the test command",
    programIn: () => undefined,
    canSelect: false,
    invoke: ({ args }) => ({ args, reports: globs }),
    read({ reports, stdout }) {
      if (globs.length > 0 && reports.length === 0)
        return { cases: [], problem: `wrote no report at ${globs.join(", ")}` };
      const { cases, problem } = readEach(globs.length > 0 ? reports : [stdout], readReport);
      if (problem === undefined) return { cases };
      const isUnknown = globs.length === 0 && cases.length === 0;
      return { cases, problem: isUnknown ? "gave no report" : `gave a report that cannot be read (${problem})` };
    },
  };
}
