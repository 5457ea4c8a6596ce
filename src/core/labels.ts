import type { WantedLabels } from "./wanted.ts";

export const LABEL = {
  tracked: "throughline",
  interview: "throughline:interview",
  specReview: "throughline:spec-review",
  building: "throughline:building",
  done: "throughline:done",
  ready: "throughline:ready",
  stuck: "throughline:stuck",
  needsHuman: "throughline:needs-human",
  paused: "throughline:paused",
} as const;

/** The repository's own labels. An incident with none of the urgent ones is backlog. */
export const INCIDENT_LABEL = "incident";
export const URGENT_LABELS = ["p0", "p1"] as const;

export const STAGE_LABELS = [LABEL.interview, LABEL.specReview, LABEL.building, LABEL.done] as const;

export function atStage(stage: (typeof STAGE_LABELS)[number]): WantedLabels {
  return { kind: "labels", add: [stage], remove: STAGE_LABELS.filter((label) => label !== stage) };
}

/** Whether an issue's own labels or body make it a goal, a task or an incident. */
export function showsOurMark(labels: readonly string[], body: string): boolean {
  const names = labels.map((label) => label.toLowerCase());
  return (
    names.some((name) => name.startsWith(LABEL.tracked) || name === INCIDENT_LABEL) ||
    body.includes("<!-- throughline:")
  );
}
