import { LABEL } from "../core/labels.ts";
import { openPullFrom } from "../github/pulls.ts";
import { findFolder } from "../spec/agreement.ts";
import { specBranch } from "../spec/names.ts";
import { quickStateOf } from "../spec/quick.ts";
import { MODES } from "../stages/conductor/dispatch.ts";
import { isConcluded } from "../stages/interview/index.ts";
import type { Command } from "../thread/commands.ts";
import { md } from "../thread/safe-text.ts";
import { STATUS, startOf } from "../thread/thread.ts";
import { type Handlers, type Outcome, resume } from "./commands.ts";
import type { Pass } from "./pass.ts";

const NOT_TRACKED = "This issue is not tracked. Begin with `/tl start`.";

export function goalHandlers(pass: Pass): Handlers {
  const { item } = pass;
  const quickState = () => quickStateOf(pass.thread, item);
  // A command can come before any pass has moved the labels, and it is answered only once.
  const hasContractFiles = async () =>
    item.labels.has(LABEL.building)
      ? !quickState()
      : item.labels.has(LABEL.tracked) &&
        (await findFolder((await pass.settings()).base.repo, item.number)) !== undefined;
  const start = (command: Command): Outcome => {
    const isHeldWhileDone = item.labels.has(LABEL.done) && item.labels.has(LABEL.paused);
    if (!item.isOpen && !item.labels.has(LABEL.building) && !isHeldWhileDone)
      return "This issue is closed. Reopen it first.";
    const resumed = resume(pass, command) ?? [];
    if (typeof resumed === "string") return resumed;
    begin(pass, command.remark.author);
    const isFresh = command.verb === "start" && !item.labels.has(LABEL.tracked) && pass.thread.posts.length === 0;
    return [{ kind: "labels", add: isFresh ? [LABEL.tracked, LABEL.interview] : [LABEL.tracked] }, ...resumed];
  };

  return {
    start,
    spec() {
      if (!item.labels.has(LABEL.tracked)) return NOT_TRACKED;
      if (quickState()?.at === "approved") return "The criteria are approved already.";
      const isOver = isConcluded(pass.thread) && !item.labels.has(LABEL.interview) && !quickState();
      return isOver
        ? "The interview is already over."
        : [{ kind: "comment", key: STATUS, text: md`### Drafting the spec` }];
    },
    async quick(command) {
      if (item.labels.has(LABEL.done) || (await hasContractFiles())) return "This goal has a contract already.";
      const started = start(command);
      // The criteria's own comment can never be edited, so there must be another to hold the records.
      return typeof started === "string"
        ? started
        : [...started, { kind: "comment", key: STATUS, text: md`### On the short path` }];
    },
    approve({ remark }) {
      const offer = pass.thread.posts.findLast(({ record }) => record.key.startsWith("quick-"));
      if (quickState()?.at === "offered" && offer && offer.id < remark.id) return [];
      return "No criteria await approval here. `/tl quick` posts them; a spec is approved by merging it.";
    },
    async revise({ remark }) {
      const isOpen =
        item.labels.has(LABEL.tracked) && !quickState() && (await openPullFrom(pass.github, specBranch(item.number)));
      return isOpen ? needsText(remark.body) : "There is no open spec to revise.";
    },
    async amend({ remark }) {
      if (item.labels.has(LABEL.done)) return "This goal is done. Open another issue.";
      if (quickState()?.at === "approved")
        return "These criteria have no spec to amend. Edit the issue, and comment `/tl quick` again.";
      return (await hasContractFiles())
        ? needsText(remark.body, "amend")
        : "No contract is in force. An open spec takes `/tl revise`.";
    },
    mode({ argument }) {
      const mode = MODES.find((name) => name === /\p{L}+/u.exec(argument.toLowerCase())?.[0]);
      if (!item.labels.has(LABEL.tracked)) return NOT_TRACKED;
      if (!mode) return "Say which: `solo`, `team` or `auto`.";
      pass.journal.push({ type: "mode", mode });
      return [];
    },
    abort: () =>
      item.labels.has(LABEL.done) ? "This goal is done." : item.labels.has(LABEL.tracked) ? [] : NOT_TRACKED,
    agent: () =>
      isConcluded(pass.thread) ? [] : "A role is drafted from a finished interview, and there is none here.",
  };
}

export function needsText(body: string, verb = "revise"): Outcome {
  const hasText = /\b(?:revise|amend)\b[\s\S]*[\p{L}\p{N}]/iu.test(body);
  return hasText ? [] : `Say what should change, as in \`/tl ${verb} remove AC-2\`.`;
}

/** Whoever first starts a goal owns it. A guess stands only until the command that started it is seen. */
export function begin(pass: Pass, owner: string | undefined, isGuess?: true): void {
  const wasGuessed = startOf(pass.thread)?.isGuess && !pass.journal.some(({ type }) => type === "started");
  if (owner === undefined || (pass.owner !== undefined && !wasGuessed)) return;
  pass.journal.push({ type: "started", owner, isGuess });
  pass.owner = owner;
}
