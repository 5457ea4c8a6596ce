import type { Following, Step } from "../ecosystem.ts";
import { type Command, programName, textOf, valuesOf, words } from "../script.ts";
import { suiteOf } from "../suite.ts";
import { RUNNERS } from "./runners/index.ts";
import { MANAGERS, ORCHESTRATORS, type ScriptCall, scriptCallsIn } from "./script-calls.ts";

const WRAPPERS = /^(?:env|c8|nyc|npx|pnpx|bunx|dotenvx?|xvfb-run|time|node|tsx|ts-node|babel-node)$/;
const LINTERS =
  /^(?:eslint|oxlint|biome|prettier|dprint|xo|(?:ts-|semi)?standard|jshint|tslint|stylelint|markdownlint(?:-cli2)?|tsd|tstyche|attw|publint|knip|size-limit|cspell|eclint)$/;

export async function follow(given: Command, following: Following): Promise<Step[] | undefined> {
  // cross-env does what `env` does, and also strips quotes from the arguments that we add.
  const command = {
    ...given,
    words: given.words.flatMap((word) => (word.value === "cross-env" ? words("env") : [word])),
  };
  const values = valuesOf(command.words);
  for (const start of isWrapped(values) ? values.keys() : [0]) {
    const calls = await scriptCallsIn(command.words.slice(start), command.folder, following.project);
    if (!calls) continue;
    const wrapper = textOf(command.words.slice(0, start));
    const context = command.context + command.assignments.map((assignment) => `export ${assignment}\n`).join("");
    const steps = (await Promise.all(calls.map((call) => stepsOfCall(call, following)))).flat().map((step) => ({
      ...step,
      command: { ...step.command, context: context + step.command.context },
      wrappers: [...(wrapper ? [wrapper] : []), ...(step.wrappers ?? [])],
    }));
    const isFaithful = command.isSimple && !ORCHESTRATORS.test(programName(values[start]));
    return isFaithful || steps.some(({ suite }) => suite) ? steps : undefined;
  }
  return suiteOf({ ...command, words: command.words.slice(launcherIn(values)) }, RUNNERS, isWrapped);
}

function isWrapped([program]: readonly string[]): boolean {
  return WRAPPERS.test(programName(program));
}

export function isLinter(all: readonly string[]): boolean {
  const [program, ...args] = all.slice(all[0] === "npx" ? 1 : launcherIn(all));
  return (
    program === "audit" ||
    args[0] === "audit" ||
    LINTERS.test(programName(program)) ||
    (/tsc$/.test(program ?? "") && args.includes("--noEmit"))
  );
}

/** How many words of `yarn jest` or `pnpm exec jest` only find the program, which a script's `PATH` does too. */
function launcherIn([manager = "", ...rest]: readonly string[]): number {
  const skipped = rest.findIndex((value) => !["exec", "run", "--"].includes(value));
  return MANAGERS.test(manager) && (manager !== "npm" || rest[0] === "exec") ? 1 + Math.max(0, skipped) : 0;
}

async function stepsOfCall({ folder, manifest, name, args }: ScriptCall, { stepsOf }: Following): Promise<Step[]> {
  const settings = Object.entries(manifest.config ?? {}).map(([key, value]) => [
    `npm_package_config_${key}`,
    String(value),
  ]);
  const steps: Step[] = [];
  for (const event of [`pre${name}`, name, `post${name}`]) {
    const script = manifest.scripts[event];
    if (script === undefined) continue;
    const variables = {
      npm_lifecycle_event: event,
      npm_package_name: manifest.name ?? "",
      npm_package_version: manifest.version ?? "",
      ...Object.fromEntries(settings),
    };
    const inner = await stepsOf(event === name && args.length > 0 ? `${script} ${textOf(args)}` : script, folder);
    steps.push(...inner.map((step) => ({ ...step, variables: { ...variables, ...step.variables } })));
  }
  return steps;
}
