import type { Wanted } from "../core/wanted.ts";
import { languageOf } from "../ecosystems/languages.ts";
import { mentionsOf } from "../github/pulls.ts";
import { readSubIssues } from "../github/sub-issues.ts";
import { tasksWithIssues } from "../spec/added-tasks.ts";
import type { Agreement } from "../spec/agreement.ts";
import type { Terms } from "../spec/types.ts";
import { dropTask } from "../stages/conductor/abort.ts";
import { noticeOfChangedSpecs } from "../stages/conductor/changed-specs.ts";
import { answerAtGate } from "../stages/conductor/gate.ts";
import { triage } from "../stages/conductor/incidents.ts";
import { conduct } from "../stages/conductor/index.ts";
import { isNewlyAmended, subIssues } from "../stages/conductor/sub-issues.ts";
import { abortIfAsked } from "./aborting.ts";
import { proposeAmendment } from "./amending.ts";
import { apply } from "./apply.ts";
import { incidentsAmong } from "./incidents.ts";
import type { Pass } from "./pass.ts";
import { portsFor } from "./ports.ts";
import { observeTasks } from "./tasks.ts";

/** A goal under contract. `merged` are its files, of which the short path has none. */
export async function build(pass: Pass, owner: string, terms: Terms, merged: Agreement | undefined): Promise<void> {
  const { github, item } = pass;
  const mentions = await mentionsOf(github, item.number);
  const incidents = await incidentsAmong(github, mentions);
  const urgent = triage(item.number, pass.thread, incidents);
  if (urgent.length > 0) return apply(pass, urgent);

  // An amendment can cut a plan down to one task, which then keeps the sub-issue that it had.
  if (tasksWithIssues(terms).length > 0 || terms.contract.version > 1)
    pass.subIssues = await readSubIssues(github, item);
  const planned = terms.plan.tasks.flatMap(({ files }) => files.map(({ path }) => path));
  const paths = planned.some(languageOf) || !item.isOpen ? planned : await (await pass.settings()).base.repo.paths();
  const isAmended = isNewlyAmended(terms, pass.thread);
  if (item.isOpen || isAmended) await apply(pass, subIssues(terms, pass.thread, [...pass.subIssues.keys()], paths));
  const tasks = await observeTasks(pass, terms, mentions);
  const pulls = tasks.flatMap((state) => state.pulls);
  if (isAmended)
    await apply(pass, [
      ...dropTasks(pass, terms),
      ...pulls.map(({ number }) => ({ kind: "wake", item: number }) as const),
    ]);
  if (
    await abortIfAsked(
      pass,
      pulls.flatMap(({ aborts }) => aborts),
    )
  )
    return;
  const wasClosedByHand =
    !item.isOpen &&
    !answerAtGate(pass.thread).isWaived &&
    tasks.every(({ deliveries, awaited }) => deliveries.length + awaited.length === 0);
  if (wasClosedByHand) return;

  if (item.isOpen) await apply(pass, await noticeOfChangedSpecs(terms.contract, (await pass.settings()).base.repo));
  const amendment =
    merged?.state === "sealed"
      ? await proposeAmendment(
          pass,
          owner,
          merged,
          pulls.flatMap(({ amendments }) => amendments),
        )
      : undefined;
  await apply(pass, conduct({ terms, thread: pass.thread, tasks, incidents, amendment, paths }, await portsFor(pass)));
}

function dropTasks({ subIssues }: Pass, { plan }: Terms): Wanted[] {
  return [...subIssues]
    .filter(([id]) => !plan.tasks.some((task) => task.id === id))
    .flatMap(([, { number }]) => dropTask(number));
}
