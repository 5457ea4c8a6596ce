import type { Issue } from "../../core/items.ts";
import { LABEL, STAGE_LABELS } from "../../core/labels.ts";
import { clip, normalize, oneLine } from "../../thread/markdown.ts";
import type { Overview, PullView } from "./overview.ts";

const WORTH_SHOWING = [
  "owner",
  "by",
  "round",
  "ambiguity",
  "title",
  "cause",
  "choice",
  "reason",
  "issues",
  "mode",
  "total",
  "events",
  "tokens",
];

function stageOf({ labels }: Issue): string {
  const label = [LABEL.needsHuman, LABEL.paused, ...STAGE_LABELS].find((name) => labels.has(name));
  return label?.replace(`${LABEL.tracked}:`, "") ?? (labels.has(LABEL.tracked) ? "starting" : "untracked");
}

export function goalLine(goal: Issue): string {
  return printable(`#${goal.number} ${stageOf(goal)}: ${goal.title}`);
}

export function summaryLine(goals: readonly Issue[]): string {
  const stages = goals.map(stageOf);
  const counts = [...new Set(stages)]
    .sort()
    .map((stage) => `${stages.filter((other) => other === stage).length} ${stage}`);
  return counts.join(", ") || "no goals";
}

export function interviewLines({ ambiguity }: Overview): string[] {
  return ambiguity.length === 0 ? [] : [`Ambiguity ${ambiguity.map((score) => score.toFixed(2)).join(" → ")}`];
}

export function taskLines({ tasks }: Overview): string[] {
  return tasks.flatMap(({ task, issue, pulls }) => {
    const blockers = task.blockedBy.filter((id) => tasks.some((other) => other.task.id === id && other.issue.isOpen));
    const standing = !issue.isOpen ? "closed" : blockers.length === 0 ? "ready" : `after ${blockers.join(", ")}`;
    return [
      printable(`${task.id} #${issue.number} (${standing}) ${task.title}`),
      ...pulls.map((pull) => `  └ ${pullLine(pull)}`),
    ];
  });
}

export function specLines({ contract }: Overview): string[] {
  return contract
    ? [
        `Version ${contract.version}: ${contract.goal}`,
        ...contract.criteria.map(({ id, text }) => `${id} ${text}`),
      ].map(printable)
    : [];
}

export function eventLine(event: Overview["events"][number]): string {
  const details = WORTH_SHOWING.filter((name) => event[name] !== undefined).map(
    (name) => `${name}=${clip(JSON.stringify(event[name]), 80)}`,
  );
  const time = event.at.slice(0, 19).replace("T", " ");
  return printable([time, `#${event.item}`, event.type, event.subject, ...details].filter(Boolean).join(" "));
}

function pullLine({ number, state, verdict, attempts, drift }: PullView): string {
  const parts = [
    `#${number} ${state}`,
    attempts > 0 && `${attempts} failed`,
    drift !== undefined && `drift ${drift.toFixed(2)}`,
    verdict,
  ];
  return printable(parts.filter(Boolean).join(" · "));
}

/** Anyone can title an issue, and a terminal obeys control characters. */
function printable(text: string): string {
  return oneLine(normalize(text));
}
