import type { Repo } from "../core/repo.ts";
import { withAddedTasks } from "../spec/added-tasks.ts";
import { type Agreement, findFolder, readAgreement } from "../spec/agreement.ts";
import { type QuickState, quickStateOf } from "../spec/quick.ts";
import type { Terms } from "../spec/types.ts";
import type { Thread } from "../thread/thread.ts";

export type Standing = { readonly terms?: Terms; readonly merged?: Agreement; readonly quick?: QuickState };

/** What a goal's work is held to: its files on the base branch or, failing those, an approved comment. */
export async function termsOf(goal: { number: number; title: string }, base: Repo, thread: Thread): Promise<Standing> {
  const folder = await findFolder(base, goal.number);
  if (folder === undefined) {
    const quick = quickStateOf(thread, goal);
    return { quick, terms: quick?.at === "approved" ? withAddedTasks(quick.terms, thread) : undefined };
  }
  const merged = await readAgreement(base, folder);
  return {
    merged,
    terms:
      merged.state === "sealed" ? withAddedTasks({ ...merged, ontology: merged.spec.ontology }, thread) : undefined,
  };
}
