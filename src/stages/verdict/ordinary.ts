import type { Ports } from "../../config/ports.ts";
import { orFault, UserError } from "../../core/errors.ts";
import type { Evidence } from "../../evidence/evidence.ts";
import { listingOf, silencedTestsIn, turnedIn } from "../../evidence/report.ts";
import { evidenceBlockers, notesOn } from "./blockers.ts";
import { dueWorkOf } from "./due-work.ts";
import { fingerprintOf } from "./fingerprint.ts";
import { judge, settled } from "./judge.ts";
import { guardOldTests } from "./old-tests.ts";
import { count } from "./report-wording.ts";
import type { Blocker, Judgement, Ordinary, Submission, Verdict } from "./types.ts";

/** A change with no contract meets the guards, and gets a report. Nothing in that blocks unless the config says so. */
export async function judgeOrdinary(submission: Submission, ordinary: Ordinary, ports: Ports): Promise<Verdict> {
  const guarded = await judge(submission, ports);
  const evidence = ordinary.evidence.state === "found" ? ordinary.evidence.evidence : undefined;
  const isBinding = ports.config.pullReport === "binding";
  const fingerprint = fingerprintOf(submission.changes);
  const failures = evidenceBlockers(ordinary.evidence, ports.config).map((one) => ({ ...one, fingerprint }));
  const isSound = evidence !== undefined && failures.length === 0;
  const untested = isSound && ordinary.claimsAFix ? untestedFix(evidence, fingerprint) : [];
  const old = guardOldTests(evidence?.oldTests ?? [], []);
  const { blockers, waivers } = settled(
    [...(isBinding || ordinary.mustPassChecks ? failures : []), ...(isBinding ? [...old.blockers, ...untested] : [])],
    submission.acceptances,
  );
  const all = [...guarded.blockers, ...blockers];
  const silenced = guardOldTests(evidence ? silencedTestsIn(evidence) : [], []).blockers.map((one) => ({
    ...one,
    next: "see whether the old behaviour was meant to go, and restore it if not",
  }));
  return {
    ...guarded,
    state: all.some(({ isWaiting }) => isWaiting) ? "pending" : all.length > 0 ? "failure" : "neutral",
    blockers: all,
    waivers: [...guarded.waivers, ...waivers],
    mutants: evidence?.mutants,
    turned: evidence && turnedIn(evidence),
    report: {
      evidence: ordinary.evidence,
      failures: isBinding || ordinary.mustPassChecks ? [] : failures,
      concerns: isBinding ? [] : [...silenced, ...untested],
      notes: [
        ...(evidence ? notesOn(evidence, listingOf(evidence).redToGreen.length + silenced.length > 0) : []),
        ...old.warnings,
      ],
      advice: isSound ? await adviceOn(submission, ordinary, ports) : [],
    },
  };
}

function untestedFix(evidence: Evidence, fingerprint: string): Blocker[] {
  const { redToGreen, unloadedBefore, passedBefore } = listingOf(evidence);
  const isUntested = redToGreen.length + unloadedBefore.length === 0 && passedBefore.length > 0;
  if (!isUntested || !evidence.changesProduct || evidence.gaps?.length) return [];
  const text = `This is offered as a fix, but its ${count(passedBefore.length, "new test")} would pass without it`;
  return [{ id: "untested", text, next: "make a test assert what only the fix does", fingerprint }];
}

/** Advice must not hold a pull request up, so where the model cannot be asked, tags alone tie tests to criteria. */
async function adviceOn(
  submission: Submission,
  { listed, evidence }: Ordinary,
  ports: Ports,
): Promise<readonly Judgement[]> {
  if (listed.length === 0) return [];
  const asIfBound = {
    ...submission,
    challenging: undefined,
    contract: { ...dueWorkOf([]), due: listed, evidence },
  };
  const read = submission.mayAskModel ? await orFault(judge(asIfBound, ports)) : undefined;
  return (read && !(read instanceof UserError) ? read : await judge(asIfBound, ports.withoutModel())).criteria;
}
