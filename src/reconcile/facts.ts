import type { Ports } from "../config/ports.ts";
import type { Config } from "../config/schema.ts";
import type { Change } from "../core/change.ts";
import type { Item, Pull, TaskRef } from "../core/items.ts";
import type { Repo } from "../core/repo.ts";
import type { Wanted } from "../core/wanted.ts";
import type { Thread } from "../thread/thread.ts";
import type { Stage } from "./goal/stage.ts";

export type Settings = {
  readonly config: Config;
  readonly warnings: readonly string[];
  /** Why no work may be done under these settings. The rest then holds the defaults. */
  readonly error: string | undefined;
  /** The default branch, which holds the config, skills and roles. */
  readonly home: Branch;
  readonly base: Branch;
};

export type Branch = { readonly branch: string; readonly commit: string; readonly repo: Repo };

/** What an item is to us, which is all that a command needs to know. Each kind's `observe` adds to it. */
export type Subject = { readonly item: Item; readonly thread: Thread; readonly settings: Settings } & (
  | { readonly kind: "goal"; readonly stage: Stage; readonly hasOpenSpec: boolean }
  | { readonly kind: "task"; readonly task: TaskRef }
  | ({ readonly kind: "pull"; readonly closes: readonly number[] } & Proposal)
  | ({ readonly kind: "spec-pull"; readonly goal: number } & Proposal)
  | ({ readonly kind: "role-pull" } & Proposal)
);

export type SubjectOf<K extends Subject["kind"]> = Extract<Subject, { kind: K }>;

type Proposal = { readonly pull: Pull; readonly changes: readonly Change[] };

/** What a decision has besides its facts. None of it writes. */
export type Means = {
  /** What the same pass has wanted so far, and now holds. */
  readonly done: readonly Wanted[];
  /** Without `maySpend`, a question whose answer is not kept throws `Unanswered`. */
  ports(options?: { readonly freshTries?: number; readonly maySpend?: boolean }): Ports;
};

export class Unanswered extends Error {}
