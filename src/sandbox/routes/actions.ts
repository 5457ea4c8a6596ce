import { z } from "zod";
import { resolve } from "../git.ts";
import { artifactJson, checkRunJson, runJson } from "../payloads/actions.ts";
import { checkLength, found, Refusal } from "../state.ts";
import { bodyOf, type Call, route } from "./route.ts";

const MAX_SUMMARY = 65_535;

function progressOf(call: Call) {
  const output = z.object({ title: z.string(), summary: z.string() });
  const progress = bodyOf(
    call,
    z.object({
      status: z.enum(["queued", "in_progress", "completed"]),
      conclusion: z.string().nullable().default(null),
      output,
    }),
  );
  if (progress.status === "completed" && progress.conclusion === null)
    throw new Refusal(422, "conclusion wasn't supplied");
  checkLength("summary", Buffer.from(progress.output.summary).toString("latin1"), MAX_SUMMARY);
  return progress;
}

export const actionRoutes = [
  route("GET /commits/{ref}/check-runs", "checks", ({ repo, params, query }) => {
    const named = repo.checkRuns.filter(({ sha, name }) => sha === params.ref && name === (query.check_name ?? name));
    const latest = new Map(named.map((check) => [check.name, check]));
    return { under: "check_runs", list: Array.from(latest.values(), (check) => checkRunJson(repo, check)) };
  }),
  route("POST /check-runs", "checks", async (call) => {
    const { repo } = call;
    const { name, head_sha } = bodyOf(call, z.object({ name: z.string(), head_sha: z.string() }));
    if ((await resolve(repo, head_sha)) !== head_sha) throw new Refusal(422, `No commit found for SHA: ${head_sha}`);
    const check = { id: repo.hub.nextId(), name, sha: head_sha, startedAt: repo.hub.now(), ...progressOf(call) };
    repo.checkRuns.push(check);
    return { status: 201, json: checkRunJson(repo, check) };
  }),
  route("PATCH /check-runs/{check_run_id}", "checks", (call) => {
    const check = found(call.repo.checkRuns.find(({ id }) => id === Number(call.params.check_run_id)));
    const progress = progressOf(call);
    const isStaleRestart = check.conclusion !== null && progress.conclusion === null;
    Object.assign(check, isStaleRestart ? { output: progress.output } : progress);
    return { json: checkRunJson(call.repo, check) };
  }),

  route("GET /actions/workflows/{workflow_id}/runs", "actions", ({ repo, params, query }) => {
    found(repo.jobs.get(params.workflow_id ?? ""));
    const runs = repo.runs.filter(
      ({ file, head }) => file === params.workflow_id && head.sha === (query.head_sha ?? head.sha),
    );
    return { under: "workflow_runs", list: runs.reverse().map((run) => runJson(repo, run)) };
  }),
  route("GET /actions/runs/{run_id}/artifacts", "actions", ({ repo, params, query }) => {
    const { artifacts } = found(repo.runs.find(({ id }) => id === Number(params.run_id)));
    const listed = artifacts.filter(({ name, isExpired }) => !isExpired && name === (query.name ?? name));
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
