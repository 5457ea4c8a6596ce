import type { Environment } from "../config/read.ts";
import type { Event, WantedCheck } from "../core/wanted.ts";
import type { GitHub } from "../github/client.ts";
import type { Issue } from "../github/issues.ts";
import type { Pull } from "../github/pulls.ts";
import type { SubIssues, TaskRef } from "../github/sub-issues.ts";
import type { Provider } from "../model/provider.ts";
import type { Thread } from "../thread/thread.ts";
import type { Settings } from "./settings.ts";

/** What a host supplies. No provider means `rules`. */
export type Host = {
  readonly github: GitHub;
  readonly provider: Provider | undefined;
  readonly environment: Environment;
  /** For passes that write nothing, and so may share one reading. */
  settings?(): Promise<Settings>;
};

/** One pass over one item. Each write updates it, so later steps see what earlier ones did without reading again. */
export type Pass = Host & {
  readonly item: Issue;
  /** Set when the item is a goal's sub-issue. */
  readonly task: TaskRef | undefined;
  /** Read when first needed, and then kept. */
  settings(): Promise<Settings>;
  thread: Thread;
  specPull?: Pull;
  specThread?: { readonly issue: Issue; readonly thread: Thread };
  /** Whether the model was out of reach, so that the pass is worth repeating later. */
  isSuspended?: boolean;
  /** What keeps the work from going on, as the notice in the thread gives it. */
  obstacle?: string;
  verdict?: WantedCheck;
  /** Who asked for the goal to start by other means than the label or the command. */
  readonly startedBy?: string;
  subIssues: SubIssues;
  /** Whom an escalation calls. */
  owner: string | undefined;
  /** Events that belong to no comment in particular. They go into the next one that is written. */
  readonly journal: Event[];
  /** Other items that this pass has given something to do. */
  readonly wakes: Set<number>;
};
