import type { Config } from "../config/schema.ts";
import type { Ecosystem, HiddenRunner, Project, Step } from "./ecosystem.ts";
import { isWithin } from "./folders.ts";
import { ECOSYSTEMS } from "./index.ts";
import { anyRunner } from "./report.ts";
import type { Runner } from "./runner.ts";
import { type Command, commandsIn, valuesOf, wholeScript } from "./script.ts";

const MAX_SCRIPT_DEPTH = 12;

/** Follows a script into the scripts that it starts. */
export async function stepsOf(script: string, folder: string, project: Project, depth = 0): Promise<Step[]> {
  const following = { project, stepsOf: (inner: string, at: string) => stepsOf(inner, at, project, depth + 1) };
  const steps: Step[] = [];
  for (const command of commandsIn(script, folder)) {
    let followed: Step[] | undefined;
    for (const { follow } of depth < MAX_SCRIPT_DEPTH ? ECOSYSTEMS : []) followed ??= await follow(command, following);
    steps.push(...(followed ?? [{ command }]));
  }
  return steps;
}

export function isLinter({ words }: Command): boolean {
  return ECOSYSTEMS.some((ecosystem) => ecosystem.isLinter(valuesOf(words)));
}

/** Where no step starts a known runner, any of them may be a tool that does, or that prints a report of its own. */
export async function testSteps(
  script: string,
  path: string,
  given: Config["checks"]["test"],
  ecosystems: readonly Ecosystem[],
  project: Project,
): Promise<Step[]> {
  if (given?.reports.length) {
    return [
      { command: wholeScript(script, path), suite: { runner: anyRunner(given.reports), program: script, args: [] } },
    ];
  }
  const known = await stepsOf(script, path, project);
  const steps: Step[] = [];
  for (const step of known) {
    const { folder } = step.command;
    if (known.some(({ suite, command }) => suite && isWithin(folder, command.folder))) {
      steps.push(step);
      continue;
    }
    let hidden: HiddenRunner | undefined;
    for (const { hiddenRunner } of ecosystems) hidden ??= await hiddenRunner?.(folder, project);
    const suite = {
      runner: orPrinted(hidden?.runner),
      program: withoutAssignments(step.command),
      args: [],
      standing: "guess",
    } as const;
    steps.push(isLinter(step.command) ? step : { ...step, suite });
    if (given || !hidden?.direct || step !== known.findLast(({ command }) => command.folder === folder)) continue;
    for (const direct of await stepsOf(hidden.direct, folder, project))
      steps.push({ ...direct, suite: direct.suite && { ...direct.suite, standing: "fallback" } });
  }
  return steps;
}

function withoutAssignments({ text, assignments }: Command): string {
  return assignments.reduce((rest, assignment) => rest.replace(assignment, ""), text);
}

function orPrinted(runner: Runner | undefined): Runner {
  const printed = anyRunner([]);
  return runner
    ? {
        ...runner,
        read(run) {
          const report = runner.read(run);
          return report.cases.length > 0 || run.reports.length > 0 ? report : printed.read(run);
        },
      }
    : printed;
}
