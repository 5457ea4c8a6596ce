import type { Wanted } from "../../core/wanted.ts";
import type { Command } from "../../thread/commands.ts";
import type { Subject } from "../facts.ts";

/** What a command does, or in plain words why it is refused. That it ran is recorded for it, and many need no more. */
export type Outcome = readonly Wanted[] | string;
export type Handler = (subject: Subject, command: Command) => Outcome;

export const NOT_TRACKED = "This issue is not tracked. Begin with `/tl start`.";

export function needsText({ verb, remark }: Command): Outcome {
  const hasText = /\b(?:revise|amend)\b[\s\S]*[\p{L}\p{N}]/iu.test(remark.body);
  return hasText ? [] : `Say what should change, as in \`/tl ${verb} remove AC-2\`.`;
}
