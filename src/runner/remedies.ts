import { stringify } from "yaml";
import { CONFIG_PATH } from "../config/schema.ts";
import type { Remedy } from "../evidence/evidence.ts";
import type { SuiteResult } from "./run-tests.ts";
import type { Trial } from "./trial.ts";

/** What the shell exits with when it finds no such program. */
const NOT_FOUND = "exited with code 127";

/** What would let a run be made, and the lines of config that do it. */
export const remedyFor = {
  timeout: ({ shell }: Trial): Remedy => ({
    next: `end what hangs or, if it only needs longer, raise the limit in \`${CONFIG_PATH}\``,
    config: stringify({ checks: { timeoutMinutes: Math.ceil(2 * shell.timeoutMinutes) } }),
  }),

  install: (): Remedy => ({ next: "make the base's dependencies install where the checks run" }),

  noReport({ step, run }: SuiteResult): Remedy {
    const { path, commands } = step.pkg;
    const isMissing = run.failure === NOT_FOUND;
    const test = isMissing ? commands.test : { run: commands.test, reports: ["junit.xml"] };
    const install = isMissing ? "install the program that is missing" : "install what the tests need";
    const name = isMissing
      ? "name another command"
      : "have the command write JUnit or TAP and name that file as `checks.test.reports`";
    return {
      next: `${run.failure === undefined ? "" : `${install}, or `}${name} in \`${CONFIG_PATH}\``,
      config: stringify({ checks: path === "." ? { test } : { packages: [{ path, test }] } }, { lineWidth: 0 }),
    };
  },
};
