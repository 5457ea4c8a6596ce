import type { DIMENSIONS } from "../core/events.ts";
import type { File } from "../core/repo.ts";
import type { WorkType } from "./types.ts";

export type Dimension = (typeof DIMENSIONS)[number];

export const PRINCIPLES: { readonly [dimension in Dimension]: string } = {
  goal: "Closure",
  constraints: "Proximity",
  success: "Similarity",
  priority: "Figure-Ground",
  context: "Continuity",
};

/** A participant's words, with the address at which they stand. */
export type Statement = {
  readonly text: string;
  readonly url: string;
  /** Rises through the thread. */
  readonly order?: number;
};

/** The answer to one question: an option picked by its letter, or a person's own words. */
export type Decision = Statement & {
  readonly dimension: Dimension;
  readonly question: string;
  readonly isOwnWords: boolean;
};

/** All that people have said about a goal. */
export type Transcript = {
  readonly title: string;
  readonly issue: Statement;
  readonly decisions: readonly Decision[];
  readonly comments: readonly Statement[];
  /** The files of other spec tools that the issue names, and the paths that it names in vain. */
  readonly namedSpecs: { readonly files: readonly File[]; readonly unread: readonly string[] };
};

/** What the interview hands to planning. */
export type Brief = Transcript & {
  readonly workType: WorkType;
  /** What was still unclear when the interview was ended early. */
  readonly assumptions: readonly string[];
  /** Someone has said to stop asking, or the issue names a spec that is written already. */
  readonly isCutShort: boolean;
  /** The tech lead has asked something since, and nobody has replied. */
  readonly awaitsAnswer: boolean;
};

/** The words by which code is found that bears on it. */
export function topicOf({ title, issue, decisions, comments }: Transcript): { title: string; text: string } {
  return { title, text: [issue, ...decisions, ...comments].map(({ text }) => text).join("\n") };
}
