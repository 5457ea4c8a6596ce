import type { Config } from "../../config/schema.ts";
import type { Change } from "../../core/change.ts";
import { CHECK_NAMES, type Evidence } from "../../evidence/evidence.ts";
import { inBackticks } from "../../thread/markdown.ts";
import { fingerprintOf, namesOf } from "./fingerprint.ts";
import type { Blocker, Submission } from "./types.ts";

type Found = Omit<Blocker, "fingerprint">;

/** What keeps the criteria from being judged at all: a diff or a contract that cannot be read, no evidence, or checks that fail. */
export function structuralBlockers(submission: Submission, unread: readonly Change[], config: Config): Blocker[] {
  const fingerprint = fingerprintOf(submission.changes);
  return [...diffBlockers(submission, unread), ...contractBlockers(submission, config)].map((blocker) => ({
    ...blocker,
    fingerprint,
  }));
}

function diffBlockers({ isDiffComplete }: Submission, unread: readonly Change[]): Found[] {
  if (!isDiffComplete)
    return [{ id: "diff", text: "GitHub lists only a part of the changed files", next: "split the change" }];
  return unread.length === 0
    ? []
    : [
        {
          id: "diff",
          text: `The change to ${namesOf(unread)} cannot be read: it is too large, or no text`,
          next: "move it to another pull request",
        },
      ];
}

function contractBlockers({ contract, lacksRequiredContract }: Submission, config: Config): Found[] {
  if (lacksRequiredContract)
    return [
      {
        id: "no-contract",
        text: "This repository requires a contract, and this closes no tracked issue",
        next: "close a task or a goal by keyword in the body",
      },
    ];
  if (!contract) return [];
  const { faults, evidence: found } = contract;
  const spec =
    faults.length > 0
      ? [
          {
            id: "spec",
            text: faults.join("; "),
            next: "get its spec merged, or its criteria approved",
            isWaiting: true,
          },
        ]
      : [];
  if (found.state === "found") return [...spec, ...checkBlockers(found.evidence, config)];
  return [...spec, { id: "evidence", text: found.reason, next: found.next, isWaiting: found.state === "waiting" }];
}

function checkBlockers({ checks, counts }: Evidence, config: Config): Found[] {
  const failures = CHECK_NAMES.flatMap((name) => {
    const failed = checks.filter((check) => check.name === name && check.outcome !== "passed");
    const text = failed.map(({ command, reason }) => `${inBackticks(command)} ${reason}`).join("; ");
    return failed.length === 0
      ? []
      : [{ id: name, text, next: `make the ${name} step pass`, output: failed.map(({ output }) => output).join("\n") }];
  });
  const hasTestStep = checks.some(({ name }) => name === "test");
  if (failures.some(({ id }) => id === "test")) return failures;
  if (counts.failed > 0)
    return [...failures, { id: "test", text: `${counts.failed} tests fail`, next: "make them pass" }];
  const isAfterBuild = failures.some(({ id }) => id === "build");
  if (!isAfterBuild && (hasTestStep ? counts.passed > 0 : config.verdict.minimumEvidence === "supported"))
    return failures;
  const next = isAfterBuild
    ? "let the tests run"
    : "add a test, and set `checks.test` if the test command is not detected";
  return [
    ...failures,
    { id: "test", text: isAfterBuild ? "Tests that need the build did not run" : "No test ran", next },
  ];
}
