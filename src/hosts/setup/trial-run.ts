import { CONFIG_PATH, type Config } from "../../config/schema.ts";
import { runChecksOnce } from "../../runner/gather.ts";
import { commitOf } from "../../runner/git.ts";
import type { Finding } from "./diagnose.ts";

const LINES_SHOWN = 12;

type Means = { readonly signal: AbortSignal; onProgress(step: string): void };

/** Runs lint, build and test once, on a copy. Only a run shows whether they give a report. */
export async function diagnoseByRunning(root: string, config: Config, means: Means): Promise<Finding[]> {
  const head = await commitOf(root, "HEAD").catch(() => undefined);
  if (head === undefined)
    return [{ fault: "The checks cannot be tried before the first commit", remedy: "Commit, and run this again." }];
  const { checks, counts } = await runChecksOnce({
    root,
    where: "in-a-copy",
    commits: { head, before: head },
    config,
    ...means,
  });
  if (!checks.some(({ name, outcome }) => name === "test" || (name === "build" && outcome === "failed"))) {
    const isAdvice = config.verdict.minimumEvidence === "supported";
    return [
      {
        fault: "No test command was found, so nothing can be proved",
        remedy: `Set \`checks.test\` in ${CONFIG_PATH}.`,
        isAdvice,
      },
    ];
  }
  const findings = checks
    .filter(({ outcome }) => outcome === "failed")
    .map(({ command, reason, output, remedy }): Finding => {
      const next = remedy
        ? `To mend it, ${remedy.next}.\n${remedy.config ?? ""}`
        : "What fails on the base blocks no pull request, but it can prove nothing.";
      const tail = output.trim().split("\n").slice(-LINES_SHOWN).join("\n").replace(/^/gm, "│ ");
      return {
        fault: `\`${command}\` ${reason}`,
        remedy: `${next.trim()}${output.trim() && `\n${tail}`}`,
        isAdvice: !remedy,
      };
    });
  const isSilent = counts.passed === 0 && findings.every(({ isAdvice }) => isAdvice);
  return isSilent
    ? [
        ...findings,
        {
          fault: "No test passed",
          remedy: `Mend what fails above, add a test, or set \`checks.test\` in ${CONFIG_PATH}.`,
        },
      ]
    : findings;
}
