import type { Axis } from "../../core/axes.ts";
import type { Change } from "../../core/change.ts";
import type { Challenge, EventOf } from "../../core/events.ts";
import type { Repo } from "../../core/repo.ts";
import type { CheckState, RunAttempt } from "../../core/wanted.ts";
import type { EvidenceState, Mutants, TestRun } from "../../evidence/evidence.ts";
import type { ProvingTest } from "../../spec/outcome.ts";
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

/** What the contracts that apply ask of a change. */
export type DueWork = {
  readonly due: readonly Due[];
  readonly goal: string;
  readonly plannedFiles: readonly string[];
  readonly guardrails: readonly string[];
  readonly ontology: readonly string[];
  /** Other tools' specs that the criteria were taken from. */
  readonly pinned: readonly string[];
  /** The tests that proved earlier tasks. */
  readonly earlier: readonly (ProvingTest & { readonly tag: string })[];
  /** What a contract file lists beside its criteria. */
  readonly leftOut?: readonly string[];
  /** Why a contract that should apply cannot be read. */
  readonly faults: readonly string[];
};

/** A test that stands for a criterion. */
export type Tie = { readonly tag: string; readonly test: TestRun };

export type Note = EventOf<"reviewed">["notes"][number];

/** A test that a writer has tied to a criterion by command. */
export type ManualTie = { readonly tag: string; readonly wording: string; readonly test: string; readonly by: string };

/** What there is to report on, where no contract applies. */
export type Ordinary = {
  readonly evidence: EvidenceState;
  /** The criteria of the issues that it closes. */
  readonly listed: readonly Due[];
  readonly claimsAFix: boolean;
  /** In a terminal, nothing else would show that they fail. */
  readonly mustPassChecks?: boolean;
};

/** All that a verdict rests on, whether it is given on GitHub or in a terminal. */
export type Submission = {
  /** Absent when no contract applies. */
  readonly contract?: DueWork & { readonly evidence: EvidenceState };
  readonly changes: readonly Change[];
  readonly isDiffComplete: boolean;
  /** The code with the change, and the code that it started from. */
  readonly head: Repo;
  readonly start: Repo;
  readonly acceptances: readonly Acceptance[];
  readonly ties?: readonly ManualTie[];
  readonly mayAskModel: boolean;
  /** What the model said of an earlier push, which holds until someone asks for a fresh try. */
  readonly reviewing?: { readonly earlier: EventOf<"reviewed"> | undefined; readonly freshTries: number };
  /** Absent where no challenge may run at all. Without `mayRun`, only those that have run already count. */
  readonly challenging?: {
    readonly earlier: EventOf<"challenges"> | undefined;
    readonly examples: readonly string[];
    readonly mayRun: boolean;
  };
  /** Whether the config refuses this change for having no contract. */
  readonly lacksRequiredContract?: boolean;
  /** A contract that is not in `specs/`, and that the change may not loosen either. */
  readonly contractFile?: string;
};

export type Place = { readonly path: string; readonly line?: number };

export type Judgement = Due & {
  readonly result: Result;
  readonly isMet: boolean;
  readonly basis: string;
  /** What would settle it, and where. */
  readonly next?: string;
  readonly place?: Place;
  readonly provedBy?: readonly ProvingTest[];
  /** The tests that would prove it, but for what a model has read. */
  readonly doubtedProof?: readonly ProvingTest[];
  readonly isUntied?: boolean;
  readonly tiedBy?: string;
};

/** The id of the blocker for checks that could not be run, and so say nothing about the change. */
export const NOT_RUN = "run";

/** Anything other than a criterion that stands in the way. */
export type Blocker = {
  readonly id: string;
  readonly text: string;
  readonly next: string;
  readonly output?: string;
  /** Lines of config that would mend it. */
  readonly config?: string;
  /** Lines of the change that show it, each after `-` or `+`. */
  readonly diff?: string;
  readonly isWaiting?: boolean;
  /** A waiver lasts while this stays the same. */
  readonly fingerprint: string;
};

export type Finding = Place & {
  readonly axis: Axis;
  readonly isMajor: boolean;
  readonly message: string;
  readonly isGating: boolean;
};

/** How the change sits with its goal, beyond its criteria. */
export type Appraisal = {
  /** Absent when there is neither a planned file nor a model to measure it by. */
  readonly alignment?: number;
  readonly drift: number;
  readonly retrospective: readonly string[];
  readonly axes: readonly { readonly axis: Axis; readonly score: number; readonly isGating: boolean }[];
  readonly findings: readonly Finding[];
  readonly uncheckedGuardrails: number;
};

export type Verdict = {
  readonly state: CheckState;
  readonly score: number;
  readonly criteria: readonly Judgement[];
  readonly blockers: readonly Blocker[];
  readonly warnings: readonly string[];
  readonly waivers: readonly Acceptance[];
  readonly appraisal?: Appraisal;
  readonly mutants?: Mutants;
  /** The tests that fail without the change, of which a writer can tie one to a criterion. */
  readonly turned?: readonly string[];
  readonly report?: Report;
  readonly challenged?: Challenged;
  readonly reviewed?: EventOf<"reviewed">;
};

export type Counterexample = Pick<Challenge, "id" | "tag" | "subject" | "path" | "code"> &
  NonNullable<Challenge["found"]> & {
    /** It failed on an earlier push, and gives no result on this one. */
    readonly isStale?: boolean;
  };

export type Challenged = {
  readonly record: EventOf<"challenges">;
  readonly counterexamples: readonly Counterexample[];
  /** Those that are still to be run. */
  readonly awaited: readonly Challenge[];
  /** The run of the checks to repeat for them. */
  readonly run: RunAttempt | undefined;
  /** Those that a run was started for, and that it did not run. */
  readonly missed: readonly Challenge[];
  /** `untried` counts the claims that have no challenge. */
  readonly tally: { readonly [fate in "passed" | "unfair" | "unloaded" | "untried"]: number };
};

/** None of it blocks. */
export type Report = {
  readonly evidence: EvidenceState;
  /** Evidence that is missing, and checks that fail. */
  readonly failures: readonly Blocker[];
  /** What is worth a comment. */
  readonly concerns: readonly Blocker[];
  readonly notes: readonly string[];
  readonly advice: readonly Judgement[];
};
