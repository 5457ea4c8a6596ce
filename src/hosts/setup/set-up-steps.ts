import { isMapping } from "../../config/yaml.ts";
import type { Project, Step } from "../../ecosystems/ecosystem.ts";
import { ECOSYSTEMS } from "../../ecosystems/index.ts";
import type { Package } from "../../ecosystems/packages.ts";
import { type Command, commandsIn, valuesOf } from "../../ecosystems/script.ts";
import { isLinter, stepsOf } from "../../ecosystems/steps.ts";
import type { Job, JobStep } from "../../ecosystems/workflows.ts";
import type { Leg } from "./matrix.ts";

const NO_SET_UP = /lint|codecov|coveralls|upload-artifact|harden-runner|pre-commit\/|clippy/i;

export type Split = {
  /** What comes before the tests, less the linters, and less the checks that we run ourselves and nothing needs. */
  readonly setUp: readonly JobStep[];
  readonly test: JobStep;
  /** What the command that runs the tests comes to. */
  readonly run: readonly Step[];
};

/** Splits a job at the first command that runs tests. Nothing if none does. */
export async function splitAtTests(
  job: Job,
  leg: Leg,
  project: Project,
  packages: readonly Package[],
): Promise<Split | undefined> {
  const ours = packages.flatMap(({ steps }) => steps.filter(({ suite }) => !suite).map(({ command }) => command.text));
  const before: { step: JobStep; isOurs: boolean }[] = [];
  const keep = (step: JobStep, steps: readonly Step[]) => {
    if (NO_SET_UP.test(step.uses ?? "") || (steps.length > 0 && steps.every(({ command }) => isLinter(command))))
      return;
    // A step that fails must not keep the evidence from being written, since it may fail on the base too.
    const mayFail = step.run !== undefined && !/install|sync|\bci\b|download|corepack|yarn\s*$|\bi\b/m.test(step.run);
    const isOurs = steps.length > 0 && steps.every(({ command }) => isLinter(command) || ours.includes(command.text));
    before.push({ step: mayFail ? { ...step, "continue-on-error": true } : step, isOurs });
  };

  for (const step of job.steps) {
    const commands = commandsIn(masked(step.run ?? "", leg), job.folderOf(step));
    const followed = await Promise.all(commands.map(({ text, folder }) => stepsOf(text, folder, project)));
    const index = commands.findIndex((command, at) => runsTests(command, followed[at] ?? []));
    if (index < 0) {
      keep(step, followed.flat());
      continue;
    }
    for (const [at, { context, text, folder }] of commands.slice(0, index).entries()) {
      const run = unmasked(context + text);
      const where = folder === job.folderOf({}) ? undefined : unmasked(folder);
      keep({ run, shell: step.shell, env: step.env, "working-directory": where }, followed[at] ?? []);
    }
    const lastNeeded = before.findLastIndex(({ step, isOurs }) => !isOurs && step.run !== undefined);
    const setUp = before.filter(({ isOurs }, at) => !isOurs || at < lastNeeded).map((entry) => entry.step);
    return { setUp, test: step, run: followed[index] ?? [] };
  }
  return undefined;
}

export function isTaskRunner([program]: readonly string[]): boolean {
  return /^(?:make|just|task)$/.test(program ?? "");
}

function runsTests({ words }: Command, steps: readonly Step[]): boolean {
  const values = valuesOf(words);
  return (
    steps.some(
      ({ suite, command, variables }) => suite || (variables?.npm_lifecycle_event === "test" && !isLinter(command)),
    ) ||
    (isTaskRunner(values) && values.some((value) => /^(?:tests?|check|ci|cover(?:age)?)\b/.test(value))) ||
    ECOSYSTEMS.some(({ isTestTool }) => isTestTool?.(values))
  );
}

/** Makes a script one that a shell parser can read: the leg's values are filled in, and other expressions are words. */
export function masked(text: string, leg: Leg): string {
  return text.replace(/\$\{\{(.*?)\}\}/g, (expression, inner: string) => {
    const keys = /^\s*matrix\.([\w.-]+)\s*$/.exec(inner)?.[1]?.split(".");
    const value = keys?.reduce<unknown>((outer, key) => (isMapping(outer) ? outer[key] : undefined), leg);
    return keys ? String(value ?? "") : `__expression_${Buffer.from(expression).toString("hex")}__`;
  });
}

export function unmasked(text: string): string {
  return text.replace(/__expression_([\da-f]+)__/g, (_, hex: string) => Buffer.from(hex, "hex").toString());
}
