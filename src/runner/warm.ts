import type { Suite } from "../ecosystems/ecosystem.ts";
import type { Exit } from "../ecosystems/runner.ts";
import { attend, type Launch, type Shell, type Started, startCommand } from "./shell.ts";

const ENDED = /Throughline: the run ended with code (\d+)\r?\n/;

/** The runners that wait for another run, and those that must be started anew each time. */
export type Warmth = Map<Suite, Started | "cold">;

export type WarmRun = {
  readonly warmth: Warmth;
  readonly suite: Suite;
  /** What takes the place of our arguments, if it is running already. */
  readonly args: readonly string[];
};

/** Starts a runner that stays after its run, or asks it for another. It is ended with the trial, or by a time limit. */
export async function runWarm(line: string, shell: Shell, launch: Launch, run: WarmRun): Promise<Exit> {
  const { warmth, suite, args } = run;
  shell.signal?.throwIfAborted();
  const known = warmth.get(suite);
  const waiting =
    known !== "cold" && known?.child.exitCode === null && known.child.signalCode === null ? known : undefined;
  const started = waiting ?? startCommand(line, launch, "pipe");
  if (waiting) waiting.child.stdin?.write(`${args.join("\0")}\n`);
  else shell.lingering.trial.push(started.reaper);
  warmth.set(suite, started);
  return attend(started, shell, launch, (output) => {
    const code = ENDED.exec(output)?.[1];
    return code === undefined ? undefined : Number(code);
  });
}

export async function letCool(warmth: Warmth, suite: Suite): Promise<void> {
  const known = warmth.get(suite);
  warmth.set(suite, "cold");
  if (known !== "cold") await known?.reaper.reap();
}
