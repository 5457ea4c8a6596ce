import { tagFor } from "../../core/tags.ts";
import type { Markdown } from "../../core/wanted.ts";
import { spellTag } from "../../ecosystems/languages.ts";
import { isHotfix } from "../../spec/added-tasks.ts";
import { tallyOf } from "../../spec/score.ts";
import { blocks, code, details, fence, join, link, md, table } from "../../thread/safe-text.ts";
import type { Incident } from "./incidents.ts";
import type { CriterionState, TaskState } from "./progress.ts";

const REVIEW_BELOW_ADHERENCE = 0.7;

type Progress = {
  readonly tasks: readonly TaskState[];
  readonly criteria: readonly CriterionState[];
  readonly tokens: number;
};

type Status = Progress & {
  readonly goal: number;
  readonly paths: readonly string[];
  readonly ready: readonly TaskState[];
  readonly handedOut: readonly TaskState[];
  readonly incidents: readonly Incident[];
  /** Absent when there is no implementer to hand tasks to. */
  readonly mode?: string;
  readonly adherence?: number;
  readonly amendment?: number;
};

export function statusText(status: Status): Markdown {
  const { tasks, criteria, incidents, mode, adherence = 1 } = status;
  const done = tasks.filter(({ isOpen }) => !isOpen).length;
  const backlog = incidents.filter(({ number }) => !tasks.some(({ task }) => task.id === `H-${number}`));
  return blocks(
    tasks.length === 1
      ? md`### The contract is in force`
      : md`### Building: ${done} of ${tasks.length} tasks done${mode !== undefined && md`, in ${mode} mode`}`,
    tasks.length > 1 && taskGraph(status),
    criteriaTable(criteria),
    md`**Next:** ${nextStep(status)}.`,
    adherence < REVIEW_BELOW_ADHERENCE &&
      md`Much of what its pull requests change is outside the plan. Review the spec, and ${code("/tl amend")} it if it is wrong.`,
    backlog.length > 0 && md`Incidents in the backlog: ${numbers(backlog.map(({ number }) => number))}.`,
    figures(status),
  );
}

export function closingReport(progress: Progress): Markdown {
  const { criteria } = progress;
  return blocks(md`### Done: ${tallyOf(criteria)}`, criteriaTable(criteria), figures(progress));
}

export function retrospective(progress: Progress): Markdown {
  const { tasks, criteria } = progress;
  const merged = tasks.flatMap(({ deliveries }) => deliveries.map(({ pull }) => pull));
  const open = tasks.flatMap(({ pulls }) => pulls.map(({ number }) => number));
  return blocks(
    criteria.length > 0 ? md`### Aborted, with ${tallyOf(criteria)}` : md`### Aborted before there was a contract`,
    criteria.length > 0 && criteriaTable(criteria),
    join(
      [
        merged.length > 0 && md`What ${numbers(merged)} merged stays.`,
        open.length > 0 && md`Left open, and unmerged: ${numbers(open)}.`,
      ],
      " ",
    ),
    md`**Next:** nothing. To take it up again, reopen this issue and comment ${code("/tl start")}.`,
    figures(progress),
  );
}

function nextStep({ goal, tasks, ready, handedOut, criteria, mode, amendment, paths }: Status): Markdown {
  const awaited = tasks.flatMap((state) => state.awaited);
  if (awaited.length > 0)
    return md`wait for the verdict on ${numbers(awaited)}, which was merged without one, or accept its criteria there`;
  if (ready.length === 0 && amendment === undefined) return md`decide what to do about the unmet criteria`;

  const pulls = (standing: string) =>
    tasks
      .filter(({ isOpen }) => isOpen)
      .flatMap((state) => state.pulls)
      .filter((pull) => pull.standing === standing)
      .map(({ number }) => number);
  const untouched = ready
    .filter((state) => state.pulls.length === 0)
    .toSorted((a, b) => Number(isHotfix(b.task)) - Number(isHotfix(a.task)));
  const expected = untouched.filter((state) => handedOut.includes(state)).map(({ issue }) => issue);
  const free = untouched.filter(({ isAssigned }) => mode === undefined || isAssigned).map(({ issue }) => issue);
  const tags = criteria
    .filter(({ kind }) => kind === "new" || kind === "keep")
    .map(({ id }) => code(spellTag(tagFor(goal, id), paths)));
  const steps = [
    amendment !== undefined && md`merge or close the amendment #${amendment}`,
    pulls("needs-human").length > 0 && md`answer the question on ${numbers(pulls("needs-human"))}`,
    pulls("green").length > 0 && md`review and merge ${numbers(pulls("green"))}`,
    pulls("in-work").length > 0 && md`get a green verdict on ${numbers(pulls("in-work"))}`,
    expected.length > 0 && md`wait for the implementer on ${numbers(expected)}, or open the pull request yourself`,
    free.length > 0 &&
      (tasks.length > 1
        ? md`open a pull request that closes ${numbers(free)}${free.length > 1 && md` (one each)`}`
        : md`open a pull request whose body says \`Closes #${goal}\`${tags.length > 0 && md`, with ${join(tags, ", ")} in the names of the tests that prove it`}`),
  ];
  return steps.some(Boolean) ? join(steps, "; ") : md`finish or close ${numbers(ready.map(({ issue }) => issue))}`;
}

function numbers(some: readonly number[]): Markdown {
  return join(
    [...new Set(some)].map((number) => md`#${number}`),
    ", ",
  );
}

function criteriaTable(criteria: readonly CriterionState[]): Markdown {
  const rows = criteria.map(({ id, text, source, isMet, proof }) => [
    isMet ? "✅" : proof ? "⚠️" : "◻️",
    md`**${source === undefined ? id : link(id, source)}** ${text}`,
    proof ? md`${proof.basis} (#${proof.pull}, ${code(proof.commit.slice(0, 7))})` : "none yet",
  ]);
  return table([undefined, "Criterion", "Proof"], rows);
}

/** Only ids and numbers go into the graph, so no title can carry a directive into it. */
function taskGraph({ tasks, ready }: Status): Markdown {
  const node = (id: string) => id.replace(/\W/g, "");
  const lines = tasks.flatMap((state) => {
    const { task, issue, isOpen } = state;
    const standing = !isOpen ? "done" : ready.includes(state) ? "ready" : "blocked";
    return [
      `${node(task.id)}["${task.id} · issue ${issue} · ${standing}"]`,
      ...task.blockedBy.map((blocker) => `${node(blocker)} --> ${node(task.id)}`),
    ];
  });
  return fence(["flowchart LR", ...lines].join("\n  "), "mermaid");
}

function figures({ tokens, adherence }: Pick<Status, "tokens" | "adherence">): Markdown | false {
  const lines = [
    adherence !== undefined &&
      `Adherence is ${adherence.toFixed(2)}: the mean share of changed source files that were planned or justified.`,
    tokens > 0 && `${tokens.toLocaleString("en")} tokens on the interview and the plan.`,
  ];
  return (
    lines.some(Boolean) &&
    details(adherence === undefined ? "Spend" : `Adherence ${adherence.toFixed(2)}`, join(lines, " "))
  );
}
