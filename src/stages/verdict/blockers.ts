import type { EvidenceState } from "../../evidence/evidence.ts";
import { inBackticks } from "../../thread/markdown.ts";
import { fingerprintOf } from "./fingerprint.ts";
import type { Blocker, Submission } from "./types.ts";

/** What keeps the criteria from being judged at all: no contract to read, no evidence, or checks that fail. */
export function structuralBlockers(submission: Submission): Blocker[] {
  const fingerprint = fingerprintOf(submission.changes);
  return [...diffBlockers(submission), ...contractBlockers(submission)].map((blocker) => ({ ...blocker, fingerprint }));
}

type Found = Omit<Blocker, "fingerprint">;

function diffBlockers({ isDiffComplete }: Submission): Found[] {
  return isDiffComplete
    ? []
    : [{ id: "diff", text: "GitHub lists only a part of the changed files", next: "split the change" }];
}

function contractBlockers({ contract }: Submission): Found[] {
  if (!contract) return [];
  const spec = { id: "spec", text: contract.faults.join("; "), next: "get a valid spec merged", isWaiting: true };
  return [...(contract.faults.length > 0 ? [spec] : []), ...evidenceBlockers(contract.evidence)];
}

function evidenceBlockers(found: EvidenceState): Found[] {
  if (found.state !== "found") {
    return [{ id: "evidence", text: found.reason, next: found.next, isWaiting: found.state === "waiting" }];
  }
  const { checks, counts } = found.evidence;
  const failures = checks
    .filter(({ outcome }) => outcome !== "passed")
    .map(({ name, command, reason, output }) => ({
      id: name,
      text: `${inBackticks(command)} ${reason}`,
      next: `make the ${name} step pass`,
      output,
    }));
  if (failures.some(({ id }) => id === "test")) return failures;
  if (counts.failed > 0)
    return [...failures, { id: "test", text: `${counts.failed} tests fail`, next: "make them pass" }];
  if (checks.some(({ name }) => name === "test") && counts.passed > 0) return failures;
  const isAfterBuild = failures.some(({ id }) => id === "build");
  const next = isAfterBuild
    ? "let the tests run"
    : "add a test, and set `checks.test` if the test command is not detected";
  return [...failures, { id: "test", text: "No test ran", next }];
}
