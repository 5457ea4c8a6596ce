import type { Repo } from "../../core/repo.ts";
import type { EvidenceState } from "../../evidence/evidence.ts";
import type { RecordedVerdict } from "../../spec/outcome.ts";
import type { Claim } from "../../stages/verdict/due-work.ts";
import type { Due } from "../../stages/verdict/types.ts";
import { acknowledged } from "../../thread/commands.ts";
import { latestEvent, type Thread } from "../../thread/thread.ts";
import type { SubjectOf } from "../facts.ts";
import type { Labelling } from "../halt.ts";

/** An issue that puts a pull request under a contract. */
export type Binding = Claim & {
  readonly issue: number;
  readonly owner?: string;
  readonly examples?: readonly string[];
};

/** Another open pull request with the same head. One that has no verdict, and awaits none, has no say. */
export type SharingPull = {
  readonly number: number;
  readonly verdict?: Pick<RecordedVerdict, "state" | "title"> & { readonly text: string };
  readonly isUnjudged: boolean;
};

export type PullFacts = SubjectOf<"pull"> & {
  readonly bindings: readonly Binding[];
  readonly sharing: readonly SharingPull[];
  readonly labelling: Labelling;
  /** It comes from a fork, and its author has no triage rights. */
  readonly isOutsider: boolean;
  /** The criteria of the ordinary issues that it closes. */
  readonly listed: readonly Due[];
  /** Read while its verdict or its report may change, and under a contract only once the bindings are recorded. */
  readonly evidence?: EvidenceState;
  readonly head: Repo;
  /** Where its branch left the base. */
  readonly start: Repo;
};

export type OwnPullFacts = SubjectOf<"spec-pull" | "role-pull"> & {
  readonly sharing: readonly SharingPull[];
  readonly head: Repo;
  /** The pull requests that a merged contract bears on. */
  readonly affected: readonly number[];
};

export function recordedIssues(thread: Thread): readonly number[] {
  return latestEvent(thread, "bound")?.issues ?? [];
}

/** Taking the keyword out of the body frees nothing: an issue binds until a writer releases it. */
export function boundIssues({ thread, closes }: Pick<SubjectOf<"pull">, "thread" | "closes">): number[] {
  return [...new Set([...recordedIssues(thread), ...closes])];
}

export function requestsIn(thread: Thread): number {
  return (["verify", "accept", "tie"] as const).flatMap((verb) => acknowledged(thread, verb)).length;
}

/** After a merge, a verdict stands until a new `verify`, `accept` or `tie`, unless it lacked evidence. */
export function finalVerdictOf({
  thread,
  pull,
}: Pick<SubjectOf<"pull">, "thread" | "pull">): RecordedVerdict | undefined {
  const recorded = latestEvent(thread, "verdict");
  const isFinal =
    pull.state === "merged" &&
    recorded?.commit === pull.head.commit &&
    recorded.state !== "pending" &&
    recorded.requests === requestsIn(thread) &&
    !recorded.blockers.some(({ id }) => id === "evidence");
  return isFinal ? recorded : undefined;
}
