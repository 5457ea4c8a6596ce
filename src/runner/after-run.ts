import type { CheckName, CheckRun } from "../evidence/evidence.ts";
import type { BeforeRun } from "./before-run.ts";
import type { AfterRun } from "./compare.ts";
import type { Package } from "./detect.ts";
import { repeatTests, runTests } from "./run-tests.ts";
import { type Exit, runCommand } from "./shell.ts";
import { shellIn, type Trial } from "./trial.ts";

/** A lint failure does not stop the rest, so that one push can mend it all. A failed build leaves nothing to test. */
export async function runAfter(
  trial: Trial,
  pkg: Package,

  before: BeforeRun | undefined,
): Promise<AfterRun & { checks: CheckRun[] }> {
  const shell = shellIn(trial, pkg);
  const checks: CheckRun[] = [];
  const check = async <T extends Exit>(name: CheckName, run: string, start: () => Promise<T>) => {
    const command = pkg.path === "." ? run : `cd ${pkg.path} && ${run}`;
    trial.onProgress(command);
    const exit = await start();
    const { failure, output } = exit;
    checks.push({
      name,
      command,
      ...(failure === undefined
        ? { outcome: "passed", reason: "", output: "" }
        : { outcome: "failed", reason: failure, output }),
    });
    return exit;
  };

  const { lint, build, test } = pkg;
  if (lint) await check("lint", lint, () => runCommand(lint, shell));
  const built = build ? await check("build", build, () => runCommand(build, shell)) : undefined;
  if (!test || built?.failure !== undefined) return { checks, cases: [], repeats: [] };

  const { cases, failure } = await check("test", test.run, () => runTests(test, shell));
  const again = failure === undefined ? before?.again : undefined;
  const repeats = again ? await repeatTests(test, shell, again.selection) : [];
  return { checks, cases, repeats };
}
