import { stringify } from "yaml";
import { CONFIG_PATH } from "../config/schema.ts";
import type { Exit } from "../ecosystems/runner.ts";
import { nameOf, type Remedy } from "../evidence/evidence.ts";
import { clip, inBackticks } from "../thread/markdown.ts";
import type { SuiteResult } from "./run-tests.ts";
import type { Trial, TrialStep } from "./trial.ts";

/** The shell found no such program. */
export function isNotFound({ failure }: Exit): boolean {
  return failure === "exited with code 127";
}

/** What would let a run be made, and the lines of config that do it. */
export const remedyFor = {
  timeout: ({ shell }: Trial): Remedy => ({
    next: `end what hangs or, if it only needs longer, raise the limit in \`${CONFIG_PATH}\``,
    config: stringify({ checks: { timeoutMinutes: Math.ceil(2 * shell.timeoutMinutes) } }),
  }),

  install: (): Remedy => ({ next: "make the base's dependencies install where the checks run" }),

  noProgram: (step: TrialStep): Remedy => ({
    next: `install the program that is missing, or name another command in \`${CONFIG_PATH}\``,
    config: configFor(step, step.pkg.commands[step.check]),
  }),

  noReport({ step, run }: SuiteResult): Remedy {
    if (isNotFound(run)) return remedyFor.noProgram(step);
    const last = run.cases.findLast(({ outcome, isWholeFile }) => outcome === "failed" && !isWholeFile);
    if (last) return { next: `mend or skip ${inBackticks(clip(nameOf(last), 120))}, after which the run stops` };
    const install = run.failure === undefined ? "" : "install what the tests need, or ";
    return {
      next: `${install}have the command write JUnit or TAP and name that file in \`${CONFIG_PATH}\``,
      config: configFor(step, { run: step.pkg.commands.test, reports: ["junit.xml"] }),
    };
  },
};

function configFor({ pkg: { path }, check }: TrialStep, value: unknown): string {
  return stringify(
    { checks: path === "." ? { [check]: value } : { packages: [{ path, [check]: value }] } },
    { lineWidth: 0 },
  );
}
