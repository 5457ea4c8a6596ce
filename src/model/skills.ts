import { z } from "zod";
import { UserError } from "../core/errors.ts";
import { describeProblem, type Reading } from "../core/problem.ts";
import { readFrontMatter } from "./front-matter.ts";
import { shippedFiles } from "./shipped.ts";

const skillSchema = z.object({
  name: z.string().regex(/^[a-z\d]+(?:-[a-z\d]+)*$/, "must be in kebab-case"),
  version: z.union([z.string(), z.number()]).transform(String),
  description: z.string(),
  tier: z.enum(["frugal", "standard", "frontier"]),
});

export type Skill = z.infer<typeof skillSchema> & { readonly body: string };

export function readSkill(text: string): Reading<Skill> {
  return readFrontMatter(text, skillSchema);
}

export async function loadSkill(name: string): Promise<Skill> {
  const path = `${name}/SKILL.md`;
  const { value, problems } = readSkill((await shippedFiles())[`skills/${path}`] ?? "");
  if (!value) throw new UserError(problems.map((problem) => describeProblem(`skills/${path}`, problem)).join("\n"));
  return value;
}
