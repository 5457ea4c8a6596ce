import { closest, distance } from "fastest-levenshtein";
import type { Markdown } from "../core/wanted.ts";
import { mayHoldCommand } from "./command-prefix.ts";
import type { Role } from "./rights.ts";
import { blocks, code, md, table } from "./safe-text.ts";

type VerbRule = { readonly usage: string; readonly needs: Role; readonly does: string };

export const VERBS = {
  start: { usage: "start", needs: "triage", does: "Begins work on an issue, or resumes a paused item" },
  status: { usage: "status", needs: "none", does: "Says where things stand, and the next step" },
  help: { usage: "help", needs: "none", does: "Lists the commands" },
  spec: { usage: "spec", needs: "triage", does: "Ends the interview; open points become listed assumptions" },
  quick: {
    usage: "quick",
    needs: "write",
    does: "Posts the criteria of a small change as one comment, in place of a spec",
  },
  approve: { usage: "approve", needs: "write", does: "Makes the criteria that are shown binding" },
  revise: { usage: "revise TEXT", needs: "write", does: "Redrafts the open spec, as a review of it does" },
  amend: { usage: "amend TEXT", needs: "write", does: "Proposes a change to a contract that is in force" },
  agent: { usage: "agent", needs: "write", does: "Drafts a role from a finished interview, as a pull request" },
  verify: { usage: "verify", needs: "triage", does: "Evaluates a pull request again" },
  accept: { usage: "accept ID|all REASON", needs: "write", does: "Signs off a criterion or waives another blocker" },
  tie: { usage: "tie ID TEST", needs: "write", does: "Says which test stands for a criterion, with no renaming" },
  choose: { usage: "choose N", needs: "write", does: "Answers an escalation" },
  mode: { usage: "mode solo|team|auto", needs: "write", does: "Sets how many tasks go to the implementer at once" },
  abort: { usage: "abort", needs: "write", does: "Gives a goal up, and closes its open tasks as not planned" },
  stop: { usage: "stop", needs: "write", does: "Pauses the item" },
} as const satisfies { [verb: string]: VerbRule };

export type Verb = keyof typeof VERBS;

export function isVerb(word: string): word is Verb {
  return Object.hasOwn(VERBS, word);
}

/** The command that a mistyped one was likely meant for. */
export function verbNear(word: string): string | undefined {
  const verb = closest(word, Object.keys(VERBS));
  return distance(word, verb) <= Math.min(2, word.length / 2) ? verb : undefined;
}

/** Whether a comment may hold a command that not every participant can use. */
export function mayNeedRights(body: string): boolean {
  return mayHoldCommand(body.replace(/\/(?:tl|throughline) (?:status|help)\b/g, ""));
}

export function helpText(): Markdown {
  const rows = Object.values(VERBS).map(({ usage, needs, does }) => [
    code(`/tl ${usage}`),
    needs === "none" ? "participants" : needs,
    does,
  ]);
  return blocks(
    table(["Command", "Who", "Does"], rows),
    md`A command goes at the start of a line. ${code("/throughline")} works in place of ${code("/tl")}.`,
  );
}
