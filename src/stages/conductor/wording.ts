import type { Escalation } from "../../core/escalation.ts";
import type { Markdown } from "../../core/wanted.ts";
import { tallyOf } from "../../spec/score.ts";
import { tagFor } from "../../spec/tags.ts";
import { blocks, code, details, fence, join, link, md, table } from "../../thread/safe-text.ts";
import type { CriterionState, TaskState } from "./progress.ts";

export const GATE = "phase-gate";
export const REOPEN = "reopen";
export const WAIVE = "waive";

type Progress = {
  readonly goal: number;
  readonly tasks: readonly TaskState[];
  readonly ready: readonly TaskState[];
  readonly criteria: readonly CriterionState[];
  readonly tokens: number;
};

export function statusText(progress: Progress): Markdown {
  const { tasks, criteria } = progress;
  const done = tasks.filter(({ isOpen }) => !isOpen).length;
  return blocks(
    tasks.length === 1 ? md`### The contract is in force` : md`### Building: ${done} of ${tasks.length} tasks done`,
    tasks.length > 1 && taskGraph(progress),
    criteriaTable(criteria),
    md`**Next:** ${nextStep(progress)}`,
    spend(progress),
  );
}

export function closingReport(progress: Progress): Markdown {
  const { criteria } = progress;
  return blocks(md`### Done: ${tallyOf(criteria)}`, criteriaTable(criteria), spend(progress));
}

export function unmetAtGate(unmet: readonly CriterionState[]): Escalation {
  return {
    cause: GATE,
    reason: "Every task is closed, but not every criterion is met.",
    evidence: unmet.map(
      ({ id, text, proof }) =>
        `${id} ${text} (${proof ? `pull request ${proof.pull}: ${proof.basis}` : "no pull request was merged for it"})`,
    ),
    choices: [
      { id: REOPEN, label: "Reopen the tasks whose criteria are still unmet" },
      { id: WAIVE, label: "Close the goal anyway; the report shows what is unmet" },
    ],
  };
}

function nextStep({ goal, tasks, ready, criteria }: Progress): Markdown {
  const numbers = (some: readonly number[]) =>
    join(
      some.map((number) => md`#${number}`),
      ", ",
    );
  const awaited = [...new Set(tasks.flatMap((state) => state.awaited))];
  if (awaited.length > 0)
    return md`wait for the verdict on ${numbers(awaited)}, which was merged without one, or accept its criteria there.`;
  if (ready.length === 0) return md`decide what to do about the unmet criteria.`;
  if (tasks.length > 1)
    return md`open a pull request that closes ${numbers(ready.map(({ issue }) => issue))}${ready.length > 1 && md` (one each)`}.`;
  const tags = criteria.filter(({ kind }) => kind === "new" || kind === "keep").map(({ id }) => code(tagFor(goal, id)));
  return md`open a pull request that closes this issue by keyword${tags.length > 0 && md`, with ${join(tags, ", ")} in the names of the tests that prove it`}.`;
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
function taskGraph({ tasks, ready }: Progress): Markdown {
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

function spend({ tokens }: Progress): Markdown | false {
  return tokens > 0 && details("Spend", md`${tokens.toLocaleString("en")} tokens on the interview and the plan.`);
}
