import type { Ports } from "../../../config/ports.ts";
import type { Challenge, EventOf } from "../../../core/events.ts";
import type { Evidence } from "../../../evidence/evidence.ts";
import { namesIn } from "../../../spec/code-names.ts";
import { wordingOf } from "../../../spec/criteria.ts";
import { hashOf } from "../../../thread/hash.ts";
import { inBackticks } from "../../../thread/markdown.ts";
import type { Diff } from "../diffs.ts";
import { fingerprintOf } from "../fingerprint.ts";
import type { Blocker, Challenged, Counterexample, Finding, Judgement, Submission } from "../types.ts";
import { exampleIn } from "./literal.ts";
import { counterexamplesAmong } from "./rule.ts";
import { type Claim, writeChallenges } from "./write.ts";

const MAX_KEPT = 24;

type Record = EventOf<"challenges">;

type Standing = {
  readonly criteria: readonly Judgement[];
  readonly findings: readonly Finding[];
  readonly sources: readonly Diff[];
  /** By its tests alone. Until then, new challenges would only cost a call and a run. */
  readonly wouldPass: boolean;
};

/** Rules on the challenges that have run, and has new ones written for what has had none. */
export async function challenge(
  submission: Submission,
  standing: Standing,
  ports: Ports,
): Promise<Challenged | undefined> {
  const { contract, challenging, head, changes } = submission;
  if (!challenging || contract?.evidence.state !== "found") return undefined;
  const { evidence, run } = contract.evidence;
  const { criteria, sources } = standing;
  const earlier = challenging.earlier ?? { type: "challenges", asked: {}, list: [] };
  const outcomeOf = ({ id }: Challenge) => evidence.challenges?.find((one) => one.id === id);
  const kept = earlier.list.filter(({ tag, subject }) => !tag || criteria.some((one) => subjectOf(one) === subject));
  const failures = kept.flatMap((one) =>
    outcomeOf(one)?.outcome === "failed" ? [{ ...one, output: outcomeOf(one)?.output ?? "" }] : [],
  );
  const counterexamples = await counterexamplesAmong(
    failures,
    criteria.map(({ text }) => text),
    ports.ask,
  );

  // A push that keeps a challenge from loading does not get rid of it: its claim is challenged anew.
  const diff = fingerprintOf(changes);
  const isLost = (one: Challenge) => outcomeOf(one)?.outcome === "unloaded" && earlier.asked[one.subject] !== diff;
  const mayWrite =
    standing.wouldPass && challenging.mayRun && evidence.challenges !== undefined && counterexamples.length === 0;
  const claims = (mayWrite ? claimsIn(standing, evidence, ports.usesModel) : []).filter(
    ({ subject }) => earlier.asked[subject] === undefined || kept.some((one) => one.subject === subject && isLost(one)),
  );
  const firstNumber = Math.max(0, ...earlier.list.map(({ number }) => number)) + 1;
  const written =
    claims.length > 0
      ? await writeChallenges(
          claims,
          firstNumber,
          { head, changed: changes.map(({ path }) => path), sources, examples: challenging.examples },
          ports,
        )
      : [];
  const list = [
    ...kept.filter((one) => !(isLost(one) && claims.some(({ subject }) => subject === one.subject))),
    ...written,
  ].slice(-MAX_KEPT);

  // A run that was started again for them, and still has not run them, never will.
  const unrun = list.filter((one) => !outcomeOf(one));
  const wasTried = written.length === 0 && !!run && earlier.after?.id === run.id && earlier.after.attempt < run.attempt;
  const awaited = mayWrite && !wasTried ? unrun : [];
  const record: Record = {
    ...{ type: "challenges", list, after: awaited.length > 0 ? run : earlier.after },
    asked: { ...earlier.asked, ...Object.fromEntries(claims.map(({ subject }) => [subject, diff])) },
  };
  const count = (outcome: string) => list.filter((one) => outcomeOf(one)?.outcome === outcome).length;
  return {
    ...{ record, counterexamples, awaited },
    tally: {
      passed: count("passed"),
      unfair: failures.length - counterexamples.length,
      unloaded: count("unloaded"),
      unrun: unrun.length - awaited.length,
    },
  };
}

function subjectOf(criterion: Judgement): string {
  return `${criterion.tag} ${wordingOf(criterion)}`;
}

function subjectOfFinding({ path, message }: Finding): string {
  return hashOf([path, message]);
}

function claimsIn({ criteria, findings }: Standing, { probes = [] }: Evidence, usesModel: boolean): Claim[] {
  // Without a model the criterion's own words are run, so they may call nothing but the product.
  const callsTheProduct = (text: string) =>
    !!exampleIn(text) &&
    probes.some(({ names, defined }) => defined.length > 0 && names.join() === namesIn(text).join());
  const proved = criteria.flatMap((criterion) => {
    const { tag, text, kind, result, basis, doubtedProof, provedBy: [beside] = [] } = criterion;
    const isOpen = beside && kind === "new" && result === "proved" && (usesModel || callsTheProduct(text));
    return isOpen ? [{ subject: subjectOf(criterion), tag, claim: text, doubt: doubtedProof && basis, beside }] : [];
  });
  const [beside] = criteria.flatMap(({ provedBy = [] }) => provedBy);
  const suspected = findings.filter(({ axis, isMajor, isGating }) => axis === "functional" && isMajor && !isGating);
  return [
    ...proved,
    ...(beside ? suspected.map((one) => ({ subject: subjectOfFinding(one), claim: one.message, beside })) : []),
  ];
}

export function withChallenges(criterion: Judgement, challenged: Challenged | undefined): Judgement {
  const found = challenged?.counterexamples.find(({ tag }) => tag === criterion.tag);
  if (!found) return criterion;
  const next = `make ${inBackticks(found.input)} give ${inBackticks(found.expected)}`;
  return { ...criterion, result: "failed", isMet: false, basis: describe(found), next, provedBy: undefined };
}

export function blockersOf({ counterexamples, awaited }: Challenged): Blocker[] {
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
  ];
}

function describe({ input, expected, actual }: Counterexample): string {
  return `${inBackticks(input)} gives ${inBackticks(actual)}, and not ${inBackticks(expected)}`;
}
