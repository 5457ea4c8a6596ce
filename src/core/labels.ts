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
