import { atStage, LABEL } from "../../core/labels.ts";
import type { Wanted } from "../../core/wanted.ts";
import { HOTFIX, hotfixesIn, INCIDENT } from "../../spec/added-tasks.ts";
import { expectationsIn } from "../../spec/expectations.ts";
import { inOneText } from "../../spec/reader/entry.ts";
import { listingIn } from "../../spec/reader/index.ts";
import { treeOf } from "../../spec/reader/tree.ts";
import { proseOf } from "../../spec/sentences.ts";
import { bareTitle } from "../../spec/title.ts";
import { escalationsIn } from "../../thread/escalations.ts";
import { clip } from "../../thread/markdown.ts";
import { visibleText } from "../../thread/own-words.ts";
import { eventsIn, STATUS, type Thread } from "../../thread/thread.ts";

const MAX_MEASURE = 300;

/** An open issue that is labelled `incident` and refers to the goal. */
export type Incident = {
  readonly number: number;
  readonly title: string;
  readonly body: string;
  readonly isUrgent: boolean;
};

/** Asks once about each urgent incident, and takes the goal up again for each hotfix that was approved. */
export function triage(goal: number, thread: Thread, incidents: readonly Incident[]): Wanted[] {
  const begun = eventsIn(thread, "hotfix").map(({ subject }) => Number(subject));
  const events = hotfixesIn(thread)
    .filter(({ incident }) => !begun.includes(incident))
    .map(({ incident }) => ({ type: "hotfix", subject: String(incident) }) as const);
  if (events.length > 0) {
    return [
      { kind: "state", issue: goal, state: "open" },
      atStage(LABEL.building),
      { kind: "comment", key: STATUS, events },
      { kind: "wake", item: goal },
    ];
  }

  const asked = escalationsIn(thread).flatMap(({ cause, mark }) => (cause === INCIDENT ? [mark] : []));
  const incident = incidents.find(({ number, isUrgent }) => isUrgent && !asked.includes(number));
  if (!incident) return [];
  const choices = [
    { id: "backlog", label: "Leave it in the backlog, and go on" },
    { id: HOTFIX, label: "Make it a hotfix task, ahead of the rest" },
  ] as const;
  const reason = `Issue ${incident.number} is an urgent incident that refers to this goal. A hotfix would be held to this:`;
  return [
    {
      kind: "escalation",
      escalation: { cause: INCIDENT, mark: incident.number, reason, evidence: [measureOf(incident)], choices },
    },
  ];
}

function measureOf({ title, body }: Incident): string {
  const text = visibleText(body);
  const listed = listingIn(treeOf(text)).listed.filter(({ isStruck }) => !isStruck);
  if (listed.length > 0) return inOneText(listed.map((item) => item.text));
  const expected = expectationsIn(proseOf(text), "", false);
  const measure = expected.find(({ isFirm }) => isFirm) ?? expected[0];
  return clip(measure?.text ?? `This no longer happens: ${bareTitle(title)}`, MAX_MEASURE);
}
