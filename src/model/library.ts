import { z } from "zod";
import { UserError } from "../core/errors.ts";
import { describeProblem, type Reading } from "../core/problem.ts";
import type { Repo } from "../core/repo.ts";
import { KEBAB_CASE, OVERRIDES_FOLDER, type RoleAgent, TIERS } from "../core/role.ts";
import { readFrontMatter } from "./front-matter.ts";
import { shippedFiles } from "./shipped.ts";

const ROLE_FILE = /(?:^|\/)role-agents\/([^/]+)\/AGENT\.md$/;

const common = {
  name: z.string().regex(KEBAB_CASE, "must be in kebab-case"),
  description: z.string(),
  tier: z.string().toLowerCase().pipe(z.enum(TIERS)),
};
const skillSchema = z.object({ ...common, version: z.union([z.string(), z.number()]).transform(String) });
const roleSchema = z.object({
  ...common,
  role: z.literal(true),
  pipeline: z.string(),
  domain: z
    .union([z.array(z.string()), z.string().transform((names) => names.split(","))])
    .transform((names) => names.map((name) => name.trim().toLowerCase()).filter(Boolean))
    .refine((names) => names.length > 0, "must name at least one domain"),
});

export type Skill = z.infer<typeof skillSchema> & { readonly body: string };

export type Library = { skill(name: string): Promise<Skill>; roles(): Promise<RoleAgent[]> };

export function readSkill(text: string): Reading<Skill> {
  return readFrontMatter(text, skillSchema);
}

export function readRole(text: string): Reading<RoleAgent> {
  return readFrontMatter(text, roleSchema);
}

/** What ships, under whatever the repository has of the same name. A broken override stops the work: it is never skipped. */
export function libraryOf(repo: Repo): Library {
  const load = async <T extends { name: string }>(path: string, name: string, read: (text: string) => Reading<T>) => {
    const own = `${OVERRIDES_FOLDER}/${path}`;
    const text = (await repo.paths()).includes(own)
      ? await repo.read(own, { isNeeded: true })
      : (await shippedFiles())[path];
    const { value, problems } = read(text ?? "");
    if (value?.name === name) return value;
    const faults = value ? [{ message: `its name must be its folder's, \`${name}\`` }] : problems;
    throw new UserError(faults.map((problem) => describeProblem(own, problem)).join("; "));
  };
  return {
    skill: (name) => load(`skills/${name}/SKILL.md`, name, readSkill),
    async roles() {
      const own = (await repo.paths()).filter((path) => path.startsWith(`${OVERRIDES_FOLDER}/role-agents/`));
      const names = [...Object.keys(await shippedFiles()), ...own].flatMap((path) => ROLE_FILE.exec(path)?.[1] ?? []);
      return Promise.all([...new Set(names)].map((name) => load(`role-agents/${name}/AGENT.md`, name, readRole)));
    },
  };
}
