import { AXES, type Axis } from "../../core/axes.ts";
import type { Evidence } from "../../evidence/evidence.ts";
import { clip, inBackticks } from "../../thread/markdown.ts";
import { findInDiff } from "./citations.ts";
import type { Diff } from "./diffs.ts";
import { fingerprintOf } from "./fingerprint.ts";
import type { Review } from "./review-step.ts";
import type { Appraisal, Blocker, Finding } from "./types.ts";

const FULL = 3;
const PASS_MARK = 2.8;

export type AuditFacts = {
  readonly evidence: Evidence | undefined;
  readonly diffs: readonly Diff[];
  /** One for each part of the change; none when no model is used. */
  readonly reviews: readonly Review[];
  readonly required: readonly Axis[];
  readonly configured: readonly Axis[];
};

/** An axis applies when a tool is configured for it or a model reviews it. Without evidence it scores 0. */
export function audit(facts: AuditFacts): Pick<Appraisal, "axes" | "findings"> & { blockers: Blocker[] } {
  const audited = AXES.flatMap((axis) => auditAxis(axis, facts) ?? []);
  return {
    axes: audited.map(({ axis, score, isGating }) => ({ axis, score, isGating })),
    findings: audited.flatMap(({ findings }) => findings),
    blockers: audited.flatMap(({ blocker }) => blocker ?? []),
  };
}

function auditAxis(axis: Axis, { evidence, diffs, reviews, required, configured }: AuditFacts) {
  const hasTool = configured.includes(axis);
  const tool = evidence?.tools.find((run) => run.axis === axis);
  const isRequired = required.includes(axis) && axis !== "visual" && reviews.length > 0;
  const isReviewed = reviews.length > 0 && reviews.every(({ axes }) => axes.some((review) => review.axis === axis));
  if (!hasTool && !isRequired && !isReviewed) return undefined;

  const isChanged = ({ path, line }: Pick<Finding, "path" | "line">) =>
    diffs.some((diff) => diff.path === path && (line === undefined || diff.added.has(line)));
  const byTool = (tool?.findings ?? []).filter(isChanged).map((finding) => ({ ...finding, axis, isGating: true }));
  const byModel = reviews
    .flatMap(({ axes }) => axes.filter((review) => review.axis === axis).flatMap(({ findings }) => findings))
    .flatMap(({ citation, message, isMajor }): Finding[] => {
      const place = findInDiff(citation, diffs);
      const isToolsLine = byTool.some(({ path, line }) => path === place?.path && line === place.line);
      return place && !isToolsLine
        ? [{ ...place, axis, isMajor, message: clip(message, 500), isGating: isRequired }]
        : [];
    });

  const findings: Finding[] = [...byTool, ...byModel];
  const isGating = hasTool || isRequired;
  const counted = isGating ? findings.filter((finding) => finding.isGating) : findings;
  // Tools outrank the model: its review does not make up for a tool that did not run.
  const hasEvidence = hasTool ? tool !== undefined && tool.failure === undefined : isReviewed;
  const score = hasEvidence ? scoreOf(counted) : 0;

  const majors = counted.filter(({ isMajor }) => isMajor);
  const concerned = diffs.filter(({ path }) => !hasEvidence || majors.some((finding) => finding.path === path));
  const lack = hasTool
    ? tool
      ? `${inBackticks(tool.command)} ${tool.failure}`
      : "its tool did not run"
    : "the model's review was hedged or cited nothing, twice";
  const blocker: Blocker = {
    id: axis,
    text: hasEvidence
      ? `The ${axis} audit scores ${score.toFixed(2)}, with ${majors.length} major finding${majors.length === 1 ? "" : "s"}`
      : `The ${axis} audit has no evidence: ${lack}`,
    next: hasEvidence
      ? "mend the major findings"
      : hasTool
        ? "make the tool run to its end"
        : "comment `/tl verify` for another review",
    fingerprint: fingerprintOf(concerned.map(({ change }) => change)),
  };
  return { axis, score, isGating, findings, blocker: isGating && score < PASS_MARK ? blocker : undefined };
}

function scoreOf(findings: readonly Finding[]): number {
  const majors = findings.filter(({ isMajor }) => isMajor).length;
  return Number(Math.max(0, FULL - 0.5 * majors - Math.min(0.2, 0.05 * (findings.length - majors))).toFixed(2));
}
