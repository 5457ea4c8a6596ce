import type { Change } from "../../core/change.ts";
import type { Event } from "../../core/events.ts";
import { tagsIn } from "../../core/tags.ts";
import type { RecordedVerdict } from "../../spec/outcome.ts";
import { parseCommands } from "../../thread/command-parser.ts";
import type { Command } from "../../thread/commands.ts";
import { clip } from "../../thread/markdown.ts";
import { hasRole } from "../../thread/rights.ts";
import { eventsIn, latestEvent, type Remark, type Thread, timedEventsIn } from "../../thread/thread.ts";
import { adoptedIn } from "./adoption.ts";
import { fingerprintOf } from "./fingerprint.ts";
import type { Acceptance } from "./types.ts";

const RELEASE = "contract";
const MAX_REASON = 300;

export type AcceptFacts = {
  readonly thread: Thread;
  readonly author: string | undefined;
  readonly changes: readonly Change[];
  /** The issues that bind the pull request, and those among them that its body still closes. */
  readonly bound: readonly number[];
  readonly closed: readonly number[];
};

/** The events that record an `accept`, or why it is refused. */
export function accept({ argument, remark }: Command, facts: AcceptFacts): Event[] | string {
  if (!mayAccept(remark, facts.author))
    return "A pull request's author can accept on it only as an admin. Ask another maintainer.";
  const [, target, reason] = /^`?([^\s:,`]+)`?[\s:,]+(.*[\p{L}\p{N}].*)$/u.exec(argument) ?? [];
  if (target === undefined || reason === undefined)
    return "Say what you accept and why: `/tl accept AC-2 checked by hand`.";

  const verdicts = timedEventsIn(facts.thread, "verdict");
  const verdict = verdicts.at(-1);
  if (!verdict) return "There is no verdict here to accept anything from.";
  const since = verdicts[verdicts.findLastIndex(({ diff }) => diff !== verdict.diff) + 1]?.at ?? verdict.at;
  // GitHub gives times to the second.
  if (verdict.diff !== fingerprintOf(facts.changes) || since.slice(0, 19) > remark.createdAt.slice(0, 19)) {
    return "The diff has changed since the verdict that you saw. Read the new verdict, then accept again.";
  }

  const common = {
    type: "accepted",
    reason: clip(reason, MAX_REASON),
    commit: verdict.commit,
    comment: remark.id,
  } as const;
  if (target.toLowerCase() === RELEASE) {
    if (!latestEvent(facts.thread, "bound")?.issues.length && adoptedIn(facts.thread).length > 0)
      return [
        { ...common, subject: RELEASE, fingerprint: "" },
        { type: "adopted", criteria: [], comment: remark.id },
      ];
    if (facts.bound.length === facts.closed.length)
      return "Take the closing keyword out of the pull request's body first, or the issue out of its sidebar.";
    return [
      { ...common, subject: RELEASE, fingerprint: "" },
      { type: "bound", issues: facts.closed },
    ];
  }
  const open = stillOpen(verdict);
  const matching = open.filter(({ id }) => isNamed(id, target));
  // `AC-1` means the criterion that is due, where an earlier contract's is blocking under the same number.
  const due = matching.filter(({ id }) => verdict.criteria.some(({ tag }) => tag === id));
  const named = target.toLowerCase() !== "all" && due.length > 0 ? due : matching;
  if (open.length === 0) return "Nothing is left to accept.";
  if (named.length === 0 || (named.length > 1 && target.toLowerCase() !== "all")) {
    return `\`${target}\` does not name one open item. Open: ${open.map(({ id }) => `\`${id}\``).join(", ")}.`;
  }
  return named.map(({ id, fingerprint }) => ({ ...common, subject: id, fingerprint }));
}

/** A record alone grants nothing: the comment must still be there, by someone who may accept. */
export function acceptancesIn(thread: Thread, author: string | undefined): Acceptance[] {
  return eventsIn(thread, "accepted").flatMap(({ subject, fingerprint, reason, commit, comment }) => {
    const remark = thread.remarks.find(({ id }) => id === comment);
    if (!remark || !mayAccept(remark, author)) return [];
    const didAccept = remark.isEdited || parseCommands(remark.body).some(({ verb }) => verb === "accept");
    return didAccept ? [{ target: subject, fingerprint, reason, commit, by: remark.author }] : [];
  });
}

export function describeAcceptance({ by, commit, reason }: Acceptance): string {
  return `accepted by \`${by}\` at \`${commit.slice(0, 7)}\`: ${reason}`;
}

export function mayAccept(remark: Remark, author: string | undefined): boolean {
  return hasRole(remark.role, remark.author === author ? "admin" : "write");
}

function stillOpen({ criteria, blockers }: RecordedVerdict): { id: string; fingerprint: string }[] {
  const unmet = criteria.filter(({ isMet }) => !isMet);
  return [...unmet.map(({ tag, wording }) => ({ id: tag, fingerprint: wording })), ...blockers];
}

/** `AC-1` names `AC-42.1`. */
export function isNamed(id: string, target: string): boolean {
  const [tag] = tagsIn(target);
  return tag === undefined ? ["all", id].includes(target.toLowerCase()) : tag === id || tag === id.replace(/\d+\./, "");
}
