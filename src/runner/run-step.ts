import { randomUUID } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import type { Activation } from "../ecosystems/ecosystem.ts";
import type { Exit, Invocation, Variables } from "../ecosystems/runner.ts";
import { quoted, textOf } from "../ecosystems/script.ts";
import { type Launch, runCommand, withShell } from "./shell.ts";
import type { Trial, TrialStep } from "./trial.ts";
import { runWarm, type WarmRun } from "./warm.ts";

type StepLaunch = Omit<Launch, "cwd"> & { readonly warm?: WarmRun };

/** What the run's commands leave running ends with it, so that no server gives one side the other's code. */
export function inRun<T>(trial: Trial, work: (trial: Trial) => Promise<T>): Promise<T> {
  return withShell(trial.shell, (shell) => work({ ...trial, shell }));
}

/** Only the after run is shown as it goes. The failures of the others would look like the change's. */
export function quietly(trial: Trial): Trial {
  return { ...trial, shell: { ...trial.shell, onOutput: undefined } };
}

export function describeStep({ command: { folder, text } }: TrialStep): string {
  return folder === "." ? text : `cd ${quoted(folder)} && ${text}`;
}

export function runGate(trial: Trial, step: TrialStep, limitMs?: number): Promise<Exit> {
  return runLine(trial, step, step.command.text, { limitMs, lingersFor: "run" });
}

/** What the runner needs is exported last, so that the project's own variables cannot displace it. */
export function runInvocation(
  trial: Trial,
  step: TrialStep,
  { args, options = {}, searchPaths = {}, variables }: Invocation,
  launch: StepLaunch,
): Promise<Exit> {
  const lines = [
    ...step.command.assignments.map((assignment) => `export ${assignment}`),
    ...Object.entries(options).map(([name, value]) => `export ${name}="\${${name}:+$${name} }"${quoted(value)}`),
    ...Object.entries(searchPaths).map(
      ([name, folders]) => `export ${name}=${quoted(folders.join(delimiter))}"\${${name}:+${delimiter}$${name}}"`,
    ),
    `${step.suite?.program} ${textOf(args)}`,
  ];
  return runLine(trial, step, lines.join("\n"), { ...launch, variables: { ...launch.variables, ...variables } });
}

async function runLine(trial: Trial, step: TrialStep, own: string, launch: StepLaunch): Promise<Exit> {
  const cwd = join(trial.root, step.command.folder);
  const activations = trial.activations.get(step.pkg) ?? [];
  let line = step.command.context + own;
  const wrappers = [...activations.flatMap(({ wrapper }) => wrapper ?? []), ...(step.wrappers ?? [])];
  // Each wrapper gets a file, since some read quotes in their arguments by rules of their own.
  for (const wrapper of wrappers.reverse()) {
    const file = join(trial.scratch, `${randomUUID()}.sh`);
    await writeFile(file, line);
    line = `${wrapper} sh ${quoted(file)}`;
  }
  const variables = { ...variablesOf(activations, cwd), ...step.variables, ...launch.variables };
  const placed = { ...launch, cwd, variables };
  return launch.warm ? runWarm(line, trial.shell, placed, launch.warm) : runCommand(line, trial.shell, placed);
}

export function variablesOf(activations: readonly Activation[], cwd: string): Variables {
  const variables: { [name: string]: string } = Object.assign({}, ...activations.map((one) => one.variables));
  for (const [name, folders] of activations.flatMap((one) => Object.entries(one.searchPaths?.(cwd) ?? {})))
    variables[name] = [...folders, variables[name] ?? process.env[name]].filter(Boolean).join(delimiter);
  return variables;
}
