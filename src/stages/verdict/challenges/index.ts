import type { Ports } from "../../../config/ports.ts";
import type { Challenge } from "../../../core/events.ts";
import type { Evidence } from "../../../evidence/evidence.ts";
import { namesIn } from "../../../spec/code-names.ts";
import { wordingOf } from "../../../spec/criteria.ts";
import { hashOf } from "../../../thread/hash.ts";
import type { Diff } from "../diffs.ts";
import { fingerprintOf } from "../fingerprint.ts";
import type { Challenged, Finding, Judgement, Submission } from "../types.ts";
import { exampleIn } from "./literal.ts";
import { counterexamplesAmong } from "./rule.ts";
import { type Claim, writeChallenges } from "./write.ts";

const MAX_KEPT = 24;
/** The first may have begun before the challenges could be read. */
const MAX_RERUNS = 2;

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
  const runOf = ({ id }: Challenge) => evidence.challenges?.find((one) => one.id === id);
  const outcomeOf = (one: Challenge) => runOf(one)?.outcome;
  const kept = earlier.list
    .filter(({ tag, subject }) => !tag || criteria.some((one) => subjectOf(one) === subject))
    .map((one) => (one.found && outcomeOf(one) === "unloaded" ? besideItsProof(one, criteria) : one));
  const failures = kept.flatMap((one) =>
    outcomeOf(one) === "failed" ? [{ ...one, output: runOf(one)?.output ?? "" }] : [],
  );
  const fair = await counterexamplesAmong(
    failures,
    criteria.map(({ text }) => text),
    ports.ask,
  );
  const hasResult = (one: Challenge) => outcomeOf(one) === "passed" || outcomeOf(one) === "failed";
  const ruled = kept.map((one) => (hasResult(one) ? { ...one, found: fair.get(one.id) } : one));

  // A push that keeps a challenge from loading does not get rid of it: its claim is challenged anew.
  const diff = fingerprintOf(changes);
  const isLost = (one: Challenge) => !one.found && outcomeOf(one) === "unloaded" && earlier.asked[one.subject] !== diff;
  const mayRun = standing.wouldPass && challenging.mayRun && evidence.challenges !== undefined;
  const all = mayRun ? claimsIn(standing, evidence, ports.usesModel) : [];
  const claims = all.filter(
    ({ subject }) =>
      earlier.asked[subject] === undefined || ruled.some((one) => one.subject === subject && isLost(one)),
  );
  const firstNumber = Math.max(0, ...earlier.list.map(({ number }) => number)) + 1;
  const material = { head, changed: changes.map(({ path }) => path), sources, examples: challenging.examples };
  const written = claims.length > 0 ? await writeChallenges(claims, firstNumber, material, ports) : [];
  const list = newestOf([
    ...ruled.filter((one) => !(isLost(one) && claims.some(({ subject }) => subject === one.subject))),
    ...written,
  ]);

  const unrun = mayRun ? list.filter((one) => !outcomeOf(one)) : [];
  const isAskedAgain =
    earlier.after?.id === run?.id && unrun.every(({ id }) => earlier.list.some((one) => one.id === id));
  const after = isAskedAgain || unrun.length === 0 ? earlier.after : run;
  const wasTried = !!run && !!after && run.attempt - after.attempt >= MAX_RERUNS;
  const awaited = wasTried ? [] : unrun;
  const count = (outcome: string) => list.filter((one) => outcomeOf(one) === outcome).length;
  return {
    record: {
      ...{ type: "challenges", list, after },
      asked: { ...earlier.asked, ...Object.fromEntries(claims.map(({ subject }) => [subject, diff])) },
    },
    counterexamples: list.flatMap((one) => {
      const { id, tag, subject, path, code, found } = one;
      const isStale = !hasResult(one) || undefined;
      return found && !awaited.includes(one) ? [{ id, tag, subject, path, code, ...found, isStale }] : [];
    }),
    awaited,
    run,
    missed: wasTried ? unrun : [],
    tally: {
      passed: count("passed"),
      unfair: failures.length - fair.size,
      unloaded: count("unloaded"),
      untried: all.filter(({ subject }) => !list.some((one) => one.subject === subject)).length,
    },
  };
}

/** Its file may have been renamed. */
function besideItsProof(challenge: Challenge, criteria: readonly Judgement[]): Challenge {
  const own = criteria.filter(({ tag }) => tag === (challenge.tag ?? tag));
  const files = own.flatMap(({ provedBy = [] }) => provedBy.flatMap(({ file }) => file ?? []));
  const [path] = files;
  return path === undefined || files.includes(challenge.path)
    ? challenge
    : { ...challenge, path, id: hashOf([path, challenge.code]) };
}

/** A record has room for only so many. One that has found a fault is never the one to go. */
function newestOf(list: readonly Challenge[]): Challenge[] {
  const surplus = list.filter(({ found }) => !found).slice(0, Math.max(0, list.length - MAX_KEPT));
  return list.filter((one) => !surplus.includes(one));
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
