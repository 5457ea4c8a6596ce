import type { DeclaredTest } from "../ecosystems/ecosystem.ts";
import { nameOf } from "../evidence/evidence.ts";
import type { TestCase } from "../evidence/test-case.ts";
import { clip, inBackticks } from "../thread/markdown.ts";
import type { OnTheBase } from "./on-the-base.ts";
import type { Trial } from "./trial.ts";

const MAX_GAPS = 10;

/** Says of which tests the runs tell nothing, so that their silence is not taken for a result. */
export function gapsIn({ focus }: Trial, after: readonly TestCase[], { befores }: OnTheBase): string[] {
  const ran = after.filter(({ outcome, isWholeFile }) => outcome !== "skipped" && !isWholeFile).map(nameOf);
  // Reporters decorate names in their own ways, so any that holds the declared one will do.
  const hasRun = ({ name }: DeclaredTest) =>
    ran.some((reported) => name.every((part) => reported.includes(part.trim())));
  const unrun = focus.edited.flatMap(({ path, tests }) => {
    const named = tests.filter(({ isGroup }) => !isGroup);
    if (named.length === 0 || named.some(hasRun)) return [];
    return [
      `The tests that this changes in ${inBackticks(path)} did not run: they are skipped, or the test command (\`checks.test\`) leaves them out`,
    ];
  });
  const lost = [...befores.values()].flatMap(({ lost }) => {
    const [first, ...others] = lost?.tests ?? [];
    if (!first) return [];
    const names = `${inBackticks(clip(nameOf(first), 120))}${others.length > 0 ? ` and ${others.length} more` : ""}`;
    return [`${names} gave no result without the change: the runner ${lost?.run.problem ?? "stopped in their file"}`];
  });
  return [...lost, ...unrun].slice(0, MAX_GAPS);
}
