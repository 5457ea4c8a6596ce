import { type Artifact, type CheckRun, isPull, type Repository, type Status, type WorkflowRun } from "../state.ts";
import { apiUrl, appJson, identity, links, repositoryJson, userJson, webUrl } from "./accounts.ts";
import { pushedCommitJson } from "./git.ts";

export function workflowJson(repo: Repository, { file, createdAt }: Pick<WorkflowRun, "file" | "createdAt">) {
  const url = `${apiUrl(repo)}/actions/workflows/${file}`;
  const path = `.github/workflows/${file}`;
  return {
    ...identity(repo.id),
    ...links(url, "html badge"),
    url,
    path,
    name: file,
    state: repo.disabled.get(file) ?? "active",
    created_at: createdAt,
    updated_at: createdAt,
  };
}

export function runJson(repo: Repository, run: WorkflowRun) {
  const url = `${apiUrl(repo)}/actions/runs/${run.id}`;
  const actor = userJson(repo.hub, run.actor);
  return {
    ...identity(run.id),
    ...links(url, "jobs logs check_suite cancel rerun artifacts workflow"),
    url,
    html_url: `${webUrl(repo)}/actions/runs/${run.id}`,
    name: run.name,
    display_title: run.title ?? run.name,
    path: `.github/workflows/${run.file}`,
    event: run.event,
    status: run.conclusion === null ? "in_progress" : "completed",
    conclusion: run.conclusion,
    head_branch: run.head.branch,
    head_sha: run.head.sha,
    head_commit: pushedCommitJson(repo, run.actor, run.head.sha),
    head_repository: repositoryJson(run.head.repo),
    repository: repositoryJson(repo),
    pull_requests: pullsOf(repo, run),
    actor,
    triggering_actor: actor,
    ...{ workflow_id: repo.id, check_suite_id: run.id, check_suite_node_id: `S_${run.id}` },
    ...{ run_number: repo.runs.indexOf(run) + 1, run_attempt: run.attempt ?? 1, previous_attempt_url: null },
    ...{ created_at: run.createdAt, updated_at: run.createdAt, run_started_at: run.createdAt },
  };
}

export function artifactJson(repo: Repository, { id, name, zip, isExpired }: Artifact) {
  const url = `${apiUrl(repo)}/actions/artifacts/${id}`;
  const times = { created_at: null, updated_at: null, expires_at: null };
  return {
    ...identity(id),
    ...times,
    name,
    url,
    archive_download_url: `${url}/zip`,
    size_in_bytes: zip.length,
    expired: isExpired,
  };
}

export function checkRunJson(repo: Repository, check: CheckRun) {
  const url = `${apiUrl(repo)}/check-runs/${check.id}`;
  return {
    ...identity(check.id),
    ...links(url, "html details"),
    url,
    name: check.name,
    head_sha: check.sha,
    status: check.status,
    conclusion: check.conclusion,
    started_at: check.startedAt,
    completed_at: check.conclusion === null ? null : check.startedAt,
    output: {
      ...check.output,
      text: null,
      annotations_count: check.annotations.length,
      annotations_url: `${url}/annotations`,
    },
    app: appJson(repo.hub),
    ...{ external_id: "", check_suite: { id: repo.id }, pull_requests: [] },
  };
}

export function statusJson(repo: Repository, { id, state, context, description, url, createdAt }: Status) {
  const own = { url: `${apiUrl(repo)}/statuses/${id}`, avatar_url: null, creator: null };
  return {
    ...identity(id),
    ...own,
    state,
    context,
    description,
    target_url: url,
    created_at: createdAt,
    updated_at: createdAt,
  };
}

/** GitHub lists none from a fork, and none that is closed. */
function pullsOf(repo: Repository, { head }: WorkflowRun) {
  const side = ({ branch, sha }: { branch: string; sha: string }) => ({
    ref: branch,
    sha,
    repo: { id: repo.id, name: repo.name, url: apiUrl(repo) },
  });
  return repo.issues
    .filter(isPull)
    .filter(
      ({ pull, closedAt }) =>
        closedAt === null && head.repo === repo && pull.head.repo === repo && pull.head.branch === head.branch,
    )
    .map(({ number, pull }) => ({
      id: pull.id,
      number,
      url: `${apiUrl(repo)}/pulls/${number}`,
      head: side(pull.head),
      base: side(pull.base),
    }));
}
