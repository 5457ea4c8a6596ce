import { LABEL } from "../core/labels.ts";
import type { Markdown, Wanted } from "../core/wanted.ts";
import { hasOurReaction } from "../github/comments.ts";
import { answered, answersIn, type Command, commentsThatRan, unansweredCommands } from "../thread/commands.ts";
import { decide, escalationsIn, openEscalation } from "../thread/escalations.ts";
import { clip } from "../thread/markdown.ts";
import { hasRole } from "../thread/rights.ts";
import { blocks, code, join, link, md } from "../thread/safe-text.ts";
import { postWithKey } from "../thread/thread.ts";
import { helpText, isVerb, VERBS, type Verb } from "../thread/verbs.ts";
import { apply, flushJournal } from "./apply.ts";
import type { Pass } from "./pass.ts";
import { standing } from "./standing.ts";

/** What a command does, or in plain words why it is refused. */
export type Outcome = readonly Wanted[] | string;
type Handler = (command: Command) => Outcome | Promise<Outcome>;

/** The commands that only some kinds of item take. */
export type Handlers = { readonly [verb in Verb]?: Handler };

type Reply = { readonly command: Command; text(): Markdown };

const NOT_HERE: { readonly [verb in Verb]?: string } = {
  spec: "There is no interview going on here.",
  quick: "The short path starts on an issue.",
  approve: "Criteria are approved on their issue; a spec, by merging it.",
  revise: "Only an open spec can be revised.",
  amend: "A contract is amended on its goal's issue.",
  mode: "The mode is set on a goal's issue.",
  abort: "A goal is aborted on its own issue.",
  agent: "A role is drafted on the issue whose interview it comes from.",
  verify: "Only a pull request can be verified.",
  accept: "Criteria are accepted on the pull request that is held to them.",
};

/** Carries out new commands in the order typed, runs `then`, and answers each command in the light of what it did. */
export async function withCommands(pass: Pass, handlers: Handlers, then: () => Promise<void>): Promise<void> {
  const replies: Reply[] = [];
  const hasActedHere = pass.thread.posts.length > 0;
  // Every handled comment gets a reaction, which outlasts a record that is deleted or compacted.
  const owed = answersIn(pass.thread).filter(({ remark }) => !remark.hasReactions);
  // With no record, and a lock that refuses reactions, nothing could show that a command has been run.
  const canAnswer = hasActedHere || !pass.item.isLocked;
  for (const command of canAnswer ? unansweredCommands(pass.thread) : []) {
    // The thread may have been read stale, so wherever we have acted before, its count of reactions is not believed.
    const mayBeHandled = command.remark.hasReactions || hasActedHere;
    if (mayBeHandled && (await hasOurReaction(pass.github, command.remark.id))) continue;
    const outcome = await outcomeOf(command, pass, handlers);
    owed.push({ remark: command.remark, didRun: typeof outcome !== "function" });
    if (typeof outcome === "function") {
      replies.push({ command, text: outcome });
    } else {
      pass.journal.push(answered(command, "reaction"));
      await apply(pass, outcome);
    }
  }
  await flushJournal(pass);
  await then();

  for (const remark of new Set(replies.map(({ command }) => command.remark))) {
    const own = replies.filter(({ command }) => command.remark === remark);
    await apply(pass, [replyTo(own, pass)]);
  }
  await flushJournal(pass);
  if (pass.item.isLocked) return;
  for (const comment of new Set(owed.map(({ remark }) => remark.id))) {
    const didRun = owed.some((answer) => answer.remark.id === comment && answer.didRun);
    await apply(pass, [{ kind: "reaction", comment, content: didRun ? "+1" : "eyes" }]);
  }
}

async function outcomeOf(
  command: Command,
  pass: Pass,
  handlers: Handlers,
): Promise<readonly Wanted[] | (() => Markdown)> {
  const { verb, remark } = command;
  const typed = code(`/tl ${clip(verb, 40)}`);
  if (remark.isEdited) return () => md`${typed} was not run, because its comment was edited first. Post it anew.`;
  if (!isVerb(verb))
    return () => md`${typed} is not a command. These are: ${join(Object.keys(VERBS).map(code), ", ")}.`;
  if (!mayUse(verb, command, pass)) return () => md`${typed} needs ${VERBS[verb].needs} rights on this repository.`;
  if (verb === "help") return helpText;
  if (verb === "status") return () => standing(pass);

  const handler = handlers[verb] ?? commonHandlers(pass)[verb];
  const outcome = handler ? await handler(command) : (NOT_HERE[verb] ?? "It does not apply here.");
  return typeof outcome === "string" ? () => md`${typed} was not run. ${outcome}` : outcome;
}

function mayUse(verb: Verb, { remark }: Command, { item, thread }: Pass): boolean {
  const isLicensedAuthor =
    verb === "verify" && remark.author === item.author?.login && commentsThatRan(thread, verb).length > 0;
  return isLicensedAuthor || hasRole(remark.role, VERBS[verb].needs);
}

function commonHandlers(pass: Pass): Handlers {
  return {
    start: (command) => resume(pass, command) ?? "This is not paused, and only an issue can start a goal.",
    stop: () => [{ kind: "labels", add: [LABEL.paused], isCommanded: true }],
    choose({ argument, remark }) {
      const escalation = openEscalation(pass.thread) ?? escalationsIn(pass.thread).find(({ isOpen }) => isOpen);
      if (!escalation || escalation.post.id > remark.id) return "There is no open question to answer here.";
      const choice = escalation.choices[Number(/^\W*(\d+)\b/.exec(argument)?.[1]) - 1];
      return choice
        ? decide(escalation, choice, remark.author)
        : `Give a number from 1 to ${escalation.choices.length}.`;
    },
  };
}

/** What `start` does to a halted item; nothing when the item is not halted. */
export function resume({ item, thread }: Pass, { remark }: Command): Outcome | undefined {
  const escalation = openEscalation(thread);
  const goOn = escalation?.choices[0];
  if (escalation && escalation.chosen === undefined)
    return "A decision is needed first: answer it with `/tl choose N`.";
  if (escalation && goOn) return decide(escalation, goOn, remark.author);
  const lastRan = (verb: Verb) => commentsThatRan(thread, verb).at(-1)?.id ?? 0;
  const isStopped = lastRan("stop") > lastRan("start");
  const halts = [LABEL.paused, LABEL.needsHuman].filter(
    (label) => item.labels.has(label) || (label === LABEL.paused && isStopped),
  );
  return halts.length > 0 ? [{ kind: "labels", remove: halts, isCommanded: true }] : undefined;
}

function replyTo(replies: readonly Reply[], { thread }: Pass): Wanted {
  const remark = replies[0]?.command.remark;
  const key = `reply-${remark?.id}`;
  const texts = [...new Set(replies.map(({ text }) => text().markdown))].map((markdown) => ({ markdown }));
  const text = blocks(...texts, remark && md`<sub>In reply to ${link(remark.author, remark.url)}</sub>`);
  const events = replies.map(({ command }) => answered(command, "reply"));
  return { kind: "comment", key, text: postWithKey(thread, key) ? undefined : text, events };
}
