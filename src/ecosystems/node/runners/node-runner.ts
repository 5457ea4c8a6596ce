import { join } from "node:path";
import picomatch from "picomatch";
import { isWithin } from "../../folders.ts";
import { escapeRegExp, idsOf, NO_TEST, type Request, type Runner, type Selection } from "../../runner.ts";
import { folderAt, type Word, words } from "../../script.ts";

/** Its `name` is that of its package. */
export type NodeRunner = Runner & {
  /** The command that starts it with its own defaults. */
  readonly direct: string;
  /** For one that reports through a hook: the options of Node that load the hook, however the runner is started. */
  nodeOptions?(request: Request): string;
};

/** Options whose value is a path or a glob, but no list of tests to run. */
const TAKES_A_PATH = /^--[\w.-]*(?:root|dir|project|clude|ignore|match|pattern|from|require|import)[\w-]*$/i;

export function reporter({ reporters }: Request, name: string): string {
  return join(reporters, "node/reporters", name);
}

export function requiring(path: string): string {
  return `--require=${JSON.stringify(path)}`;
}

/** The arguments without the paths and globs that name the suite's files, if some are selected in their place. */
export function withoutFiles(args: readonly Word[], selection: Selection | undefined): Word[] {
  if (!selection?.files.length) return [...args];
  const namesTests = ({ value }: Word, index: number) =>
    /^[^-]/.test(value) &&
    !TAKES_A_PATH.test(args[index - 1]?.value ?? "") &&
    selection.allFiles.some(
      (file) => isWithin(folderAt(".", value), file) || picomatch.isMatch(file, folderAt(".", value)),
    );
  return args.filter((word, index) => !namesTests(word, index));
}

export function selectedFiles(selection: Selection | undefined): Word[] {
  return words(...(selection?.files ?? []).map((path) => (path.startsWith("-") ? `./${path}` : path)));
}

/** A pattern for the names of the selected tests. Nothing when whole files are to run. */
export function namePattern(selection: Selection | undefined): string | undefined {
  if (!selection || selection.isWholeFiles) return undefined;
  return `(?:${idsOf(selection).map(escapeRegExp).join("|") || NO_TEST})$`;
}
