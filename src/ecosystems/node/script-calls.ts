import picomatch from "picomatch";
import type { Project } from "../ecosystem.ts";
import { folderAt, optionIn, programName, valuesOf, type Word, without, words } from "../script.ts";
import { hasScript, type Member, manifestIn, membersOf } from "./manifest.ts";

/** A script of some package that a command starts, and the arguments that it hands on. */
export type ScriptCall = Member & { readonly name: string; readonly args: readonly Word[] };

export const MANAGERS = /^(?:npm|pnpm|yarn|bun)$/;
/** They also run what a task depends on, by rules of their own. */
export const ORCHESTRATORS = /^(?:turbo|lerna|nx)$/;
const SEQUENCERS = /^(?:run-[sp]|npm-run-all2?|concurrently|conc)$/;

const FOLDER = /^(?:--prefix|--dir|--cwd|-C)$/;
const FILTER = /^(?:--filter|-F|--workspace|--scope|--include)$/;
const TAKES_A_VALUE =
  /^(?:--(?:prefix|dir|cwd|filter|workspace|scope|include|exclude|ignore|(?:workspace-)?concurrency|reporter|jobs)|-[CFj])$/;
const EVERY_MEMBER = ["-r", "--recursive", "--workspaces", "-ws", "--ws", "workspaces"];
/** Without `run`, these are the manager's own, whatever scripts there are. */
const BUILT_IN = /^(?:install|i|ci|add|audit|exec|dlx|pack|publish|version|link|config|cache|store|dedupe)$/;
const VERBS = ["run", "run-script", "workspaces", "foreach", "recursive"];

/** Nothing when the command starts no script, or does more than that. */
export async function scriptCallsIn(
  command: readonly Word[],
  folder: string,
  project: Project,
): Promise<ScriptCall[] | undefined> {
  const [program, ...rest] = command;
  const name = programName(program?.value);
  const [first, second, ...others] = valuesOf(rest);
  if (SEQUENCERS.test(name)) return sequence(name, valuesOf(rest), folder, project);
  if (name === "node" && first === "--run") return call("npm", [...words("run"), ...rest.slice(1)], folder, project);
  if (name === "nx") {
    const [target] = first === "run-many" ? optionIn([second ?? "", ...others], /^(?:-t|--targets?)$/) : [];
    return target === undefined ? undefined : call(name, words("--recursive", target), folder, project);
  }
  if (ORCHESTRATORS.test(name)) return call(name, [...words("--recursive"), ...rest], folder, project);
  if (name === "yarn" && first === "workspace")
    return call(name, [...words(`--filter=${second}`), ...rest.slice(2)], folder, project);
  const isBunsOwn = name === "bun" && (first === "test" || first === "build");
  return MANAGERS.test(name) && !isBunsOwn ? call(name, rest, folder, project) : undefined;
}

async function call(
  manager: string,
  given: readonly Word[],
  from: string,
  project: Project,
): Promise<ScriptCall[] | undefined> {
  const all =
    manager === "npm" ? given.map((word) => (word.value === "-w" ? { ...word, value: "--workspace" } : word)) : given;
  const script = without(all, { switches: /^-/, options: TAKES_A_VALUE }).find(({ value }) => !VERBS.includes(value));
  const isRun = valuesOf(all).some((value) => value.startsWith("run"));
  const isBuiltIn = (name: string) => (manager === "npm" ? !/^(?:test|t)$/.test(name) : BUILT_IN.test(name));
  if (!script || (!isRun && isBuiltIn(script.value))) return undefined;
  // npm and the orchestrators read options after the script's name too, up to `--`. The others hand all of them on.
  const dashes = all.findIndex(({ value }) => value === "--");
  const readsOn = manager === "npm" || ORCHESTRATORS.test(manager);
  const end = dashes >= 0 ? dashes : readsOn ? all.length : all.indexOf(script) + 1;
  const own = valuesOf(all.slice(0, end));
  const positional = without(all.slice(all.indexOf(script) + 1, end), { switches: /^-/, options: TAKES_A_VALUE });
  const args = [...(manager === "npm" ? positional : []), ...all.slice(dashes >= 0 ? end + 1 : end)];

  const folder = folderAt(from, optionIn(own, FOLDER)[0] ?? ".");
  const name = script.value === "t" ? "test" : script.value;
  const filters = [...optionIn(own, FILTER), ...optionIn(own, /^--(?:exclude|ignore)$/).map((glob) => `!${glob}`)];
  const isDelegated = filters.length > 0 || own.some((value) => EVERY_MEMBER.includes(value));
  // pnpm's `[since]` and `name...` pick packages by history and by the graph.
  if (filters.some((filter) => /\[|\.\.\./.test(filter))) return undefined;
  const members = isDelegated
    ? (await membersOf(folder, project)).filter((member) => isPicked(member, filters, folder))
    : [{ folder, manifest: await manifestIn(project.repo, folder) }];
  const calls = members
    .filter(({ manifest }) => hasScript(manifest, name))
    .map((member) => ({ ...member, name, args }));
  return calls.length > 0 || own.includes("--if-present") ? calls : undefined;
}

function isPicked({ folder, manifest: { name = "" } }: Member, filters: readonly string[], root: string): boolean {
  const matches = (filter: string) => {
    const glob = filter.replace(/^!/, "").replace(/^\{([^,]*)\}$/, "$1") || ".";
    return (
      [name, name.replace(/^@.*\//, "")].some((either) => picomatch.isMatch(either, glob, { bash: true })) ||
      picomatch.isMatch(folder, [folderAt(root, glob), `${folderAt(root, glob)}/*`])
    );
  };
  const wanted = filters.filter((filter) => !filter.startsWith("!"));
  return (
    (wanted.length === 0 || wanted.some(matches)) &&
    !filters.some((filter) => filter.startsWith("!") && matches(filter))
  );
}

/** `run-s lint test:*`, and `concurrently npm:lint "npm run unit"`. Their scripts are run one after another. */
async function sequence(
  tool: string,
  args: readonly string[],
  folder: string,
  { repo }: Project,
): Promise<ScriptCall[] | undefined> {
  // These run a server beside the tests, and end it when they are done.
  if (args.some((arg) => /^(?:-r|--race|-k|--kill-others)$/.test(arg))) return undefined;
  const manifest = await manifestIn(repo, folder);
  const asPath = (name: string) => name.replaceAll(":", "/");
  // `build:**` does not take in `build`, which is where it mostly stands.
  const asGlob = (pattern: string) => asPath(pattern).replace(/\/\*\*$/, "/**/*");
  const matches = args
    .filter((arg) => !arg.startsWith("-"))
    .map((arg) => (tool.startsWith("conc") ? /^(?:npm|pnpm|yarn)(?::| (?:run )?)(\S+)$/.exec(arg)?.[1] : arg))
    .map((glob) =>
      Object.keys(manifest.scripts).filter((name) => glob && picomatch.isMatch(asPath(name), asGlob(glob))),
    );
  if (matches.some((names) => names.length === 0)) return undefined;
  return matches.flat().map((name) => ({ folder, manifest, name, args: [] }));
}
