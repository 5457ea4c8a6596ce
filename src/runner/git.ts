import { execa } from "execa";
import { UserError } from "../core/errors.ts";

type Options = { readonly environment?: { readonly [name: string]: string }; readonly input?: string };

/** How to reach a remote, who commits, and where git and its own settings are. None of these names a repository. */
const HARMLESS =
  /^GIT_(?:SSL_|SSH|ASKPASS$|PROXY_|TERMINAL_PROMPT$|EXEC_PATH$|CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM)$|(?:AUTHOR|COMMITTER)_(?:NAME|EMAIL)$)/;

/** A hook exports `GIT_DIR` and `GIT_INDEX_FILE`, which would turn every git command in a copy on the user's checkout. */
export function environmentWithoutGit(): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_") || HARMLESS.test(name)),
  );
}

export function git(cwd: string, ...args: string[]): Promise<string> {
  return gitWith({}, cwd, ...args);
}

/** Runs git without letting it refresh the index, so that reading a repository never writes to it. */
export async function gitWith({ environment, input = "" }: Options, cwd: string, ...args: string[]): Promise<string> {
  const env = { ...environmentWithoutGit(), GIT_OPTIONAL_LOCKS: "0", ...environment };
  const result = await execa("git", args, {
    cwd,
    env,
    extendEnv: false,
    input,
    reject: false,
    stripFinalNewline: false,
  });
  if (result.code === "ENOENT") throw new UserError("git is not installed, or not on the PATH.");
  if (result.failed) throw new UserError(`git ${args[0]} failed: ${result.stderr.replace(/^fatal: /, "").trim()}`);
  return result.stdout;
}

export async function gitPaths(cwd: string, command: string, ...args: string[]): Promise<string[]> {
  return (await git(cwd, command, "-z", ...args)).split("\0").filter(Boolean);
}

/** The text files of a working tree that hold any of these words. */
export async function filesMentioning(cwd: string, words: readonly string[]): Promise<string[]> {
  if (words.length === 0) return [];
  const patterns = words.flatMap((word) => ["-e", word]);
  // git fails when it finds nothing.
  return gitPaths(cwd, "grep", "-l", "-I", "-F", "-w", "--untracked", ...patterns).catch(() => []);
}

export async function commitOf(cwd: string, ref: string): Promise<string> {
  try {
    return (await git(cwd, "rev-parse", "--verify", "--end-of-options", `${ref}^{commit}`)).trim();
  } catch {
    throw new UserError(`"${ref}" names no commit in this repository.`);
  }
}
