import { setTimeout as sleep } from "node:timers/promises";
import type { Environment } from "../config/read.ts";
import { messageOf, NeedsPerson, Suspended, UserError } from "../core/errors.ts";
import type { RunAttempt, Wanted, WantedCheck } from "../core/wanted.ts";
import type { GitHub } from "../github/client.ts";
import { hasOurReaction } from "../github/comments.ts";
import { isRefusal, Overtaken } from "../github/errors.ts";
import { type Snapshot, snapshotOf } from "../github/snapshot.ts";
import { createPorts } from "../model/ask.ts";
import type { Provider } from "../model/provider.ts";
import { unansweredCommands } from "../thread/commands.ts";
import { type Writer, writerFor } from "./apply.ts";
import { carryOut, type Reply, reactionsTo, repliesTo } from "./commands/index.ts";
import { begin } from "./commands/start.ts";
import { decide, obstructed, refuseLongThread, TOO_LONG } from "./decide.ts";
import { withoutDuplicates } from "./duplicates.ts";
import { type Means, type Subject, Unanswered } from "./facts.ts";
import { freshnessOf } from "./freshness.ts";
import { notice, type Obstacle } from "./notice.ts";
import { goalsOf, observe } from "./observe.ts";
import { settingsOf } from "./settings.ts";
import { subjectOf } from "./subject.ts";
import { concernedBy } from "./wakes.ts";

/** Time for a replica to catch up, which also keeps a longer lag from making passes spin. */
const CATCH_UP_MS = 500;
const MAX_ROUNDS = 100;

/** What a host supplies. No provider means `rules`. */
export type Host = {
  readonly github: GitHub;
  readonly provider: Provider | undefined;
  readonly environment: Environment;
};

export type PassOptions = {
  /** Who asked for the goal to start by other means than the label or the command. */
  readonly startedBy?: string;
  readonly snapshot?: Snapshot;
  /** The pass then throws where it would first write, or ask the model. */
  readonly isDry?: boolean;
};

export type PassResult = {
  /** Items that need a pass of their own because of this one. */
  readonly wakes: readonly number[];
  readonly obstacle?: Obstacle;
  readonly verdict?: WantedCheck;
  /** The run that it has started again. */
  readonly rerun?: RunAttempt;
  /** What was read, if it is still fresh enough for looking at those items. */
  readonly snapshot?: Snapshot;
};

class WouldAct extends Error {}

type Pass = {
  readonly snapshot: Snapshot;
  readonly writer: Writer;
  look(): Promise<Subject>;
  beginRound(): void;
  meansFor(subject: Subject): Means;
};

/** Reads an issue or a pull request afresh, decides, and writes the difference. The host runs one at a time per item. */
export async function reconcile(number: number, host: Host, options: PassOptions = {}): Promise<PassResult> {
  const { snapshot = snapshotOf(host.github), isDry, startedBy } = options;
  const item = await snapshot.item(number);
  if (!item || (item.isLocked && !item.isPull)) return { wakes: [] };
  const settings = await settingsOf(snapshot, host.environment);
  const freshness = freshnessOf(snapshot, number, host.environment);
  const beforeWrite = (wanted: Wanted) =>
    isDry ? Promise.reject(new WouldAct(`a change (${wanted.kind})`)) : freshness.confirm(wanted);
  const writer = writerFor({ snapshot, number, settings, beforeWrite });
  const { provider } = host;

  const pass: Pass = {
    ...{ snapshot, writer },
    look: async () => subjectOf(snapshot, (await snapshot.item(number)) ?? item, settings, [...writer.unwritten]),
    beginRound: freshness.lapse,
    meansFor: ({ thread }) => ({
      done: writer.done,
      ports({ freshTries, maySpend = true } = {}) {
        const ask: Provider | undefined =
          provider &&
          (async (request) => {
            if (!maySpend) throw new Unanswered();
            if (isDry) throw new WouldAct(`a model call for ${request.skill}`);
            freshness.expire();
            return provider(request);
          });
        const { config, base, home } = settings;
        const records = { thread, journal: writer.unwritten };
        return createPorts({ provider: ask, config, repo: base.repo, home: home.repo, records, freshTries });
      },
    }),
  };

  try {
    const result = await drive(pass, startedBy);
    const rerun = writer.done.find((thing) => thing.kind === "rerun");
    return { ...result, rerun, wakes: [...writer.wakes], snapshot: freshness.hasAged() ? undefined : snapshot };
  } catch (error) {
    if (error instanceof Overtaken) await sleep(CATCH_UP_MS);
    if (!isDry) await saveAnswers(host.github, number, writer, settings).catch(() => {});
    if (!(error instanceof Overtaken)) throw error;
    return { wakes: [...writer.wakes, number] };
  }
}

async function drive(pass: Pass, startedBy: string | undefined): Promise<Pick<PassResult, "obstacle" | "verdict">> {
  const { snapshot, writer, look } = pass;
  const first = await look();
  const { duplicates, isTooLong } = await snapshot.thread(first.item);
  await writer.apply(withoutDuplicates(first.thread, duplicates));
  if (isTooLong) return writer.apply(refuseLongThread(await look())).then(() => ({ obstacle: TOO_LONG }));
  if (startedBy !== undefined && first.kind === "goal" && first.item.isOpen)
    await writer.apply(begin(first.thread, startedBy));

  const { replies, handled } = await runCommands(pass);
  const obstacle = await work(pass);
  await writer.apply(repliesTo(replies, await look()));
  await writer.flush();
  const last = await look();
  await writer.apply(reactionsTo(last, handled));
  for (const goal of await goalsOf(snapshot, concernedBy(first, last))) writer.wakes.add(goal);
  return { obstacle, verdict: last.kind === "pull" && !obstacle ? checkIn(writer.done) : undefined };
}

/** In the order typed, each on what the one before it has left. */
async function runCommands({ snapshot, writer, look }: Pass) {
  const { item, thread } = await look();
  const [replies, handled] = [[] as Reply[], [] as number[]];
  const hasActedHere = thread.posts.length > 0;
  // With no record, and a lock that refuses reactions, nothing could show that a command has been run.
  for (const command of hasActedHere || !item.isLocked ? unansweredCommands(thread) : []) {
    const { id, hasReactions, inReview } = command.remark;
    // The thread may have been read stale, so wherever we have acted before, its count of reactions is not believed.
    const mayHaveOurs = (hasReactions || hasActedHere) && !inReview && !handled.includes(id);
    if (mayHaveOurs && (await hasOurReaction(snapshot.github, id))) continue;
    handled.push(id);
    const outcome = carryOut(command, await look());
    if (Array.isArray(outcome)) await writer.apply(outcome);
    else replies.push(outcome);
  }
  return { replies, handled };
}

/** Observes, decides and applies until nothing is left. Whatever stops that is shown: as an escalation, or in one notice. */
async function work({ snapshot, writer, look, beginRound, meansFor }: Pass): Promise<Obstacle | undefined> {
  let owner: string | undefined;
  try {
    for (let round = 1; round <= MAX_ROUNDS; round++) {
      beginRound();
      const facts = await observe(snapshot, await look());
      if (facts.kind === "pull") owner = facts.bindings[0]?.owner ?? facts.pull.author?.login;
      const wanted = await decide(facts, meansFor(facts));
      await writer.apply(wanted, owner);
      if (wanted.at(-1)?.kind !== "again") return undefined;
    }
    throw new Error(`A pass did not settle in ${MAX_ROUNDS} rounds.`);
  } catch (error) {
    if (!(error instanceof UserError) && !isRefusal(error)) throw error;
    const subject = await look();
    if (error instanceof NeedsPerson) {
      const { escalation } = error;
      return void (await writer.apply(
        [{ kind: "escalation", escalation }, ...notice(subject.thread, subject.settings.warnings)],
        owner,
      ));
    }
    const refusal = `GitHub refused a change: ${messageOf(error).replace(/ - https:\S+$/, "")}`;
    const obstacle = {
      message: error instanceof UserError ? error.message : refusal,
      isPassing: error instanceof Suspended,
    };
    await writer.apply(obstructed(subject, obstacle, (checkIn(writer.done)?.state ?? "pending") !== "pending"));
    return obstacle;
  }
}

function checkIn(done: readonly Wanted[]): WantedCheck | undefined {
  return done.findLast((thing) => thing.kind === "check");
}

/** Of what a pass that is cut short has not written, only the model's answers are worth keeping: they are paid for. */
async function saveAnswers(
  github: GitHub,
  number: number,
  { unwritten }: Writer,
  settings: Subject["settings"],
): Promise<void> {
  const events = unwritten.filter(({ type }) => type === "model");
  if (events.length === 0) return;
  const snapshot = snapshotOf(github, { withRelatives: false });
  const writer = writerFor({ snapshot, number, settings, beforeWrite: freshnessOf(snapshot, number, {}).confirm });
  await writer.apply([{ kind: "record", events }]);
  await writer.flush();
}
