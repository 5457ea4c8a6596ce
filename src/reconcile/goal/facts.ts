import type { Issue, Pull } from "../../core/items.ts";
import type { ContractInForce } from "../../spec/types.ts";
import type { Incident } from "../../stages/conductor/incidents.ts";
import type { TaskState } from "../../stages/conductor/progress.ts";
import type { Reviewed } from "../../stages/planning/feedback.ts";
import type { SubjectOf } from "../facts.ts";
import type { Labelling } from "../halt.ts";

/** What a stage has no use for is not read, and is empty here. */
export type GoalFacts = SubjectOf<"goal"> & {
  readonly labelling: Labelling;
  readonly incidents: readonly Incident[];
  /** In force or, for a goal that is being aborted, whatever would be. */
  readonly inForce?: ContractInForce;
  /** By task id. */
  readonly subIssues: ReadonlyMap<string, Issue>;
  /** Other goals' tasks, read only while a sub-issue is still to be written. */
  readonly finishedTasks: readonly Issue[];
  readonly tasks: readonly TaskState[];
  readonly openPulls: readonly number[];
  readonly spec?: OwnPull;
  readonly amendment?: OwnPull;
  /** The newest spec pull request, where none is open. `isJustMerged` if the base that was read may lack it. */
  readonly pastSpec?: Pick<Pull, "number" | "state"> & { readonly isJustMerged: boolean };
  /** Whether the spec is on its branch, for a person to open its pull request. Deleting the branch asks for a new draft. */
  readonly awaitsOpening: boolean;
};

/** An open pull request that the goal writes to. */
export type OwnPull = Reviewed & { readonly pull: Pull };
