import { posix } from "node:path";
import { z } from "zod";
import type { Repo } from "../../core/repo.ts";
import { quoted } from "../script.ts";
import { readToml } from "../settings.ts";
import { iniSection, pyprojectIn, strings } from "./manifest.ts";

/** What tox's default environment installs and runs. */
export type Tox = {
  readonly commands: readonly string[];
  readonly deps: readonly string[];
  readonly extras: readonly string[];
  readonly groups: readonly string[];
  readonly variables: readonly string[];
};

const tomlSchema = z.object({
  legacy_tox_ini: z.string().optional(),
  env_run_base: z
    .object({ commands: z.array(strings).catch([]), deps: strings, extras: strings, dependency_groups: strings })
    .optional(),
});

export async function toxIn(repo: Repo, folder: string): Promise<Tox> {
  const read = (name: string) => repo.read(posix.join(folder, name));
  const toml =
    tomlSchema.safeParse((await pyprojectIn(repo, folder)).tool.tox).data ??
    readToml(await read("tox.toml"), tomlSchema);
  const base = toml?.env_run_base;
  if (base) {
    const commands = base.commands.map((command) => command.map(quoted).join(" "));
    return { commands, deps: base.deps, extras: base.extras, groups: base.dependency_groups, variables: [] };
  }
  const section = iniSection((await read("tox.ini")) ?? toml?.legacy_tox_ini, "testenv");
  const lines = (key: string) => (section[key] ?? []).flatMap(withoutCondition).map(substituted);
  const names = (key: string) =>
    lines(key)
      .flatMap((line) => line.split(/[\s,]+/))
      .filter(Boolean);
  return {
    commands: lines("commands"),
    deps: lines("deps").filter((line) => !line.includes("{")),
    extras: names("extras"),
    groups: names("dependency_groups"),
    variables: [...lines("setenv"), ...lines("set_env")].map((line) => line.replace(/\s*=\s*/, "=")),
  };
}

/** `py39: x` holds for some environments only, and `!latest: x` for all but some. */
function withoutCondition(line: string): string[] {
  const [, condition, rest = line] = /^([\w!{},.-]+):\s+(.*)/.exec(line) ?? [];
  return condition === undefined || condition.startsWith("!") ? [rest] : [];
}

function substituted(line: string): string {
  return line
    .replace(/\{(?:envpython|env_python)\}/g, "python")
    .replace(/\{(?:envbindir|env_bin_dir)\}\//g, "")
    .replace(/\{(?:toxinidir|tox_root|env_?site_?packages_?dir)\}/g, ".")
    .replace(/\{posargs:?([^{}]*)\}|\[\]/g, "$1");
}
