import type { Change } from "../../core/change.ts";
import type { Repo } from "../../core/repo.ts";
import type { CheckState } from "../../core/wanted.ts";
import type { EvidenceState } from "../../evidence/evidence.ts";
import type { Result } from "../../spec/score.ts";
import type { Criterion } from "../../spec/types.ts";

/** A criterion that the change answers for. */
export type Due = Criterion & { readonly tag: string };

export type Acceptance = {
  readonly target: string;
  readonly fingerprint: string;
  readonly by: string;
  readonly reason: string;
  readonly commit: string;
};

/** All that a verdict rests on, whether it is given on GitHub or in a terminal. */
export type Submission = {
  /** Absent when no contract applies. */
  readonly contract?: {
    readonly due: readonly Due[];
    /** Why a contract that should apply cannot be read. */
    readonly faults: readonly string[];
    readonly evidence: EvidenceState;
  };
  readonly changes: readonly Change[];
  readonly isDiffComplete: boolean;
  /** The code with the change, and the code that it started from. */
  readonly head: Repo;
  readonly start: Repo;
  readonly acceptances: readonly Acceptance[];
  readonly mayAskModel: boolean;
};

export type Judgement = Due & {
  readonly result: Result;
  readonly basis: string;
  /** What would settle it. */
  readonly next?: string;
};

/** Anything other than a criterion that stands in the way. */
export type Blocker = {
  readonly id: string;
  readonly text: string;
  readonly next: string;
  readonly output?: string;
  readonly isWaiting?: boolean;
  /** A waiver lasts while this stays the same. */
  readonly fingerprint: string;
};

export type Verdict = {
  readonly state: CheckState;
  readonly score: number;
  readonly criteria: readonly Judgement[];
  readonly blockers: readonly Blocker[];
  readonly waivers: readonly Acceptance[];
};
