import { strToU8, zipSync } from "fflate";
import { emit } from "./events.ts";
import { withMerge } from "./git.ts";
import { runJson, workflowJson } from "./payloads/actions.ts";
import { type Job, type Pull, Refusal, type Repository, type User, type WorkflowRun } from "./state.ts";

export function runWorkflows(repo: Repository, actor: User, { pull, body }: Pull): void {
  for (const [file, job] of repo.jobs) {
    const head = { ...pull.head };
    const merge = { base: pull.base.sha, head: head.sha, author: actor, message: "Test merge" };
    const running = withMerge(repo, merge, async (checkout) => {
      const run = startRun(repo, { file, name: file, event: "pull_request", head, actor });
      finishRun(repo, run, "success", await job({ checkout, head, body: body ?? "", repo }));
    });
    // As on GitHub, no workflow starts while there is a merge conflict.
    repo.hub.inBackground(running.catch((error) => (error instanceof Refusal ? undefined : Promise.reject(error))));
  }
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
