import type { Issue, LabelChange } from "../core/items.ts";
import { LABEL } from "../core/labels.ts";
import { AGAIN, type Wanted } from "../core/wanted.ts";
import { decide, openEscalation } from "../thread/escalations.ts";
import { hasRole, type Role } from "../thread/rights.ts";
import type { Thread } from "../thread/thread.ts";

/** The last change of some labels, with its author's rights: people with only triage rights can change labels too. */
export type Labelling = readonly (LabelChange & { readonly role: Role; readonly isOurs: boolean })[];

type Facts = { readonly item: Issue; readonly thread: Thread };

/** The labels whose last change `haltOf` needs. */
export function haltingLabels({ item, thread }: Facts): string[] {
  return [LABEL.needsHuman, LABEL.paused].filter((label) => item.labels.has(label) !== !!openEscalation(thread));
}

/** Nothing if work may go on. Otherwise what brings the halting labels and the open escalation into line. */
export function haltOf({ item, thread, labelling }: Facts & { readonly labelling: Labelling }): Wanted[] | undefined {
  const changeOf = (label: string) => labelling.find((change) => change.label === label);
  const escalation = openEscalation(thread);
  if (escalation) {
    const label = escalation.chosen === undefined ? LABEL.needsHuman : LABEL.paused;
    const [change, [goOn]] = [changeOf(label), escalation.choices];
    const isLifted = !item.labels.has(label) && change?.isAdded === false && hasRole(change.role, "write");
    return isLifted && goOn
      ? [...decide(escalation, goOn, change.by?.login ?? ""), AGAIN]
      : [{ kind: "labels", add: [label] }];
  }

  const call = item.labels.has(LABEL.needsHuman) ? changeOf(LABEL.needsHuman) : undefined;
  if (call && hasRole(call.role, "write")) return [];
  if (call?.isOurs) return [{ kind: "labels", remove: [LABEL.needsHuman] }, AGAIN];
  // The list of changes can lag behind the label, and then the safe reading is that it counts.
  const pause = changeOf(LABEL.paused);
  const counts = !pause?.isAdded || hasRole(pause.role, "write") || pause.isOurs;
  return item.labels.has(LABEL.paused) && counts ? [] : undefined;
}
