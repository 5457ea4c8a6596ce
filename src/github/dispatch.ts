import { z } from "zod";
import { messageOf, UserError } from "../core/errors.ts";
import type { EndedRun } from "../core/items.ts";
import type { GitHub } from "./client.ts";
import { unlessMissing } from "./errors.ts";

const runDetails = z.object({ workflow_run_id: z.coerce.number() });

/** The one kind of run that `GITHUB_TOKEN` can start. Resolves to its id, which Enterprise Server does not give. */
export async function dispatchWorkflow(
  { octokit, at }: GitHub,
  file: string,
  branch: string,
  inputs: { [name: string]: string },
): Promise<number | undefined> {
  const details = !octokit.request.endpoint.DEFAULTS.baseUrl.endsWith("/api/v3") && { return_run_details: true };
  const sent = await unlessMissing(
    octokit.rest.actions.createWorkflowDispatch({ ...at, workflow_id: file, ref: branch, inputs, ...details }),
  );
  if (!sent) throw new UserError(`There is no workflow \`${file}\` on \`${branch}\`.`);
  return runDetails.safeParse(sent.data).data?.workflow_run_id;
}

export async function runAgain({ octokit, at }: GitHub, id: number): Promise<void> {
  await octokit.rest.actions
    .reRunWorkflow({ ...at, run_id: id })
    .catch((error) => (messageOf(error).includes("already running") ? undefined : Promise.reject(error)));
}

/** Nothing while it goes on. */
export async function endOfRun({ octokit, at }: GitHub, id: number): Promise<EndedRun | undefined> {
  const run = (await unlessMissing(octokit.rest.actions.getWorkflowRun({ ...at, run_id: id })))?.data;
  return run?.status === "completed"
    ? {
        id,
        attempt: run.run_attempt ?? 1,
        url: run.html_url,
        hasSucceeded: run.conclusion === "success",
        endedAt: run.updated_at,
      }
    : undefined;
}
