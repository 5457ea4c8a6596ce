import { randomUUID } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import type { Activation } from "../ecosystems/ecosystem.ts";
import type { Exit, Invocation, Variables } from "../ecosystems/runner.ts";
import { quoted, textOf } from "../ecosystems/script.ts";
import { type Launch, runCommand, type Shell } from "./shell.ts";
import type { Trial, TrialStep } from "./trial.ts";

/** A trial while one of its runs is under way. */
export type Session = Trial & { readonly shell: Shell };

export function describeStep({ command: { folder, text } }: TrialStep): string {
  return folder === "." ? text : `cd ${quoted(folder)} && ${text}`;
}

export function runGate(session: Session, step: TrialStep): Promise<Exit> {
  return runLine(session, step, step.command.text, { mayLinger: true });
}

/** What the runner needs is exported last, so that the project's own variables cannot displace it. */
export function runInvocation(
  session: Session,
  step: TrialStep,
  { args, options = {}, searchPaths = {}, variables }: Invocation,
  launch: Omit<Launch, "cwd">,
): Promise<Exit> {
  const lines = [
    ...step.command.assignments.map((assignment) => `export ${assignment}`),
    ...Object.entries(options).map(([name, value]) => `export ${name}="\${${name}:+$${name} }"${quoted(value)}`),
    ...Object.entries(searchPaths).map(
      ([name, folders]) => `export ${name}=${quoted(folders.join(delimiter))}"\${${name}:+${delimiter}$${name}}"`,
    ),
    `${step.suite?.program} ${textOf(args)}`,
  ];
  return runLine(session, step, lines.join("\n"), { ...launch, variables: { ...launch.variables, ...variables } });
}

async function runLine(session: Session, step: TrialStep, own: string, launch: Omit<Launch, "cwd">): Promise<Exit> {
  const cwd = join(session.root, step.command.folder);
  const activations = session.activations.get(step.pkg) ?? [];
  let line = step.command.context + own;
  const wrappers = [...activations.flatMap(({ wrapper }) => wrapper ?? []), ...(step.wrappers ?? [])];
  // Each wrapper gets a file, since some read quotes in their arguments by rules of their own.
  for (const wrapper of wrappers.reverse()) {
    const file = join(session.scratch, `${randomUUID()}.sh`);
    await writeFile(file, line);
    line = `${wrapper} sh ${quoted(file)}`;
  }
  return runCommand(line, session.shell, {
    ...launch,
    cwd,
    variables: { ...variablesOf(activations, cwd), ...step.variables, ...launch.variables },
  });
}

export function variablesOf(activations: readonly Activation[], cwd: string): Variables {
  const variables: { [name: string]: string } = Object.assign({}, ...activations.map((one) => one.variables));
  for (const [name, folders] of activations.flatMap((one) => Object.entries(one.searchPaths?.(cwd) ?? {})))
    variables[name] = [...folders, variables[name] ?? process.env[name]].filter(Boolean).join(delimiter);
  return variables;
}
