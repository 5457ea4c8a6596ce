import type { Markdown, Wanted } from "../../core/wanted.ts";
import { answered, answersIn, type Command, commentsThatRan } from "../../thread/commands.ts";
import { clip } from "../../thread/markdown.ts";
import { hasRole } from "../../thread/rights.ts";
import { blocks, code, link, md } from "../../thread/safe-text.ts";
import { postWithKey } from "../../thread/thread.ts";
import { helpText, isVerb, VERBS, type Verb, verbNear } from "../../thread/verbs.ts";
import type { Subject } from "../facts.ts";
import { statusOf } from "../status.ts";
import { abort } from "./abort.ts";
import { accept } from "./accept.ts";
import { agent } from "./agent.ts";
import { amend } from "./amend.ts";
import { approve } from "./approve.ts";
import { choose } from "./choose.ts";
import type { Handler } from "./command.ts";
import { mode } from "./mode.ts";
import { quick } from "./quick.ts";
import { revise } from "./revise.ts";
import { spec } from "./spec.ts";
import { start } from "./start.ts";
import { stop } from "./stop.ts";
import { tie } from "./tie.ts";
import { verify } from "./verify.ts";

const HANDLERS: { readonly [verb in Exclude<Verb, "help" | "status">]: Handler } = {
  ...{ start, stop, choose },
  ...{ spec, quick, approve, revise, amend, mode, abort, agent },
  ...{ verify, accept, tie },
};

/** It is written when the pass ends, and in the light of what that did. */
export type Reply = { readonly command: Command; text(subject: Subject): Markdown };

/** The writes that carry a command out and record that, or else its reply. */
export function carryOut(command: Command, subject: Subject): Wanted[] | Reply {
  const { verb, remark } = command;
  const refusal = (reason: Markdown): Reply => ({
    command,
    text: () => md`${code(`/tl ${clip(verb, 40)}`)} ${reason}`,
  });
  if (remark.isEdited) return refusal(md`was not run, because its comment was edited first. Post it anew.`);
  if (!isVerb(verb)) {
    const near = verbNear(clip(verb, 40));
    return refusal(
      md`is not a command. ${near ? md`Did you mean ${code(`/tl ${near}`)}?` : md`${code("/tl help")} lists them.`}`,
    );
  }
  if (!mayUse(verb, command, subject)) return refusal(md`needs ${VERBS[verb].needs} rights on this repository.`);
  if (verb === "help" || verb === "status") return { command, text: verb === "help" ? helpText : statusOf };

  const outcome = HANDLERS[verb](subject, command);
  if (typeof outcome === "string") return refusal(md`was not run. ${outcome}`);
  const events = [answered(command, "reaction")];
  // A review that asks for a redraft gets its answer with that.
  if (!remark.inReview || verb === "revise") return [...outcome, { kind: "record", events }];
  const text = md`Done, as ${link(`the review by ${remark.author}`, remark.url)} asks.`;
  return [...outcome, { kind: "comment", key: `done-${remark.id}`, text, events }];
}

function mayUse(verb: Verb, { remark }: Command, { item, thread }: Subject): boolean {
  const isLicensedAuthor =
    verb === "verify" && remark.author === item.author?.login && commentsThatRan(thread, verb).length > 0;
  return isLicensedAuthor || hasRole(remark.role, VERBS[verb].needs);
}

/** One comment for all the commands in one of a person's. */
export function repliesTo(replies: readonly Reply[], subject: Subject): Wanted[] {
  const remarks = new Map(replies.map(({ command: { remark } }) => [remark.id, remark]));
  return Array.from(remarks.values(), ({ id, author, url }): Wanted => {
    const own = replies.filter(({ command }) => command.remark.id === id);
    const texts = [...new Set(own.map(({ text }) => text(subject).markdown))].map((markdown) => ({ markdown }));
    const text = blocks(...texts, md`<sub>In reply to ${link(author, url)}</sub>`);
    const [key, events] = [`reply-${id}`, own.map(({ command }) => answered(command, "reply"))];
    return { kind: "comment", key, text: postWithKey(subject.thread, key) ? undefined : text, events };
  });
}

/** Every handled comment gets a reaction, which outlasts a record that is deleted or compacted. `fresh` were handled just now. */
export function reactionsTo({ item, thread }: Subject, fresh: readonly number[]): Wanted[] {
  const owed = answersIn(thread).filter(
    ({ remark }) => !item.isLocked && !remark.inReview && (!remark.hasReactions || fresh.includes(remark.id)),
  );
  return [...new Set(owed.map(({ remark }) => remark.id))].map((comment) => {
    const didRun = owed.some((answer) => answer.remark.id === comment && answer.didRun);
    return { kind: "reaction", comment, content: didRun ? "+1" : "eyes" };
  });
}
