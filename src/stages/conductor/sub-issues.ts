import type { Event } from "../../core/events.ts";
import { tagFor } from "../../core/tags.ts";
import type { Markdown, WantedSubIssue } from "../../core/wanted.ts";
import { spellTag } from "../../ecosystems/languages.ts";
import { tasksWithIssues } from "../../spec/added-tasks.ts";
import { writeFile } from "../../spec/plan-file.ts";
import { inWorkOrder } from "../../spec/task-graph.ts";
import type { ContractInForce, Criterion, Task } from "../../spec/types.ts";
import { hashOf } from "../../thread/hash.ts";
import { blocks, code, list, md, type Part, plain } from "../../thread/safe-text.ts";
import { latestEvent, type Thread } from "../../thread/thread.ts";

const PROOF: { readonly [kind in Criterion["kind"]]: string } = {
  new: "a test that fails without your change and passes with it",
  keep: "a test that passes with and without your change",
  inspect: "a maintainer's reading",
  manual: "a maintainer's sign-off",
};

/** `existing` are the tasks that have a sub-issue already. The language of `paths` says how to spell a tag. */
export function subIssues(
  inForce: ContractInForce,
  thread: Thread,
  existing: readonly string[],
  paths: readonly string[],
): WantedSubIssue[] {
  const amended = amendedTasks(inForce, thread);
  const withIssues = [...tasksWithIssues(inForce).map(({ id }) => id), ...existing];
  return inWorkOrder(inForce.plan.tasks)
    .filter(({ id }) => withIssues.includes(id))
    .map((task) => ({
      kind: "sub-issue",
      task: task.id,
      title: plain(task.title, 120),
      body: taskText(task, inForce, paths),
      blockedBy: task.blockedBy,
      isAmended: amended.includes(task.id),
    }));
}

export function isNewlyAmended({ contract }: ContractInForce, thread: Thread): boolean {
  return (latestEvent(thread, "terms")?.sources ?? contract.sources) !== contract.sources;
}

export function amendedTasks(inForce: ContractInForce, thread: Thread): string[] {
  if (!isNewlyAmended(inForce, thread)) return [];
  const earlier = latestEvent(thread, "terms")?.tasks ?? {};
  return inForce.plan.tasks.filter((task) => earlier[task.id] !== hashOfTask(task, inForce)).map(({ id }) => id);
}

export function contractRecord(inForce: ContractInForce, thread: Thread): Event[] {
  const { sources } = inForce.contract;
  if (latestEvent(thread, "terms")?.sources === sources) return [];
  return [
    {
      type: "terms",
      sources,
      tasks: Object.fromEntries(inForce.plan.tasks.map((task) => [task.id, hashOfTask(task, inForce)])),
    },
  ];
}

function hashOfTask(task: Task, inForce: ContractInForce): string {
  return hashOf([task.title, task.blockedBy, taskText(task, inForce, [])]);
}

/** Complete enough to hand to a coding agent unchanged. */
function taskText(task: Task, { contract, plan, folder }: ContractInForce, paths: readonly string[]): Markdown {
  const criteria = contract.criteria.filter(({ id }) => task.proves.includes(id));
  const stories = plan.stories.filter((story) => story.criteria.some((id) => task.proves.includes(id)));
  const section = (title: string, items: readonly Part[]) => items.length > 0 && blocks(md`### ${title}`, list(items));
  return blocks(
    md`Task ${task.id} of #${contract.issue}: ${contract.goal}`,
    task.description,
    section(
      "Done when",
      criteria.length > 0
        ? criteria.map((criterion) => criterionText(criterion, contract.issue, paths))
        : [task.verification],
    ),
    section("Scenarios", stories.flatMap(({ normal, error }) => [normal, error]).filter(Boolean)),
    section("Must", contract.must),
    section("Must not", contract.mustNot),
    section("Guidance", task.guidance),
    section("Files", task.files.map(writeFile)),
    md`**Next:** open a pull request that closes this issue by keyword.${folder !== undefined && md` It is held to ${code(`${folder}/contract.md`)}.`}`,
  );
}

function criterionText({ id, text, kind }: Criterion, issue: number, paths: readonly string[]): Markdown {
  const tag = (kind === "new" || kind === "keep") && md`, with ${code(spellTag(tagFor(issue, id), paths))} in its name`;
  return md`**${id}** ${text}\n  - Proof: ${PROOF[kind]}${tag}.`;
}
