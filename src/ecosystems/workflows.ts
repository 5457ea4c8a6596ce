import { z } from "zod";
import { readMapping } from "../config/yaml.ts";
import { type Repo, readFiles } from "../core/repo.ts";
import { folderAt } from "./script.ts";

const values = z.record(z.string(), z.unknown());
const defaults = z.object({ run: values.optional() }).optional();
const stepSchema = z.looseObject({
  run: z.coerce.string().optional(),
  uses: z.string().optional(),
  with: values.optional(),
  env: values.optional(),
});
const jobSchema = z.looseObject({
  "runs-on": z.unknown(),
  strategy: z.object({ matrix: z.unknown() }).optional(),
  env: values.optional(),
  defaults,
  steps: z.array(stepSchema),
});
const workflowSchema = z.object({ on: z.unknown(), env: values.optional(), defaults, jobs: values });

export type JobStep = z.infer<typeof stepSchema>;
export type Job = z.infer<typeof jobSchema> & {
  readonly path: string;
  readonly id: string;
  folderOf(step: JobStep): string;
};

/** Those that run on pull requests first, then those that others call, then those that run on a push. */
const EVENTS = ["pull_request", "workflow_call", "push"];

/** The jobs of the repository's own CI, each with its workflow's variables and defaults. */
export async function jobsIn(repo: Repo, paths: readonly string[]): Promise<Job[]> {
  const files = await readFiles(
    repo,
    paths.filter((path) => /^\.github\/workflows\/(?!throughline)[^/]+\.ya?ml$/.test(path)),
  );
  const workflows = files.flatMap(({ path, text }) => {
    const workflow = workflowSchema.safeParse(readMapping(text).value?.data).data;
    const events = [workflow?.on].flat().flatMap((on) => (typeof on === "string" ? [on] : Object.keys(on ?? {})));
    const rank = EVENTS.findIndex((event) => events.includes(event));
    return workflow && rank >= 0 ? [{ ...workflow, path, rank }] : [];
  });
  return workflows
    .sort((a, b) => a.rank - b.rank)
    .flatMap(({ path, jobs, ...workflow }) =>
      Object.entries(jobs).flatMap(([id, given]) => {
        const job = jobSchema.safeParse(given).data;
        const run = { ...workflow.defaults?.run, ...job?.defaults?.run };
        const folderOf = (step: JobStep) =>
          folderAt(".", String(step["working-directory"] ?? run["working-directory"] ?? "."));
        return job ? [{ ...job, path, id, env: { ...workflow.env, ...job.env }, defaults: { run }, folderOf }] : [];
      }),
    );
}
