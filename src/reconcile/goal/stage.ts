import { orFault, UserError } from "../../core/errors.ts";
import type { Issue } from "../../core/items.ts";
import { LABEL } from "../../core/labels.ts";
import type { Repo } from "../../core/repo.ts";
import { withAddedTasks } from "../../spec/added-tasks.ts";
import { type QuickState, quickStateOf } from "../../spec/quick.ts";
import { findFolder, readMerged, type Sealed, type SpecFolder } from "../../spec/spec-folder.ts";
import type { ContractInForce } from "../../spec/types.ts";
import { isConcluded } from "../../stages/interview/index.ts";
import type { Thread } from "../../thread/thread.ts";

export type Stage =
  | { readonly at: "untracked" | "interview" | "done" }
  /** It was closed before a contract came into force. */
  | { readonly at: "closed" }
  | { readonly at: "unreadable"; readonly reason: string }
  | { readonly at: "short-path"; readonly state: Exclude<QuickState, { at: "approved" }> }
  /** The spec is being drafted or reviewed. `merged` are files on the base branch that make no contract. */
  | { readonly at: "planning"; readonly merged?: SpecFolder }
  /** The short path has no `merged` files. */
  | { readonly at: "building"; readonly inForce: ContractInForce; readonly merged?: Sealed };

/** Labels mostly follow the stage. They decide it only where nothing else can show that a goal has begun or ended. */
export async function stageOf(item: Issue, thread: Thread, base: Repo): Promise<Stage> {
  if (item.labels.has(LABEL.done)) return { at: "done" };
  if (!item.labels.has(LABEL.tracked)) return { at: "untracked" };
  const hadSpec = item.labels.has(LABEL.specReview) || item.labels.has(LABEL.building);
  // A quick merge can close a goal before any pass has seen its contract come into force.
  if (!item.isOpen && !hadSpec) return { at: "closed" };

  const found = await orFault(contractOf(item, thread, base));
  if (found instanceof UserError) return { at: "unreadable", reason: found.message };
  const { inForce, merged, quick } = found;
  if (inForce) return { at: "building", inForce, merged: merged?.state === "sealed" ? merged : undefined };
  if (!item.isOpen) return { at: "closed" };
  if (quick && quick.at !== "approved") return { at: "short-path", state: quick };
  return merged || hadSpec || isConcluded(thread) ? { at: "planning", merged } : { at: "interview" };
}

/** What a goal's work is held to: its files on the base branch or, failing those, an approved comment. */
export async function contractOf(
  goal: Pick<Issue, "number" | "title">,
  thread: Thread,
  base: Repo,
): Promise<{ readonly inForce?: ContractInForce; readonly merged?: SpecFolder; readonly quick?: QuickState }> {
  const folder = await findFolder(base, goal.number);
  if (folder === undefined) {
    const quick = quickStateOf(thread, goal);
    return { quick, inForce: quick?.at === "approved" ? withAddedTasks(quick.inForce, thread) : undefined };
  }
  const merged = await readMerged(base, folder);
  const isSealed = merged.state === "sealed";
  return {
    merged,
    inForce: isSealed ? withAddedTasks({ ...merged, ontology: merged.spec.ontology }, thread) : undefined,
  };
}
