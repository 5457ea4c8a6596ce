import type { Event } from "../core/events.ts";
import type { Item } from "../core/items.ts";
import { isRoleBranch } from "../core/role.ts";
import type { Wanted, WantedPullRequest } from "../core/wanted.ts";
import { type Write, writeFor } from "../github/difference.ts";
import { dispatchWorkflow } from "../github/dispatch.ts";
import { ensurePullRequest } from "../github/ensure-pull.ts";
import { Overtaken } from "../github/errors.ts";
import { pullFromBranch } from "../github/pulls.ts";
import type { Snapshot } from "../github/snapshot.ts";
import { isFrozen } from "../spec/quick.ts";
import { askToOpen } from "../stages/planning/unopened-pull.ts";
import { raise } from "../thread/escalations.ts";
import { ownerOf } from "../thread/thread.ts";
import type { Settings } from "./facts.ts";
import { merged } from "./merge.ts";

type Options = {
  readonly snapshot: Snapshot;
  readonly number: number;
  readonly settings: Settings;
  /** Throws if the write may not be made. */
  beforeWrite(wanted: Wanted): Promise<void>;
};

export type Writer = ReturnType<typeof writerFor>;

/** Writes whatever differs from what is wanted, in order, and notes it in the snapshot. */
export function writerFor({ snapshot, number: own, settings, beforeWrite }: Options) {
  const { github } = snapshot;
  const [unwritten, done, wakes] = [[] as Event[], [] as Wanted[], new Set<number>()];

  async function itemOf(number = own): Promise<Item> {
    const item = await snapshot.item(number);
    if (!item) throw new Overtaken();
    return item;
  }

  /** Resolves to the write that a wanted thing needs, if any. */
  async function prepare(thing: Wanted, owner: string | undefined): Promise<Write | undefined> {
    if (thing.kind === "record") return void unwritten.push(...thing.events);
    if (thing.kind === "wake") return void wakes.add(thing.item);
    if (thing.kind === "again") return undefined;
    if (thing.kind === "dispatch")
      return async () => {
        const id = await dispatchWorkflow(github, thing.workflow, settings.home.branch, thing.inputs);
        if (id !== undefined) unwritten.push({ type: "run", subject: thing.subject, id });
      };
    const item = await itemOf("issue" in thing ? thing.issue : own);
    if (thing.kind === "pull-request") return () => propose(item, thing);
    if (thing.kind === "escalation") {
      const thread = { ...(await snapshot.thread(item)), unwritten };
      return () => apply(raise(thread, owner ?? ownerOf(thread), thing.escalation));
    }
    if (thing.kind !== "comment" || item.number !== own) return writeFor(snapshot, item, thing);
    const write = await writeFor(snapshot, item, { ...thing, events: [...unwritten, ...(thing.events ?? [])] });
    return write && (() => write().then(() => unwritten.splice(0)));
  }

  async function propose(goal: Item, wanted: WantedPullRequest): Promise<void> {
    // The model's answers are saved before the many writes of a commit, so a fault among those costs no second try.
    await flush();
    const { branch } = wanted;
    const base = isRoleBranch(branch) ? settings.home : settings.base;
    const pull = await ensurePullRequest(github, base, wanted);
    // What follows speaks of these files as committed, so it waits for a pass that has seen the newer push.
    if (pull === "moved") throw new Overtaken();
    if (!pull) {
      const [owner, last] = [ownerOf(await snapshot.thread(goal)), await pullFromBranch(github, branch)];
      return apply(askToOpen(wanted, { url: goal.url, base: base.branch, owner, afterPull: last?.number }));
    }
    await snapshot.notePush({ ...pull, branch, isFork: false });
    wakes.add(pull.number);
  }

  /** An escalation calls on `owner`, by default whoever started the item. */
  async function apply(wanted: readonly Wanted[], owner?: string): Promise<void> {
    const waiting = [...wanted];
    for (let thing = waiting.shift(); thing; thing = waiting.shift()) {
      // A write takes in what follows and can share it, up to the next write of another kind.
      for (let next = waiting[0]; next && (thing.kind === "comment" || thing.kind === "labels"); next = waiting[0]) {
        const both: Wanted | undefined = merged(thing, next, own);
        const isMoot =
          thing.kind === "comment" &&
          (next.kind === "labels" || next.kind === "state") &&
          !(await prepare(next, owner));
        if (!both && !isMoot) break;
        thing = both ?? thing;
        waiting.shift();
      }
      const write = await prepare(thing, owner);
      if (write) await beforeWrite(thing);
      await write?.();
      done.push(thing);
    }
  }

  /** With no comment of ours to hold them, the events are dropped: what they record shows in labels and reactions. */
  async function flush(): Promise<void> {
    const newest = (await snapshot.thread(await itemOf())).posts.findLast((post) => !isFrozen(post));
    if (newest && unwritten.length > 0) await apply([{ kind: "comment", key: newest.record.key }]);
  }

  return { apply, flush, unwritten, done, wakes };
}
