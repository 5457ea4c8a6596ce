import { INCIDENT_LABEL, URGENT_LABELS } from "../core/labels.ts";
import { roleOf } from "../github/accounts.ts";
import type { GitHub } from "../github/client.ts";
import { type Issue, lastChangeOf } from "../github/issues.ts";
import type { Incident } from "../stages/conductor/incidents.ts";
import { hasRole } from "../thread/rights.ts";

const MAX_REFERENCES = 5;

export async function incidentsAmong(github: GitHub, mentions: readonly Issue[]): Promise<Incident[]> {
  const incidents: Incident[] = [];
  for (const issue of mentions.filter(isIncident)) {
    const label = URGENT_LABELS.find((name) => issue.labels.has(name));
    // An issue template can apply a label for anyone, and an urgent incident halts the goal.
    const by = label && (await lastChangeOf(github, issue, label))?.by;
    incidents.push({ ...issue, isUrgent: !!by && hasRole(await roleOf(github, by), "triage") });
  }
  return incidents;
}

/** The issues that an incident refers to. A goal among them finds the incident in its own timeline. */
export function concernedBy(issue: Issue): number[] {
  if (!isIncident(issue)) return [];
  const numbers = Array.from(`${issue.title} ${issue.body}`.matchAll(/(?:#|\/issues\/)(\d+)\b/g), ([, digits]) =>
    Number(digits),
  );
  // Only an earlier issue can be what an incident is about, which also keeps two incidents from waking each other.
  return [...new Set(numbers)].filter((number) => number < issue.number).slice(0, MAX_REFERENCES);
}

function isIncident({ isPull, isOpen, labels }: Issue): boolean {
  return !isPull && isOpen && labels.has(INCIDENT_LABEL);
}
