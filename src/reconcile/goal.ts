import { atStage, LABEL } from "../core/labels.ts";
import { isOurs, roleOf } from "../github/accounts.ts";
import { lastChangeOf } from "../github/issues.ts";
import { mentionsOf } from "../github/pulls.ts";
import { specBranch } from "../spec/names.ts";
import { abortsIn } from "../stages/conductor/abort.ts";
import { triage } from "../stages/conductor/incidents.ts";
import { hear } from "../stages/interview/transcript.ts";
import { quick } from "../stages/quick/index.ts";
import { hasRole } from "../thread/rights.ts";
import { ownerOf } from "../thread/thread.ts";
import { abortIfAsked, closePullFrom } from "./aborting.ts";
import { wakePullsUnder } from "./affected.ts";
import { apply } from "./apply.ts";
import { build } from "./building.ts";
import { withCommands } from "./commands.ts";
import { begin, goalHandlers } from "./goal-commands.ts";
import { isHalted } from "./halt.ts";
import { incidentsAmong } from "./incidents.ts";
import type { Pass } from "./pass.ts";
import { portsFor } from "./ports.ts";
import { draftRequestedRole, specify } from "./specifying.ts";
import { termsOf } from "./terms.ts";
import { work } from "./work.ts";

export async function passOverGoal(pass: Pass): Promise<void> {
  const { item } = pass;
  pass.owner = ownerOf(pass.thread);
  if (pass.startedBy !== undefined && item.isOpen) {
    begin(pass, pass.startedBy);
    await apply(pass, [{ kind: "labels", add: [LABEL.tracked] }]);
  }
  await withCommands(pass, goalHandlers(pass), async () => {
    if (item.labels.has(LABEL.done)) return work(pass, () => lookBack(pass));
    if (await abortIfAsked(pass, abortsIn(pass.thread))) return;
    if (!item.labels.has(LABEL.tracked)) {
      return apply(pass, [
        { kind: "labels", remove: [LABEL.interview, LABEL.specReview, LABEL.building, LABEL.ready] },
      ]);
    }
    // A quick merge can close a goal before any pass has seen its contract come into force.
    if (!item.isOpen && !item.labels.has(LABEL.building) && !item.labels.has(LABEL.specReview)) return;
    if (pass.owner === undefined) await beginByLabel(pass);
    const { owner } = pass;
    if (owner === undefined || (await isHalted(pass))) return;
    await work(pass, async () => {
      await advance(pass, owner);
      await draftRequestedRole(pass);
    });
  });
}

/** An issue template can apply the label for anyone, so it invites us only when someone with triage rights did. */
async function beginByLabel(pass: Pass): Promise<void> {
  const { github, item } = pass;
  const by = (await lastChangeOf(github, item, LABEL.tracked))?.by;
  if (isOurs(github, by)) begin(pass, item.author?.login, true);
  else if (hasRole(await roleOf(github, by), "triage")) begin(pass, by?.login);
}

/** The stage is read from what GitHub shows: a contract in force, else the short path, else the long one. */
async function advance(pass: Pass, owner: string): Promise<void> {
  const { item } = pass;
  const { base } = await pass.settings();
  const { terms, merged, quick: state } = await termsOf(item, base.repo, pass.thread);
  if (item.labels.has(LABEL.building) !== (terms !== undefined)) await wakePullsUnder(pass, item);
  if (terms && state && !item.labels.has(LABEL.building)) await closePullFrom(pass, specBranch(item.number));
  if (terms) return build(pass, owner, terms, merged);
  if (!item.isOpen) return;
  if (!state || state.at === "approved") return specify(pass, owner, merged);

  const transcript = async () => (await hear(item, pass.thread, base.repo)).transcript;
  await apply(pass, await quick({ state, thread: pass.thread, transcript }, await portsFor(pass)));
}

/** A goal that is done still answers for its incidents. */
async function lookBack(pass: Pass): Promise<void> {
  const { github, item } = pass;
  if (!item.labels.has(LABEL.tracked) || (await isHalted(pass))) return;
  await apply(pass, [atStage(LABEL.done)]);
  await draftRequestedRole(pass);
  await apply(
    pass,
    triage(item.number, pass.thread, await incidentsAmong(github, await mentionsOf(github, item.number))),
  );
}
