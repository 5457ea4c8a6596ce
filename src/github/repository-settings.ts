import type { GitHub } from "./client.ts";
import { statusOf } from "./errors.ts";

/** Each of these resolves to nothing when the token may not look. */
export async function hasSecret({ octokit, at }: GitHub, name: string): Promise<boolean | undefined> {
  const own = await octokit.rest.actions.listRepoSecrets({ ...at, per_page: 100 }).catch(() => undefined);
  const shared = await octokit.rest.actions
    .listRepoOrganizationSecrets({ ...at, per_page: 100 })
    .catch(() => undefined);
  return own && [...own.data.secrets, ...(shared?.data.secrets ?? [])].some((secret) => secret.name === name);
}

export async function mayActionsOpenPulls({ octokit, at }: GitHub): Promise<boolean | undefined> {
  const response = await octokit.rest.actions
    .getGithubActionsDefaultWorkflowPermissionsRepository(at)
    .catch(() => undefined);
  return response?.data.can_approve_pull_request_reviews;
}

export async function stateOfWorkflow({ octokit, at }: GitHub, file: string): Promise<string | undefined> {
  return (await octokit.rest.actions.getWorkflow({ ...at, workflow_id: file }).catch(() => undefined))?.data.state;
}

export function isBadToken(error: unknown): boolean {
  return statusOf(error) === 401 || statusOf(error) === 404;
}
