import { LABEL } from "../core/labels.ts";
import { isOurs, roleOf } from "../github/accounts.ts";
import { lastChangeOf } from "../github/issues.ts";
import { decide, openEscalation } from "../thread/escalations.ts";
import { hasRole } from "../thread/rights.ts";
import { apply } from "./apply.ts";
import type { Pass } from "./pass.ts";

/** Brings the halting labels and the open escalation into line, and says whether work must wait for a person. */
export async function isHalted(pass: Pass): Promise<boolean> {
  const { item } = pass;
  const escalation = openEscalation(pass.thread);
  if (escalation) {
    const label = escalation.chosen === undefined ? LABEL.needsHuman : LABEL.paused;
    if (item.labels.has(label)) return true;
    const change = await whoChanged(pass, label);
    const [goOn] = escalation.choices;
    if (change?.isAdded !== false || !change.isByWriter || !goOn) {
      await apply(pass, [{ kind: "labels", add: [label] }]);
      return true;
    }
    await apply(pass, decide(escalation, goOn, change.login));
  }

  if (item.labels.has(LABEL.needsHuman)) {
    const change = await whoChanged(pass, LABEL.needsHuman);
    if (change?.isByWriter) return true;
    if (change?.isOurs) await apply(pass, [{ kind: "labels", remove: [LABEL.needsHuman] }]);
  }
  if (!item.labels.has(LABEL.paused)) return false;
  // The list of events can lag behind the label, and then the safe reading is that it counts.
  const change = await whoChanged(pass, LABEL.paused);
  return !change?.isAdded || change.isByWriter || change.isOurs;
}

/** People with only triage rights can change labels too. */
async function whoChanged({ github, item }: Pass, label: string) {
  const change = await lastChangeOf(github, item, label);
  if (!change) return undefined;
  const isByWriter = hasRole(await roleOf(github, change.by), "write");
  return { isAdded: change.isAdded, login: change.by?.login ?? "", isByWriter, isOurs: isOurs(github, change.by) };
}
