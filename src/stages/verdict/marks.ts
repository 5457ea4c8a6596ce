import type { Change } from "../../core/change.ts";
import type { Annotation, WantedReview } from "../../core/wanted.ts";
import { type Evidence, MAX_UNNOTICED, nameOf, UNNOTICED } from "../../evidence/evidence.ts";
import { silencedTestsIn } from "../../evidence/report.ts";
import { hashOf } from "../../thread/hash.ts";
import { md, plain } from "../../thread/safe-text.ts";
import { linesOf } from "./diffs.ts";
import { fateInWords } from "./old-tests.ts";
import type { Verdict } from "./types.ts";
import { findingLabel } from "./wording.ts";

export function annotationsOf({ criteria, appraisal, mutants, report }: Verdict): Annotation[] {
  const broken = report?.evidence.state === "found" ? brokenTestMarks(report.evidence.evidence) : [];
  const unmet = criteria.flatMap((criterion) => {
    const { isMet, place, basis } = criterion;
    return isMet || !place ? [] : [{ ...place, isBlocking: true, message: `${criterion.tag}: ${basis}` }];
  });
  const findings = (appraisal?.findings ?? []).map((finding) => ({
    ...finding,
    isBlocking: finding.isGating && finding.isMajor,
  }));
  const unnoticed = (mutants?.unnoticed ?? [])
    .slice(0, MAX_UNNOTICED)
    .map(({ change, ...place }) => ({ ...place, isBlocking: false, message: `${UNNOTICED}: ${change}` }));
  return [...unmet, ...broken, ...findings, ...unnoticed].map(({ path, line = 1, isBlocking, message }) => ({
    path,
    line,
    isBlocking,
    message: plain(message, 600),
  }));
}

/** The line of a test that is gone or skipped is not known, so each is marked at the top of its file. */
export function brokenTestMarks(evidence: Evidence): Annotation[] {
  return silencedTestsIn(evidence).flatMap((test) => {
    const message = `${nameOf(test)} ${fateInWords(test)}`;
    return test.file === undefined ? [] : [{ path: test.file, line: 1, isBlocking: false, message }];
  });
}

/**
 * One line outside GitHub's own patch would fail the whole review, so only findings inside it go in. A finding is known by
 * its line's text and not by its number or its wording, so that a later push does not raise it again.
 */
export function reviewOf({ appraisal }: Verdict, changes: readonly Change[], commit: string): WantedReview | undefined {
  const added = new Map(changes.map(({ path, patch }) => [path, linesOf(patch ?? "").added]));
  const comments = (appraisal?.findings ?? [])
    .toSorted((a, b) => Number(b.isMajor) - Number(a.isMajor))
    .flatMap((finding) => {
      const { path, line = 0, axis, message } = finding;
      const text = added.get(path)?.get(line);
      return text === undefined
        ? []
        : [
            {
              id: hashOf([path, text.trim(), axis]).slice(0, 10),
              path,
              line,
              text: md`**${findingLabel(finding)}:** ${message}`,
            },
          ];
    });
  return comments.length > 0 ? { kind: "review", commit, comments } : undefined;
}
