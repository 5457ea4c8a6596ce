import { z } from "zod";
import { emit } from "../events.ts";
import { readFile } from "../git.ts";
import { artifactJson, runJson, workflowJson } from "../payloads/actions.ts";
import { found, Refusal } from "../state.ts";
import { rerun, startRun } from "../workflows.ts";
import { bodyOf, type Call, route } from "./route.ts";

async function requireWorkflow({ repo, params: { workflow_id: file = "" } }: Call): Promise<void> {
  found(repo.jobs.get(file) ?? (await readFile(repo, repo.defaultBranch, `.github/workflows/${file}`)));
}

const runOf = ({ repo, params }: Call) => found(repo.runs.find(({ id }) => id === Number(params.run_id)));

const secretList = (names: readonly string[]) => ({
  under: "secrets",
  list: names.map((name) => ({ name, created_at: "2026-01-01T00:00:00Z", updated_at: "2026-01-01T00:00:00Z" })),
});

export const actionRoutes = [
  route("GET /actions/secrets", "secrets", ({ repo }) => secretList([...repo.secrets.keys()])),
  route("GET /actions/organization-secrets", "secrets", () => secretList([])),
  route("GET /actions/permissions/workflow", "administration", ({ repo }) => ({
    json: { default_workflow_permissions: "read", can_approve_pull_request_reviews: repo.mayActionsOpenPulls },
  })),
  route("POST /actions/workflows/{workflow_id}/dispatches", "actions", async (call) => {
    await requireWorkflow(call);
    const {
      repo,
      actor,
      params: { workflow_id: file = "" },
    } = call;
    const { ref, inputs, return_run_details } = bodyOf(
      call,
      z.object({
        ref: z.string(),
        inputs: z.record(z.string(), z.string()).default({}),
        return_run_details: z.boolean().optional(),
      }),
    );
    const sha = repo.branches.get(ref);
    if (sha === undefined) throw new Refusal(422, `No ref found for: ${ref}`);
    const title = inputs.issue && `Task ${inputs.issue}`;
    const run = startRun(repo, {
      file,
      name: file,
      title,
      event: "workflow_dispatch",
      head: { repo, branch: ref, sha },
      actor,
    });
    emit(repo, actor, "workflow_dispatch", { ref: `refs/heads/${ref}`, inputs, workflow: `.github/workflows/${file}` });
    const { url, html_url } = runJson(repo, run);
    return return_run_details ? { json: { workflow_run_id: run.id, run_url: url, html_url } } : { status: 204 };
  }),
  route("GET /actions/workflows/{workflow_id}", "actions", async (call) => {
    await requireWorkflow(call);
    return { json: workflowJson(call.repo, { file: call.params.workflow_id ?? "", createdAt: call.repo.hub.now() }) };
  }),
  route("GET /actions/runs/{run_id}", "actions", (call) => ({ json: runJson(call.repo, runOf(call)) })),
  route("POST /actions/runs/{run_id}/rerun", "actions", (call) => {
    rerun(call.repo, runOf(call), call.actor);
    return { status: 201, json: {} };
  }),
  route("GET /actions/workflows/{workflow_id}/runs", "actions", async (call) => {
    const { repo, params, query } = call;
    await requireWorkflow(call);
    const isSearch = query.event !== undefined || query.head_sha !== undefined;
    const runs = repo.runs
      .filter(({ isUnindexed }) => !(isSearch && isUnindexed))
      .filter(
        ({ file, head, event }) =>
          file === params.workflow_id && event === (query.event ?? event) && head.sha === (query.head_sha ?? head.sha),
      );
    return { under: "workflow_runs", list: runs.reverse().map((run) => runJson(repo, run)) };
  }),
  route("GET /actions/runs/{run_id}/artifacts", "actions", (call) => {
    const { repo, query } = call;
    const listed = runOf(call).artifacts.filter(({ name, isExpired }) => !isExpired && name === (query.name ?? name));
    return { under: "artifacts", list: listed.map((artifact) => artifactJson(repo, artifact)) };
  }),
  route("GET /actions/artifacts/{artifact_id}/{archive_format}", "actions", ({ repo, params }) => {
    const artifact = found(
      repo.runs.flatMap(({ artifacts }) => artifacts).find(({ id }) => id === Number(params.artifact_id)),
    );
    if (artifact.isExpired) throw new Refusal(410, "Artifact has expired");
    return { download: artifact.zip };
  }),
];
