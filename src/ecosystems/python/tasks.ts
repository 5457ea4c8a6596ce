import { z } from "zod";
import type { Repo } from "../../core/repo.ts";
import { pyprojectIn } from "./manifest.ts";

const lines = z.union([z.array(z.string()), z.string().transform((line) => [line])]);
const task = z.union([lines, z.object({ cmd: lines }).transform(({ cmd }) => cmd)]);
const tasks = z.object({ test: task }).optional().catch(undefined);

const toolSchema = z.object({
  hatch: z
    .object({
      envs: z.record(
        z.string(),
        z.object({ scripts: tasks, "env-vars": z.record(z.string(), z.unknown()).default({}) }),
      ),
    })
    .optional()
    .catch(undefined),
  pdm: z.object({ scripts: tasks }).optional().catch(undefined),
  poe: z.object({ tasks }).optional().catch(undefined),
});

/** The task named `test`, under Hatch, PDM or Poe. */
export async function testTaskIn(repo: Repo, folder: string): Promise<{ commands: string[]; variables: string[] }> {
  const { hatch, pdm, poe } = toolSchema.parse((await pyprojectIn(repo, folder)).tool);
  const environment = Object.values(hatch?.envs ?? {}).find(({ scripts }) => scripts);
  const commands = (environment?.scripts ?? pdm?.scripts ?? poe?.tasks)?.test ?? [];
  return {
    commands: commands.map((line) => line.replace(/\{args:?([^{}]*)\}/g, "$1")),
    variables: assignmentsOf(environment?.["env-vars"] ?? {}),
  };
}

export function assignmentsOf(variables: { readonly [name: string]: unknown }): string[] {
  return Object.entries(variables).map(([name, value]) => `${name}=${value}`);
}
