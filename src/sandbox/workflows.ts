import { strToU8, zipSync } from "fflate";
import { emit } from "./events.ts";
import { withMerge } from "./git.ts";
import { runJson, workflowJson } from "./payloads/actions.ts";
import { type Job, type Pull, Refusal, type Repository, type User, type WorkflowRun } from "./state.ts";

export function runWorkflows(repo: Repository, actor: User, pull: Pull): void {
  for (const [file, job] of repo.jobs) repo.hub.inBackground(run(repo, actor, pull, file, job));
}

async function run(repo: Repository, actor: User, { pull }: Pull, file: string, job: Job): Promise<void> {
  const { hub } = repo;
  const head = { ...pull.head };
  const started: WorkflowRun = {
    id: hub.nextId(),
    file,
    head,
    actor,
    createdAt: hub.now(),
    artifacts: [],
    conclusion: null,
  };
  try {
    await withMerge(
      repo,
      { base: pull.base.sha, head: head.sha, author: actor, message: "Test merge" },
      async (checkout) => {
        repo.runs.push(started);
        for (const [name, files] of Object.entries(await job({ checkout, head }))) {
          const zip = zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)])));
          started.artifacts.push({ id: hub.nextId(), name, zip, isExpired: false });
        }
      },
    );
    started.conclusion = "success";
  } catch (error) {
    const hasMergeConflict = error instanceof Refusal;
    if (hasMergeConflict) return;
    started.conclusion = "failure";
    hub.inBackground(Promise.reject(error));
  }
  emit(repo, actor, "workflow_run", {
    action: "completed",
    workflow_run: runJson(repo, started),
    workflow: workflowJson(repo, started),
  });
}
