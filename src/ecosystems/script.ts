import { posix } from "node:path";
import { type PipelineNode, parse, type Statement } from "unbash";

/** A word as the shell reads it, and as it was written, with its globs and variables. */
export type Word = { readonly value: string; readonly text: string };

/** One link in a script's chain. */
export type Command = {
  readonly text: string;
  /** Where it runs, relative to the repository. */
  readonly folder: string;
  /** The earlier commands that set up its shell, such as `export`, each on a line. */
  readonly context: string;
  readonly assignments: readonly string[];
  /** Those of its first simple command. A loop or a condition has none. */
  readonly words: readonly Word[];
  /** Whether the words are all there is, with no pipe, redirection or `||`. */
  readonly isSimple: boolean;
};

const SETS_UP_THE_SHELL = ["cd", "pushd", "popd", "export", "unset", "set", "source", ".", "ulimit", "umask"];

/** Splits a script at `&&`, `;` and its line ends. One that cannot be parsed is a single command with no words. */
export function commandsIn(script: string, start: string): Command[] {
  const { commands: statements, errors } = parse(script);
  const whole = wholeScript(script, start);
  if (errors?.length) return [whole];

  const textOf = ({ pos, end }: { pos: number; end: number }) => script.slice(pos, end);
  const split = (list: readonly Statement[], outer: Command): Command[] => {
    let { folder, context } = outer;
    return list.flatMap((statement) => {
      const { command: chain, background } = statement;
      if (background) {
        context += `${textOf(chain)} &\n`;
        return [];
      }
      if (chain.type === "AndOr" && chain.operators.includes("||")) {
        const first = chain.operators.includes("&&") ? undefined : chain.commands[0];
        return [{ ...whole, ...simpleIn(first), text: textOf(chain), folder, context, isSimple: false }];
      }
      return (chain.type === "AndOr" ? chain.commands : [chain]).flatMap((link): Command[] => {
        const command = { ...whole, ...simpleIn(link), text: textOf(link), folder, context };
        if (link.type === "Subshell") return split(link.body.commands, command);
        const [name, target] = command.words;
        if (name?.value === "cd" && target && !/^[/-]|[$`~*]/.test(target.value))
          folder = folderAt(folder, target.value);
        else if (
          link.type === "Function" ||
          (link.type === "Command" && SETS_UP_THE_SHELL.includes(name?.value ?? "set"))
        )
          context += `${command.text}\n`;
        else return [command];
        return [];
      });
    });
  };
  return split(statements, whole);
}

export function wholeScript(text: string, folder: string): Command {
  return { text, folder, context: "", assignments: [], words: [], isSimple: false };
}

function simpleIn(node: PipelineNode | undefined): Partial<Command> {
  const first = node?.type === "Pipeline" && node.prefixes.length === 0 ? node.commands[0] : node;
  if (first?.type !== "Command") return {};
  return {
    assignments: first.prefix.flatMap((part) => (part.type === "Assignment" ? [part.text] : [])),
    words: [...(first.name ? [first.name] : []), ...first.args].map((part) => ({
      text: part.text,
      value: part.type === "Word" ? part.value : part.text,
    })),
    isSimple: first === node && first.redirects.length === 0,
  };
}

export function folderAt(folder: string, path: string): string {
  return posix.join(folder, path, ".").replace(/(?<=.)\/$/, "");
}

/** A file's name goes into a command as one word, whatever it holds. */
export function quoted(value: string): string {
  return /^[\w./=,:@-]+$/.test(value) ? value : `'${value.replaceAll("'", "'\\''")}'`;
}

export function words(...values: readonly string[]): Word[] {
  return values.map((value) => ({ value, text: quoted(value) }));
}

export function valuesOf(some: readonly Word[]): string[] {
  return some.map(({ value }) => value);
}

export function textOf(some: readonly Word[]): string {
  return some.map(({ text }) => text).join(" ");
}

/** The name of a program, without its folder or its extension. */
export function programName(path: string | undefined): string {
  return posix.basename(path ?? "").replace(/\.(?:[cm]?js|py|exe)$/, "");
}

/** Takes out switches, and options with their values, whether `=` or a space joins them. */
export function without(args: readonly Word[], drop: { switches?: RegExp; options?: RegExp }): Word[] {
  const isOption = (value: string | undefined) => value !== undefined && !!drop.options?.test(value);
  return args.filter(({ value }, index) => {
    const [name = ""] = value.split("=");
    const previous = args[index - 1]?.value;
    if (/^(?:true|false|\d+)$/.test(value) && drop.switches?.test(previous ?? "") && previous?.startsWith("--"))
      return false;
    return !drop.switches?.test(name) && !isOption(name) && !(isOption(previous) && !previous?.includes("="));
  });
}

/** The values that are given for an option. */
export function optionIn(args: readonly string[], option: RegExp): string[] {
  return args.flatMap((arg, index) => {
    const [name = "", ...joined] = arg.split("=");
    return option.test(name) ? (joined.length > 0 ? [joined.join("=")] : args.slice(index + 1, index + 2)) : [];
  });
}
