import type { Issue } from "../../core/items.ts";
import { tagFor } from "../../core/tags.ts";
import type { Markdown } from "../../core/wanted.ts";
import { spellTag } from "../../ecosystems/languages.ts";
import { writeFile } from "../../spec/plan-file.ts";
import { inWorkOrder } from "../../spec/task-graph.ts";
import type { ContractInForce, Criterion, Task } from "../../spec/types.ts";
import { blocks, code, list, md, type Part } from "../../thread/safe-text.ts";

const MAX_SIMILAR = 3;
const PROOF: { readonly [kind in Criterion["kind"]]: string } = {
  new: "a test that fails without your change and passes with it",
  keep: "a test that passes with and without your change",
  inspect: "a maintainer's reading",
  manual: "a maintainer's sign-off",
};

export type Background = {
  /** Files whose language says how to spell a tag. */
  readonly paths: readonly string[];
  readonly finishedTasks: readonly Pick<Issue, "number" | "title" | "body">[];
};

/** All that a plan asks of one task. A story's scenarios go to the task that completes it, since they hold no sooner. */
export function assignmentOf(task: Task, { contract, plan }: ContractInForce) {
  const order = inWorkOrder(plan.tasks);
  const stories = plan.stories.filter(
    ({ criteria }) => order.findLast(({ proves }) => proves.some((id) => criteria.includes(id)))?.id === task.id,
  );
  const { description, verification, guidance, files } = task;
  return {
    ...{ description, verification, guidance, files },
    ...{ goal: contract.goal, must: contract.must, mustNot: contract.mustNot },
    ...{ direction: plan.analysis.direction, risks: plan.analysis.risks },
    criteria: contract.criteria.flatMap(({ id, text, kind }) => (task.proves.includes(id) ? [{ id, text, kind }] : [])),
    scenarios: stories.flatMap(({ normal, error }) => [normal, error]).filter(Boolean),
  };
}

/** Complete enough to hand to a coding agent unchanged. */
export function taskText(task: Task, inForce: ContractInForce, { paths, finishedTasks }: Background): Markdown {
  const { contract, folder } = inForce;
  const asked = assignmentOf(task, inForce);
  const section = (title: string, items: readonly Part[]) =>
    items.some(Boolean) && blocks(md`### ${title}`, list(items));
  const criterionText = ({ id, text, kind }: Pick<Criterion, "id" | "text" | "kind">) => {
    const tag = code(spellTag(tagFor(contract.issue, id), paths));
    return md`**${id}** ${text}\n  - Proof: ${PROOF[kind]}${(kind === "new" || kind === "keep") && md`, with ${tag} in its name`}.`;
  };
  return blocks(
    md`Task ${task.id} of #${contract.issue}: ${asked.goal}`,
    asked.description,
    section("Done when", asked.criteria.map(criterionText)),
    section("Verify", [asked.verification]),
    section("Scenarios", asked.scenarios),
    section("Direction", [asked.direction]),
    section("Risks", asked.risks),
    section("Must", asked.must),
    section("Must not", asked.mustNot),
    section("Guidance", asked.guidance),
    section("Files", asked.files.map(writeFile)),
    section(
      "Finished tasks on the same files",
      similarTo(task, finishedTasks).map(({ number, title }) => md`#${number} ${title}`),
    ),
    folder !== undefined && md`The work is held to ${code(`${folder}/contract.md`)}.`,
  );
}

function similarTo({ files }: Task, finished: Background["finishedTasks"]): Background["finishedTasks"] {
  const shared = ({ body }: Pick<Issue, "body">) =>
    files.filter(({ path }) => body.includes(code(path).markdown)).length;
  return finished
    .filter((other) => shared(other) > 0)
    .sort((a, b) => shared(b) - shared(a))
    .slice(0, MAX_SIMILAR);
}
