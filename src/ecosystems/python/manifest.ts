import { posix } from "node:path";
import { z } from "zod";
import type { Repo } from "../../core/repo.ts";
import { readToml } from "../settings.ts";

/** The strings of a list, without the tables that may stand among them. */
export const strings = z
  .array(z.unknown())
  .catch([])
  .transform((all) => all.filter((item) => typeof item === "string"));
const groups = z.record(z.string(), strings).catch({});
const table = z.record(z.string(), z.unknown());

const pyprojectSchema = z.object({
  "build-system": z.unknown().optional(),
  "dependency-groups": groups,
  project: z.object({ dependencies: strings, "optional-dependencies": groups, classifiers: strings }).optional(),
  tool: z
    .looseObject({
      poetry: z
        .looseObject({ dependencies: table.catch({}), group: table.catch({}), extras: table.catch({}) })
        .optional(),
    })
    .catch({}),
});

export type Pyproject = z.infer<typeof pyprojectSchema>;

export function readPyproject(text: string | undefined): Pyproject {
  return readToml(text, pyprojectSchema) ?? pyprojectSchema.parse({});
}

export async function pyprojectIn(repo: Repo, folder: string): Promise<Pyproject> {
  return readPyproject(await repo.read(posix.join(folder, "pyproject.toml")));
}

/** A section of a file such as `tox.ini` or `setup.cfg`, with the lines of each value. */
export function iniSection(text: string | undefined, name: string): { readonly [key: string]: string[] | undefined } {
  const section: { [key: string]: string[] } = {};
  let [isInside, values] = [false, [] as string[]];
  for (const line of (text ?? "").replace(/\\\r?\n/g, " ").split(/\r?\n/)) {
    const [, key, first] = /^(\w[\w.-]*)\s*[=:](.*)/.exec(line) ?? [];
    if (line.startsWith("[")) isInside = line.trim() === `[${name}]`;
    else if (isInside && key !== undefined) section[key] = values = [];
    const value = (first ?? line).trim();
    if (isInside && !line.startsWith("[") && !/^(?:$|[#;])/.test(value)) values.push(value);
  }
  return section;
}

/** Files of requirements, by their usual names. */
export const REQUIREMENTS = /(?:^|\/)(?:[\w-]*requirements[\w.-]*|requirements\/[\w.-]+)\.txt$/;
