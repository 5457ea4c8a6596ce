import type { Escalation } from "../../core/escalation.ts";
import type { Markdown } from "../../core/wanted.ts";
import {
  ABORT,
  type Attempt,
  type Attempts,
  EXHAUSTED,
  NARROW_SCOPE,
  type Persona,
  type Shortfall,
  STUCK,
} from "../../spec/attempts.ts";
import { clip, oneLine } from "../../thread/markdown.ts";
import { blocks, code, details, fence, list, md, table } from "../../thread/safe-text.ts";
import type { Advice } from "./advice.ts";
import type { Pattern } from "./pattern.ts";

export const NEW_APPROACH = "approach";
export const GO_ON = "go-on";

const MAX_SHOWN = 5;
const ERROR_LINE = /Error\b|\berror[:[ ]|[Ee]xpected|panicked|--- FAIL/;

const MOTTO: { readonly [persona in Persona]: string } = {
  Simplicity: "Cut down and converge",
  Reification: "Fill in the missing piece",
  Invariance: "Repeat what worked",
  Multistability: "See it from another angle",
};
const SEEN_AS: { readonly [pattern in Pattern]: string } = {
  oscillation: "something that was fixed fails again",
  "no drift": "the same things keep failing",
  "diminishing returns": "less fails each time, but progress is not picking up",
  spinning: "what fails keeps shifting",
};

export function adviceText(
  advice: Advice,
  shortfalls: readonly Shortfall[],
  attempts: readonly Attempt[],
  pattern: Pattern | undefined,
): Markdown {
  const persona = attempts.at(-1)?.persona;
  const errors = errorsIn(shortfalls);
  const rows = attempts.map(({ commit, failing, persona, move }) => [
    code(commit.slice(0, 7)),
    failing.join(", "),
    persona ?? (move && "the tech lead"),
    move,
  ]);
  return blocks(
    persona ? md`### ${MOTTO[persona]} (attempt ${attempts.length})` : md`### Try another approach`,
    list(shortfalls.slice(0, MAX_SHOWN).map(({ id, text }) => md`**${id}** ${clip(text, 400)}`)),
    errors.length > 0 && fence(errors.join("\n")),
    advice.observation,
    md`**Next:** ${advice.move}`,
    advice.amendment !== "" && md`The spec may be at fault, so this is proposed on the goal: ${advice.amendment}`,
    attempts.length > 1 &&
      details(
        pattern ? `Attempts so far: ${pattern}` : "Attempts so far",
        table(["Commit", "Failing", "Advised by", "Advice"], rows),
      ),
  );
}

/** What a coding agent is handed. It is plain text, for a prompt. */
export function fixTasks(shortfalls: readonly Shortfall[], advice: Advice | undefined): string {
  const tasks = shortfalls
    .slice(0, MAX_SHOWN)
    .map(({ id, text, next }) => `- ${id}: ${clip(text, 300)}. To do: ${clip(next, 240)}.`);
  return [...tasks, ...errorsIn(shortfalls), ...(advice ? [advice.observation, advice.move] : [])].join("\n");
}

export function stuckOffer(pattern: Pattern, record: Attempts): Escalation {
  return {
    cause: STUCK,
    isOffer: true,
    reason: `After ${record.attempts.length} attempts, ${SEEN_AS[pattern]}. Each further attempt gets advice from another angle, unless you step in.`,
    evidence: [],
    choices: [
      { id: NEW_APPROACH, label: "Have the tech lead propose another approach, and count afresh" },
      ...waysOut(record),
    ],
  };
}

export function exhausted(record: Attempts): Escalation {
  const { attempts } = record;
  const best = attempts.reduce((most, { score }) => Math.max(most, score), 0);
  return {
    cause: EXHAUSTED,
    reason: `${attempts.length} attempts have failed, and no angle is left to try. No model is asked until someone answers.`,
    evidence: [
      `Still failing: ${attempts.at(-1)?.failing.join(", ")}`,
      `Tried: ${attempts.flatMap(({ persona }) => (persona ? MOTTO[persona].toLowerCase() : [])).join("; ")}`,
      `Best score: ${best.toFixed(2)}`,
    ],
    choices: [{ id: GO_ON, label: "Go on: judge the latest push, and count afresh" }, ...waysOut(record)],
  };
}

function waysOut({ narrowing }: Attempts) {
  return [
    ...(narrowing === undefined ? [] : [{ id: NARROW_SCOPE, label: `Narrow the scope by an amendment. ${narrowing}` }]),
    ABORT,
  ];
}

function errorsIn(shortfalls: readonly Shortfall[]): string[] {
  const lines = shortfalls.flatMap(({ output = "" }) => output.split("\n").filter((line) => ERROR_LINE.test(line)));
  return [...new Set(lines.map((line) => clip(oneLine(line), 200)))].slice(0, 3);
}
