import type { GitHub } from "./client.ts";

/** The one kind of run that `GITHUB_TOKEN` can start. */
export async function dispatchWorkflow(
  { octokit, at }: GitHub,
  file: string,
  branch: string,
  inputs: { [name: string]: string },
): Promise<void> {
  await octokit.rest.actions.createWorkflowDispatch({ ...at, workflow_id: file, ref: branch, inputs });
}
