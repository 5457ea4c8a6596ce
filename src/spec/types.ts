import type { KINDS, WEIGHTS, WORK_TYPES } from "../core/events.ts";

export const FEASIBILITIES = ["feasible", "needs-role", "infeasible"] as const;

export type WorkType = (typeof WORK_TYPES)[number];

export type Criterion = {
  /** `AC-1` onward. */
  readonly id: string;
  readonly text: string;
  readonly kind: (typeof KINDS)[number];
  readonly weight: (typeof WEIGHTS)[number];
  /** The address of the issue or comment that decided it. */
  readonly source?: string;
};

/** Another tool's spec that criteria were taken from, and the hash of its words then. */
export type Pin = { readonly path: string; readonly hash: string };

export type Spec = {
  readonly issue: number;
  readonly title: string;
  readonly workType: WorkType;
  readonly goal: string;
  readonly inScope: readonly string[];
  readonly outOfScope: readonly string[];
  readonly constraints: readonly string[];
  readonly criteria: readonly Criterion[];
  /** What people listed that is no criterion, each with the reason. */
  readonly leftOut: readonly string[];
  readonly pins: readonly Pin[];
  readonly assumptions: readonly string[];
  readonly openPoints: readonly string[];
  /** Entities and their relations, a line each. */
  readonly ontology: readonly string[];
  /** Each question of the interview, with its answer. */
  readonly findings: readonly string[];
};

export type Guardrails = { readonly must: readonly string[]; readonly mustNot: readonly string[] };

export type Analysis = Guardrails & {
  readonly feasibility: (typeof FEASIBILITIES)[number];
  readonly direction: string;
  readonly files: readonly string[];
  readonly patterns: readonly string[];
  readonly alternatives: readonly string[];
  readonly risks: readonly string[];
};

export type Story = {
  readonly id: string;
  readonly title: string;
  readonly criteria: readonly string[];
  readonly normal: string;
  readonly error: string;
};

export type Task = {
  /** `T-1` onward. */
  readonly id: string;
  readonly title: string;
  readonly description: string;
  readonly proves: readonly string[];
  readonly blockedBy: readonly string[];
  readonly files: readonly { readonly path: string; readonly isNew: boolean }[];
  readonly verification: string;
  readonly hours?: number;
  readonly group?: string;
  /** What roles are matched by, and what they advised. */
  readonly domains: readonly string[];
  readonly guidance: readonly string[];
};

export type Plan = {
  /** The points of the last review that this try mends. */
  readonly addressed: readonly string[];
  readonly analysis: Analysis;
  readonly stories: readonly Story[];
  readonly tasks: readonly Task[];
};

export type ContractCriterion = Criterion & { readonly task?: string };

export type Contract = Guardrails & {
  readonly issue: number;
  readonly title: string;
  readonly version: number;
  /** The hash of `spec.md` and `plan.md`. */
  readonly sources: string;
  readonly review: string;
  readonly goal: string;
  readonly criteria: readonly ContractCriterion[];
  readonly scenarios: readonly string[];
  readonly pins: readonly Pin[];
};

/** What a goal's work is held to. On the short path there is no folder. */
export type ContractInForce = {
  readonly contract: Contract;
  readonly plan: Plan;
  readonly ontology: readonly string[];
  readonly folder?: string;
};
