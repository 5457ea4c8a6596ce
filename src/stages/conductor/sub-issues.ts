import type { Markdown, WantedSubIssue } from "../../core/wanted.ts";
import { writeFile } from "../../spec/plan-file.ts";
import { tagFor } from "../../spec/tags.ts";
import { inWorkOrder } from "../../spec/task-graph.ts";
import type { Criterion, Task, Terms } from "../../spec/types.ts";
import { blocks, code, list, md, type Part, plain } from "../../thread/safe-text.ts";

const PROOF: { readonly [kind in Criterion["kind"]]: string } = {
  new: "a test that fails without your change and passes with it",
  keep: "a test that passes with and without your change",
  inspect: "a maintainer's reading",
  manual: "a maintainer's sign-off",
};

export function subIssues(terms: Terms): WantedSubIssue[] {
  return inWorkOrder(terms.plan.tasks).map((task) => ({
    kind: "sub-issue",
    task: task.id,
    title: plain(task.title, 120),
    body: taskText(task, terms),
    blockedBy: task.blockedBy,
  }));
}

/** Complete enough to hand to a coding agent unchanged. */
function taskText(task: Task, { contract, plan, folder }: Terms): Markdown {
  const criteria = contract.criteria.filter(({ id }) => task.proves.includes(id));
  const stories = plan.stories.filter((story) => story.criteria.some((id) => task.proves.includes(id)));
  const section = (title: string, items: readonly Part[]) => items.length > 0 && blocks(md`### ${title}`, list(items));
  return blocks(
    md`Task ${task.id} of #${contract.issue}: ${contract.goal}`,
    task.description,
    section(
      "Done when",
      criteria.length > 0 ? criteria.map((criterion) => criterionText(criterion, contract.issue)) : [task.verification],
    ),
    section("Scenarios", stories.flatMap(({ normal, error }) => [normal, error]).filter(Boolean)),
    section("Must", contract.must),
    section("Must not", contract.mustNot),
    section("Guidance", task.guidance),
    section("Files", task.files.map(writeFile)),
    md`**Next:** open a pull request that closes this issue by keyword. It is held to ${code(`${folder}/contract.md`)}.`,
  );
}

function criterionText({ id, text, kind }: Criterion, issue: number): Markdown {
  const tag = (kind === "new" || kind === "keep") && md`, with ${code(tagFor(issue, id))} in its name`;
  return md`**${id}** ${text}\n  - Proof: ${PROOF[kind]}${tag}.`;
}
