import { AXES, type Axis } from "../../core/axes.ts";
import type { Evidence } from "../../evidence/evidence.ts";
import { clip, inBackticks } from "../../thread/markdown.ts";
import { findInDiff } from "./citations.ts";
import type { Diff } from "./diffs.ts";
import { fingerprintOf } from "./fingerprint.ts";
import type { Appraisal, Blocker, Finding, Note, Place } from "./types.ts";

const FULL = 3;
const PASS_MARK = 2.8;

export type AuditFacts = {
  readonly evidence: Evidence | undefined;
  readonly diffs: readonly Diff[];
  /** Absent when no model has read the change. */
  readonly notes: readonly Note[] | undefined;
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

function auditAxis(axis: Axis, { evidence, diffs, notes, required, configured }: AuditFacts) {
  const hasTool = configured.includes(axis);
  const tool = evidence?.tools.find((run) => run.axis === axis);
  const isReviewed = notes !== undefined && axis !== "visual";
  const isRequired = isReviewed && required.includes(axis);
  if (!hasTool && !isReviewed) return undefined;

  const isChanged = ({ path, line }: Pick<Finding, "path" | "line">) =>
    diffs.some((diff) => diff.path === path && (line === undefined || diff.added.has(line)));
  const byTool = (tool?.findings ?? []).filter(isChanged).map((finding) => ({ ...finding, axis, isGating: true }));
  const byModel = (notes ?? [])
    .filter(({ kind }) => kind === axis)
    .flatMap(({ text: message, isMajor, ...citation }): Finding[] => {
      // A major fault may be quoted by a line beside the changed ones.
      const place: Place | undefined = findInDiff(citation, diffs) ?? (isMajor ? { path: citation.path } : undefined);
      const isToolsLine = byTool.some(({ path, line }) => path === place?.path && line === place.line);
      return place && !isToolsLine
        ? [{ ...place, axis, isMajor, message: clip(message, 500), isGating: isRequired }]
        : [];
    });

  const findings: Finding[] = [...byTool, ...byModel];
  const isGating = hasTool || isRequired;
  const counted = isGating ? findings.filter((finding) => finding.isGating) : findings;
  // Tools outrank the model: its review does not make up for a tool that did not run.
  const hasEvidence = !hasTool || (tool !== undefined && tool.failure === undefined);
  const score = hasEvidence ? scoreOf(counted) : 0;

  const majors = counted.filter(({ isMajor }) => isMajor);
  const concerned = diffs.filter(({ path }) => !hasEvidence || majors.some((finding) => finding.path === path));
  const lack = tool ? `${inBackticks(tool.command)} ${tool.failure}` : "its tool did not run";
  const blocker: Blocker = {
    id: axis,
    text: hasEvidence
      ? `The ${axis} audit scores ${score.toFixed(2)}, with ${majors.length} major finding${majors.length === 1 ? "" : "s"}`
      : `The ${axis} audit has no evidence: ${lack}`,
    next: hasEvidence ? "mend the major findings" : "make the tool run to its end",
    fingerprint: fingerprintOf(concerned.map(({ change }) => change)),
  };
  return { axis, score, isGating, findings, blocker: isGating && score < PASS_MARK ? blocker : undefined };
}

function scoreOf(findings: readonly Finding[]): number {
  const majors = findings.filter(({ isMajor }) => isMajor).length;
  return Number(Math.max(0, FULL - 0.5 * majors - Math.min(0.2, 0.05 * (findings.length - majors))).toFixed(2));
}
