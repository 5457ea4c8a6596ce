import type { Step } from "./ecosystem.ts";
import type { Runner } from "./runner.ts";
import { type Command, programName, textOf, valuesOf } from "./script.ts";

const NAMES_A_PACKAGE = /^(?:--(?:with|group|extra|package|from|require|import)|-[pr])$/;

/** The command as a suite, if it starts one of the runners, by itself or at the end of a known wrapper. */
export function suiteOf(
  given: Command,
  runners: readonly Runner[],
  isWrapped = (_: readonly string[]) => false,
): Step[] | undefined {
  const command = withoutEnv(given);
  const values = valuesOf(command.words);
  const starts = isWrapped(values)
    ? [...values.keys()].filter((index) => !NAMES_A_PACKAGE.test(values[index - 1] ?? ""))
    : [0];
  for (const start of starts) {
    for (const runner of runners) {
      const length = runner.programIn(values.slice(start));
      if (length === undefined) continue;
      const program = textOf(command.words.slice(0, start + length));
      return [{ command, suite: { runner, program, args: command.words.slice(start + length) } }];
    }
  }
  return undefined;
}

/** For a runner that is started by its name alone. */
export function startedBy(name: RegExp): Runner["programIn"] {
  return ([program]) => (name.test(programName(program)) ? 1 : undefined);
}

/** `env A=1 x` is `A=1 x`, to whose variables a runner's own can be added. */
function withoutEnv(command: Command): Command {
  const [first, ...rest] = command.words;
  const count = rest.findIndex(({ value }) => !/^\w+=/.test(value));
  if (first?.value !== "env" || count < 0 || rest[count]?.value.startsWith("-")) return command;
  const assignments = [...command.assignments, ...rest.slice(0, count).map(({ text }) => text)];
  return { ...command, assignments, words: rest.slice(count) };
}
