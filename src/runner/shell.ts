import { stripVTControlCharacters } from "node:util";
import { execa } from "execa";
import { redact } from "../thread/secrets.ts";
import { environmentWithoutGit } from "./git.ts";

const MAX_OUTPUT = 8_000;
const MAX_STDOUT = 100_000_000;
// Our own keys are none of the repository's business, and the rest would make its runner think it is a child of ours.
const WITHHELD =
  /^(?:ANTHROPIC_|OPENAI_|THROUGHLINE_|INPUT_|npm_(?:package|lifecycle|command)|VITEST|NODE_TEST_CONTEXT$|(?:GITHUB|GH)_TOKEN$|PRIVATE_KEY|WEBHOOK_SECRET$)/;
// Without CI, vitest and Jest write a missing snapshot and pass. Python's bytecode can outlive an edit made in the same second.
const FIXED = {
  CI: "true",
  NO_COLOR: "1",
  CARGO_TERM_COLOR: "never",
  PYTHONDONTWRITEBYTECODE: "1",
  npm_config_update_notifier: "false",
};

export type Shell = {
  readonly cwd: string;
  readonly timeoutMinutes: number;
  readonly environment?: { readonly [name: string]: string };
  readonly signal?: AbortSignal;
  onOutput?(text: string): void;
};

export type Exit = {
  /** Absent when the command succeeded. */
  readonly failure: string | undefined;
  /** The end of all that it printed, fit to show. */
  readonly output: string;
  readonly stdout: string;
};

export async function runCommand(
  command: string,
  { cwd, timeoutMinutes, environment, signal, onOutput }: Shell,
): Promise<Exit> {
  signal?.throwIfAborted();
  const inherited = Object.fromEntries(
    Object.entries(environmentWithoutGit()).filter(([name]) => !WITHHELD.test(name)),
  );
  const child = execa(command, {
    cwd,
    shell: true,
    detached: process.platform !== "win32",
    stdin: "ignore",
    buffer: false,
    reject: false,
    extendEnv: false,
    env: { ...inherited, ...FIXED, ...environment },
  });

  let output = "";
  let stdout = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text: string) => {
      onOutput?.(text);
      output = (output + text).slice(-2 * MAX_OUTPUT);
      if (stream === child.stdout && stdout.length < MAX_STDOUT) stdout += text;
    });
  }

  // The whole process group goes, since a server that a test left running would hold the pipes open for ever.
  const stop = () => {
    try {
      if (child.pid !== undefined) process.kill(-child.pid, "SIGKILL");
    } catch {
      child.kill("SIGKILL");
    }
  };
  const timeout = AbortSignal.timeout(Math.ceil(timeoutMinutes * 60_000));
  for (const reason of [timeout, signal]) reason?.addEventListener("abort", stop);
  child.once("exit", stop);
  const result = await child;
  for (const reason of [timeout, signal]) reason?.removeEventListener("abort", stop);
  signal?.throwIfAborted();

  const ending =
    result.exitCode === undefined ? `was ended by ${result.signal}` : `exited with code ${result.exitCode}`;
  const failure = timeout.aborted
    ? `ran past its limit of ${timeoutMinutes} minutes`
    : result.failed
      ? ending
      : undefined;
  return { failure, stdout, output: fitToShow(output, cwd) };
}

export function fitToShow(output: string, cwd: string): string {
  return redact(stripVTControlCharacters(output).replaceAll(`${cwd}/`, "")).slice(-MAX_OUTPUT);
}

/** A file's name goes into a command as one word, whatever it holds. */
export function quoted(word: string): string {
  return /^[\w./=,:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
