import { repositoryJson, userJson } from "./payloads/accounts.ts";
import { issueJson } from "./payloads/issues.ts";
import { pullJson } from "./payloads/pulls.ts";
import { type Issue, isPull, type Repository, type User } from "./state.ts";

/** The App is installed once for each owner, and an installation has its owner's id. */
export function emit(repo: Repository, sender: User, event: string, payload: object): void {
  const { hub } = repo;
  const installation = { id: repo.owner.id, node_id: `I_${repo.owner.id}` };
  hub.emit(event, { ...payload, repository: repositoryJson(repo), sender: userJson(hub, sender), installation });
}

/** Sends `issues` for an issue and `pull_request` for a pull request. */
export async function emitChange(
  repo: Repository,
  sender: User,
  issue: Issue,
  action: string,
  extra: object = {},
): Promise<void> {
  issue.updatedAt = repo.hub.now();
  if (isPull(issue))
    emit(repo, sender, "pull_request", {
      action,
      number: issue.number,
      pull_request: await pullJson(repo, issue),
      ...extra,
    });
  else emit(repo, sender, "issues", { action, issue: issueJson(repo, issue), ...extra });
}
