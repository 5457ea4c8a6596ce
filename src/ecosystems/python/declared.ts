import { posix } from "node:path";
import type { Repo } from "../../core/repo.ts";
import type { Suite } from "../ecosystem.ts";
import { isWithin } from "../folders.ts";
import { type Command, commandsIn, folderAt, optionIn, quoted, valuesOf } from "../script.ts";
import { suiteOf } from "../suite.ts";
import { jobsIn } from "../workflows.ts";
import { isWrapped, RUNNERS } from "./runners/index.ts";
import { assignmentsOf, testTaskIn } from "./tasks.ts";
import { toxIn } from "./tox.ts";

const PICKING = ["--ignore", "--deselect", "--ds", "--doctest-glob", "--import-mode", "-m"];
const TAKES_A_PATH = /^(?:--(?:cov|ignore|rootdir|cov-config|deselect)|-[cp])$/;

/** The variables without which tests cannot find their code or their settings. */
const NEEDED = /^(?:DJANGO_SETTINGS_MODULE|PYTHONPATH)=[\w./:-]+$/;

type Source = { readonly commands: readonly Command[]; readonly variables: readonly string[] };

/** How a runner is started by tox or, failing that, by a task in `pyproject.toml`, by the Makefile or by CI. */
export async function declaredSuites(folder: string, repo: Repo): Promise<{ suites: Suite[]; variables: string[] }> {
  const sources = await sourcesFor(folder, repo);
  for (const source of sources) {
    const steps = source.commands.flatMap((command) => suiteOf(command, RUNNERS, isWrapped) ?? []);
    const variables = [...source.variables, ...(steps[0]?.command.assignments ?? [])].filter((line) =>
      NEEDED.test(line),
    );
    if (steps.length > 0) return { suites: steps.flatMap(({ suite }) => suite ?? []), variables };
  }
  return { suites: [], variables: sources[0]?.variables.filter((line) => NEEDED.test(line)) ?? [] };
}

/** A script of the project's own that one of them runs the tests with, such as `./run.sh test`. */
export async function declaredScript(folder: string, repo: Repo): Promise<string | undefined> {
  const paths = await repo.paths();
  const calls = (await sourcesFor(folder, repo))
    .flatMap(({ commands }) => commands)
    .map(({ words }) => valuesOf(words).filter((word) => !/[${}]/.test(word)));
  const isOwn = ([program = "", script = ""]: readonly string[]) =>
    paths.includes(folderAt(folder, /^(?:ba)?sh$/.test(program) ? script : program));
  return calls
    .find((call) => isOwn(call) && call.some((word) => /\btests?\b/.test(word)))
    ?.map(quoted)
    .join(" ");
}

async function sourcesFor(folder: string, repo: Repo): Promise<Source[]> {
  const makefile = (await repo.read(posix.join(folder, "Makefile"))) ?? "";
  const recipe = /^tests?:.*\n((?:\t.*\n?)+)/m.exec(makefile)?.[1]?.replace(/^\t[@-]*/gm, "") ?? "";
  const local = [await toxIn(repo, folder), await testTaskIn(repo, folder), { commands: [recipe], variables: [] }];
  const steps = (await jobsIn(repo, await repo.paths())).flatMap((job) => job.steps.map((step) => ({ job, step })));
  const inCi = steps.flatMap(({ job, step }) =>
    commandsIn((step.run ?? "").replace(/\$\{\{.*?\}\}/g, "$$_"), job.folderOf(step)).map((command) => ({
      ...command,
      assignments: [...assignmentsOf({ ...job.env, ...step.env }), ...command.assignments],
    })),
  );
  return [
    ...local.map(({ commands, variables }) => ({
      commands: commands.flatMap((script) => commandsIn(script, folder)),
      variables,
    })),
    { commands: inCi, variables: [] },
  ].map(({ commands, variables }) => ({
    commands: commands.filter((command) => command.folder === folder),
    variables,
  }));
}

/** The arguments that are the same wherever the command runs. */
export function plainArguments({ args }: Suite): string[] {
  return valuesOf(args).filter((arg) => !/[${}]/.test(arg));
}

/**
 * The arguments with which one run of pytest has the tests of all these. Only those that say which tests to run are
 * taken, since the others may need plug-ins that only CI has.
 */
export function pickingTests(suites: readonly Suite[], paths: readonly string[]): string[] {
  const calls = suites.map(({ args }) => valuesOf(args));
  const isPath = (arg: string) => arg !== "" && paths.some((path) => isWithin(folderAt(".", arg), path));
  const named = calls.map((args) =>
    args.filter((arg, index) => isPath(arg) && !TAKES_A_PATH.test(args[index - 1] ?? "")),
  );
  const options = PICKING.flatMap((name) => {
    const [first = [], ...others] = calls.map((args) => optionIn(args, new RegExp(`^${name}$`)));
    return first
      .filter((value) => !/[${}]/.test(value) && others.every((values) => values.includes(value)))
      .flatMap((value) => [name, value]);
  });
  return [
    ...(calls.flat().includes("--doctest-modules") ? ["--doctest-modules"] : []),
    ...(named.every((some) => some.length > 0) ? new Set(named.flat()) : []),
    ...options,
  ];
}
