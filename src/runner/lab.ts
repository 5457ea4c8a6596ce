import { lstat, realpath, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { File } from "../core/repo.ts";
import { languageOf } from "../ecosystems/languages.ts";
import { prepareFor, type Result } from "./after-run.ts";
import { type Rewind, withRewind } from "./rewind.ts";
import { inRun, quietly } from "./run-step.ts";
import type { SuiteResult } from "./run-tests.ts";
import type { Snapshot } from "./snapshot.ts";
import type { Trial } from "./trial.ts";

/** Where the change's tests are run on altered versions of its code. */
export type Lab = {
  readonly trial: Trial;
  /** Runs `work` with these files in place and built, and leaves nothing of it behind. Nothing, if the build breaks. */
  with<T>(
    files: readonly File[],
    suites: readonly SuiteResult[],
    work: (trial: Trial) => Promise<T>,
  ): Promise<T | undefined>;
};

export function withLab<T>(
  trial: Trial,
  snapshot: Snapshot,
  results: readonly Result[],
  use: (lab: Lab) => Promise<T>,
): Promise<T> {
  const labOn = (rewind: Rewind): Lab => ({
    trial,
    with: (files, suites, work) =>
      inRun(quietly(trial), async (open) => {
        // What a link leads to may lie outside the checkout.
        for (const file of files) {
          const { path } = file;
          const text = (!trial.isTestFile(path) && languageOf(path)?.unchecked?.(file)) || file.text;
          const place = join(trial.root, path);
          if ((await realpath(place).catch(() => undefined)) === place && (await lstat(place)).isFile())
            await writeFile(place, text);
        }
        return (await prepareFor(open, results, suites)) ? work(open) : undefined;
      }).finally(rewind.reset),
  });
  return withRewind(snapshot, (rewind) => use(labOn(rewind)));
}
