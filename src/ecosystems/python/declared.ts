import { posix } from "node:path";
import type { Repo } from "../../core/repo.ts";
import type { Suite } from "../ecosystem.ts";
import { isWithin } from "../folders.ts";
import { type Command, commandsIn, folderAt, optionIn, quoted, valuesOf } from "../script.ts";
import { suiteOf } from "../suite.ts";
import { jobsIn } from "../workflows.ts";
import { isWrapped, RUNNERS } from "./runners/index.ts";
import { toxIn } from "./tox.ts";

const PICKING = ["--ignore", "--deselect", "--ds", "--doctest-glob", "--import-mode", "-m"];
const TAKES_A_PATH = /^(?:--(?:cov|ignore|rootdir|cov-config|deselect)|-[cp])$/;

/** How a runner is started by tox or, failing that, by the Makefile or by CI. */
export async function declaredSuites(folder: string, repo: Repo): Promise<Suite[]> {
  const sources = (await commandsFor(folder, repo)).map((commands) =>
    commands.flatMap((command) => suiteOf(command, RUNNERS, isWrapped)?.[0]?.suite ?? []),
  );
  return sources.find((suites) => suites.length > 0) ?? [];
}

/** A script of the project's own that one of them runs the tests with, such as `./run.sh test`. */
export async function declaredScript(folder: string, repo: Repo): Promise<string | undefined> {
  const paths = await repo.paths();
  const calls = (await commandsFor(folder, repo))
    .flat()
    .map(({ words }) => valuesOf(words).filter((word) => !/[${}]/.test(word)));
  const isOwn = ([program = "", script = ""]: readonly string[]) =>
    paths.includes(folderAt(folder, /^(?:ba)?sh$/.test(program) ? script : program));
  return calls
    .find((call) => isOwn(call) && call.some((word) => /\btests?\b/.test(word)))
    ?.map(quoted)
    .join(" ");
}

async function commandsFor(folder: string, repo: Repo): Promise<Command[][]> {
  const makefile = (await repo.read(posix.join(folder, "Makefile"))) ?? "";
  const recipe = /^tests?:.*\n((?:\t.*\n?)+)/m.exec(makefile)?.[1]?.replace(/^\t[@-]*/gm, "") ?? "";
  const inCi = (await jobsIn(repo, await repo.paths())).flatMap(({ steps, folderOf }) =>
    steps.flatMap((step) => (step.run ? commandsIn(step.run.replace(/\$\{\{.*?\}\}/g, "$$_"), folderOf(step)) : [])),
  );
  const inTox = (await toxIn(repo, folder)).commands.flatMap((script) => commandsIn(script, folder));
  return [inTox, commandsIn(recipe, folder), inCi].map((commands) =>
    commands.filter((command) => command.folder === folder),
  );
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
