import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import type { Exit, Variables } from "../ecosystems/runner.ts";
import { redact } from "../thread/secrets.ts";
import { environmentWithoutGit } from "./git.ts";
import { isAlive, type Reaper, startReaper } from "./reaper.ts";

const MAX_OUTPUT = 8_000;
const MAX_KEPT = 100_000_000;
/** How long to go on reading once a command has ended, if something that it started holds its pipes. */
const DRAIN_MS = 300;
// Our own keys are none of the repository's business, and the rest would make its runner think it is a child of ours.
const WITHHELD =
  /^(?:ANTHROPIC_|OPENAI_|THROUGHLINE_|INPUT_|npm_(?:package|lifecycle|command)|VITEST|NODE_TEST_CONTEXT$|(?:GITHUB|GH)_TOKEN$|PRIVATE_KEY|WEBHOOK_SECRET$)/;

export type Shell = {
  readonly timeoutMinutes: number;
  readonly signal?: AbortSignal;
  /** The commands whose servers may run on until this shell is closed, and until the outermost one is. */
  readonly lingering: { readonly run: Reaper[]; readonly trial: Reaper[] };
  onOutput?(text: string): void;
};

export type Launch = {
  readonly cwd: string;
  readonly variables?: Variables;
  /** A limit tighter than the shell's. */
  readonly limitMs?: number;
  /** What it leaves running may be meant for later commands. */
  readonly lingersFor?: keyof Shell["lingering"];
};

export type Started = ReturnType<typeof startCommand>;

type Ending = { readonly code?: number | null; readonly endedBy?: string | null; readonly isResting?: boolean };

export async function withShell<T>(
  outer: Omit<Shell, "lingering"> & Partial<Shell>,
  work: (shell: Shell) => Promise<T>,
): Promise<T> {
  const own: Reaper[] = [];
  try {
    return await work({ ...outer, lingering: { run: own, trial: outer.lingering?.trial ?? own } });
  } finally {
    await Promise.all(own.map((reaper) => reaper.reap()));
  }
}

export async function runCommand(line: string, shell: Shell, launch: Launch): Promise<Exit> {
  shell.signal?.throwIfAborted();
  return attend(startCommand(line, launch, "ignore"), shell, launch);
}

export function startCommand(line: string, { cwd, variables }: Launch, input: "ignore" | "pipe") {
  const inherited = Object.entries(environmentWithoutGit()).filter(([name]) => !WITHHELD.test(name));
  const reaper = startReaper();
  const child = spawn(line, {
    cwd,
    shell: true,
    detached: true,
    stdio: [input, "pipe", "pipe"],
    // Without `CI`, runners watch for changes, or write a missing snapshot and pass.
    env: { ...Object.fromEntries(inherited), CI: "true", ...variables, ...reaper.mark },
  });
  reaper.watch(child.pid);
  child.stdin?.on("error", () => {});
  const streams = [child.stdout, child.stderr].flatMap((stream) => stream?.setEncoding("utf8") ?? []);
  const closed = new Promise((resolve) => child.once("close", resolve));
  const drained = () => Promise.race([closed, sleep(DRAIN_MS, undefined, { ref: false })]);
  const exited = once(child, "exit")
    .catch(() => [])
    .then(([code, endedBy]): Ending => {
      if (!isAlive(child.pid)) reaper.watch(undefined);
      return { code, endedBy };
    });
  const reap = async () => {
    await reaper.reap();
    await drained();
    for (const stream of streams) stream.destroy();
  };
  return { child, streams, exited, drained, reaper: { ...reaper, reap } };
}

/** Listens to a command until it exits or, for one that stays, until `codeIn` finds in its output how this run ended. */
export async function attend(
  { child, streams, exited, drained, reaper }: Started,
  shell: Shell,
  launch: Launch,
  codeIn?: (output: string) => number | undefined,
): Promise<Exit> {
  const { timeoutMinutes, signal } = shell;
  const started = performance.now();
  let [stdout, all, tail] = ["", "", ""];
  const rested = new Promise<Ending>((resolve) => {
    for (const stream of streams) {
      stream.on("data", (text: string) => {
        shell.onOutput?.(text);
        const code = codeIn?.(tail + text);
        if (code !== undefined) resolve({ code, isResting: true });
        tail = (tail + text).slice(-2 * MAX_OUTPUT);
        if (all.length > MAX_KEPT) return;
        all += text;
        if (stream === child.stdout) stdout += text;
      });
    }
  });

  const limitMs = Math.ceil(Math.min(launch.limitMs ?? Number.POSITIVE_INFINITY, timeoutMinutes * 60_000));
  const timeout = AbortSignal.timeout(limitMs);
  const stop = () => void reaper.reap();
  for (const reason of [timeout, signal]) reason?.addEventListener("abort", stop);
  const { code, endedBy, isResting } = await Promise.race([exited, rested]);
  for (const reason of [timeout, signal]) reason?.removeEventListener("abort", stop);
  const isTimedOut = timeout.aborted && code !== 0;
  const milliseconds = performance.now() - started;

  if (launch.lingersFor) shell.lingering[launch.lingersFor].push(reaper);
  if (isResting) for (const stream of streams) stream.removeAllListeners("data");
  else await (launch.lingersFor ? drained() : reaper.reap());
  signal?.throwIfAborted();

  const limit =
    limitMs < timeoutMinutes * 60_000 ? `${Math.round(limitMs / 1000)} seconds` : `${timeoutMinutes} minutes`;
  const ending =
    typeof code === "number"
      ? `exited with code ${code}`
      : endedBy
        ? `was ended by ${endedBy}`
        : "could not be started";
  const failure = isTimedOut ? `ran past its limit of ${limit}` : code === 0 ? undefined : ending;
  return {
    failure,
    isTimedOut,
    milliseconds,
    stdout: stripVTControlCharacters(stdout),
    all: stripVTControlCharacters(all),
    output: fitToShow(tail, launch.cwd),
  };
}

export function fitToShow(output: string, cwd: string): string {
  return redact(stripVTControlCharacters(output).replaceAll(`${cwd}/`, "")).slice(-MAX_OUTPUT);
}
