import type { Config } from "../../config/schema.ts";
import type { Change } from "../../core/change.ts";
import {
  CHECK_NAMES,
  type CheckRun,
  type Evidence,
  type EvidenceState,
  isBlocking,
  nameOf,
} from "../../evidence/evidence.ts";
import { clip, inBackticks } from "../../thread/markdown.ts";
import { fingerprintOf, namesOf } from "./fingerprint.ts";
import { type Blocker, NOT_RUN, type Submission } from "./types.ts";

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
  return [...spec, ...evidenceBlockers(found, config)];
}

export function evidenceBlockers(found: EvidenceState, config: Config): Found[] {
  if (found.state === "found") return checkBlockers(found.evidence, config);
  return [{ id: "evidence", text: found.reason, next: found.next, isWaiting: found.state === "waiting" }];
}

/** What fails on the base too, and the tests that gave no result. Neither blocks, and the latter matter only where no other test has told anything. */
export function notesOn({ checks, tests, gaps = [], unparsed = [] }: Evidence, hasAResult: boolean): string[] {
  const names = tests.filter(({ failsAtBase }) => failsAtBase).map((test) => ({ path: clip(nameOf(test), 120) }));
  const flaky = tests.filter(({ isFlaky }) => isFlaky).map((test) => ({ path: clip(nameOf(test), 120) }));
  const steps = checks
    .filter(({ failsAtBase, name, remedy }) => failsAtBase && (remedy || name !== "test" || names.length === 0))
    .map(({ command, reason, remedy }) =>
      remedy
        ? `${inBackticks(command)} could not be run, with this change or without it: it ${reason}`
        : `${inBackticks(command)} was already failing without this change: it ${reason}`,
    );
  return [
    ...steps,
    ...(names.length > 0 ? [`Already failing without this change: ${namesOf(names)}`] : []),
    ...(flaky.length > 0 ? [`Both passed and failed on the same code: ${namesOf(flaky)}`] : []),
    ...(hasAResult || checks.some(isBlocking) ? [] : gaps),
    ...(unparsed.length > 0
      ? [
          `There is no grammar for ${namesOf(unparsed.map((path) => ({ path })))}, so no run altered the code there. For a language that is new here, run \`throughline init\` again`,
        ]
      : []),
  ];
}

function checkBlockers({ checks, counts, tests }: Evidence, config: Config): Found[] {
  const blockerOf = (id: string, failed: readonly CheckRun[]): Found[] => {
    const [first] = failed;
    if (!first) return [];
    const text = failed.map(({ command, reason }) => `${inBackticks(command)} ${reason}`).join("; ");
    const { next = `make the ${first.name} step pass`, config: lines } = first.remedy ?? {};
    return [{ id, text, next, config: lines, output: failed.map(({ output }) => output).join("\n") }];
  };
  const blocking = checks.filter(isBlocking);
  const failures = [
    ...CHECK_NAMES.flatMap((name) =>
      blockerOf(
        name,
        blocking.filter((check) => check.name === name && !check.remedy),
      ),
    ),
    ...blockerOf(
      NOT_RUN,
      blocking.filter(({ remedy }) => remedy),
    ),
  ];
  const hasTestStep = checks.some(({ name }) => name === "test");
  if (failures.some(({ id }) => id === "test" || id === NOT_RUN)) return failures;
  const isAfterBuild = failures.some(({ id }) => id === "build");
  const failing = tests.filter(({ after }) => after === "failed");
  const isExcused = failing.length > 0 && failing.every(({ failsAtBase }) => failsAtBase);
  if (counts.failed > 0 && !isExcused && !isAfterBuild)
    return [...failures, { id: "test", text: `${counts.failed} tests fail`, next: "make them pass" }];
  if (hasTestStep ? counts.passed > 0 : !isAfterBuild && config.verdict.minimumEvidence === "supported")
    return failures;
  const next = isAfterBuild
    ? "let the tests run"
    : "add a test, and set `checks.test` if the test command is not detected";
  return [
    ...failures,
    { id: "test", text: isAfterBuild ? "Tests that need the build did not run" : "No test ran", next },
  ];
}
