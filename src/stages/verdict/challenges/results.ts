import { hashOf } from "../../../thread/hash.ts";
import { inBackticks } from "../../../thread/markdown.ts";
import type { Blocker, Challenged, Counterexample, Judgement } from "../types.ts";

export function withChallenges(criterion: Judgement, challenged: Challenged | undefined): Judgement {
  const found = challenged?.counterexamples.find(({ tag }) => tag === criterion.tag);
  if (!found) return criterion;
  const next = `make ${inBackticks(found.input)} give ${inBackticks(found.expected)}`;
  return { ...criterion, result: "failed", isMet: false, basis: describe(found), next, provedBy: undefined };
}

export function blockersOf({ counterexamples, awaited, missed }: Challenged): Blocker[] {
  const reproduced = counterexamples.filter(({ tag }) => tag === undefined);
  const [first] = reproduced;
  const text = "The change passes its own tests, and is now being put to some that its author did not write";
  return [
    ...(first
      ? [
          {
            id: "finding",
            text: `A test reproduces the review's major finding: ${describe(first)}`,
            next: "mend that",
            fingerprint: hashOf(reproduced.map(({ id }) => id)),
          },
        ]
      : []),
    ...(awaited.length > 0
      ? [
          {
            id: "challenges",
            text,
            next: "wait for the checks to run again",
            isWaiting: true,
            fingerprint: hashOf(awaited.map(({ id }) => id)),
          },
        ]
      : []),
    ...(missed.length > 0
      ? [
          {
            id: "unchallenged",
            text: "Challenges were written for this change, but the checks did not run them",
            next: "run the checks again",
            fingerprint: hashOf(missed.map(({ id }) => id)),
          },
        ]
      : []),
  ];
}

function describe({ input, expected, actual, isStale }: Counterexample): string {
  const result = `${inBackticks(actual)}, and not ${inBackticks(expected)}`;
  return isStale
    ? `${inBackticks(input)} gave ${result}, and the test that showed it no longer runs`
    : `${inBackticks(input)} gives ${result}`;
}
