import { strToU8, zipSync } from "fflate";
import { emit } from "./events.ts";
import { withMerge } from "./git.ts";
import { runJson, workflowJson } from "./payloads/actions.ts";
import { isPull, type Job, type Pull, Refusal, type Repository, type User, type WorkflowRun } from "./state.ts";

export function runWorkflows(repo: Repository, actor: User, issue: Pull): void {
  const head = { ...issue.pull.head };
  for (const [file, job] of repo.jobs)
    runJob(repo, job, issue, { head, actor }, () =>
      startRun(repo, { file, name: file, event: "pull_request", head, actor }),
    );
}

/** It keeps its id and its commit. */
export function rerun(repo: Repository, run: WorkflowRun, actor: User): void {
  if (run.conclusion === null) throw new Refusal(403, "This workflow is already running");
  Object.assign(run, { actor, conclusion: null, attempt: (run.attempt ?? 1) + 1 });
  const job = repo.jobs.get(run.file);
  const issue = repo.issues.filter(isPull).findLast(({ pull }) => pull.head.branch === run.head.branch);
  if (job && issue) runJob(repo, job, issue, run, () => run);
  else repo.onRerun?.(run);
}

function runJob(
  repo: Repository,
  job: Job,
  { pull, body }: Pull,
  { head, actor }: Pick<WorkflowRun, "head" | "actor">,
  begin: () => WorkflowRun,
): void {
  const merge = { base: pull.base.sha, head: head.sha, author: actor, message: "Test merge" };
  const running = withMerge(repo, merge, async (checkout) => {
    const run = begin();
    finishRun(repo, run, "success", await job({ checkout, head, body: body ?? "", repo }));
  });
  // As on GitHub, no workflow starts while there is a merge conflict.
  repo.hub.inBackground(running.catch((error) => (error instanceof Refusal ? undefined : Promise.reject(error))));
}

export function startRun(
  repo: Repository,
  details: Pick<WorkflowRun, "file" | "name" | "event" | "head" | "actor" | "title">,
): WorkflowRun {
  const run = { ...details, id: repo.hub.nextId(), createdAt: repo.hub.now(), artifacts: [], conclusion: null };
  repo.runs.push(run);
  return run;
}

export function finishRun(
  repo: Repository,
  run: WorkflowRun,
  conclusion: NonNullable<WorkflowRun["conclusion"]>,
  artifacts: Awaited<ReturnType<Job>>,
): void {
  for (const [name, files] of Object.entries(artifacts)) {
    const zip = zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)])));
    run.artifacts.push({ id: repo.hub.nextId(), name, zip, isExpired: false });
  }
  run.conclusion = conclusion;
  emit(repo, run.actor, "workflow_run", {
    action: "completed",
    workflow_run: runJson(repo, run),
    workflow: workflowJson(repo, run),
  });
}
