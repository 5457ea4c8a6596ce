import { UserError } from "../core/errors.ts";
import type { GitHub } from "./client.ts";
import { unlessMissing } from "./errors.ts";

/** The one kind of run that `GITHUB_TOKEN` can start. */
export async function dispatchWorkflow(
  { octokit, at }: GitHub,
  file: string,
  branch: string,
  inputs: { [name: string]: string },
): Promise<void> {
  const sent = await unlessMissing(
    octokit.rest.actions.createWorkflowDispatch({ ...at, workflow_id: file, ref: branch, inputs }),
  );
  if (!sent) throw new UserError(`There is no workflow \`${file}\` on \`${branch}\`.`);
}
