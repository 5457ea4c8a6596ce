import { z } from "zod";
import { resolve } from "../git.ts";
import { repositoryJson } from "../payloads/accounts.ts";
import { checkRunJson, statusJson } from "../payloads/actions.ts";
import { checkLength, found, Refusal } from "../state.ts";
import { bodyOf, type Call, route } from "./route.ts";

const MAX_SUMMARY = 65_535;

function progressOf(call: Call) {
  const output = z.object({
    title: z.string(),
    summary: z.string(),
    annotations: z.array(z.looseObject({})).max(50).default([]),
  });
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
  const { annotations, ...text } = progress.output;
  return { ...progress, output: text, annotations };
}

export const checkRoutes = [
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
    const { annotations, ...progress } = progressOf(call);
    check.annotations.push(...annotations);
    const isStaleRestart = check.conclusion !== null && progress.conclusion === null;
    Object.assign(check, isStaleRestart ? { output: progress.output } : progress);
    return { json: checkRunJson(call.repo, check) };
  }),

  route("GET /commits/{ref}/status", "statuses", ({ repo, params: { ref = "" } }) => {
    const latest = new Map(repo.statuses.filter(({ sha }) => sha === ref).map((status) => [status.context, status]));
    const statuses = Array.from(latest.values(), (status) => statusJson(repo, status));
    const repository = repositoryJson(repo);
    return {
      json: {
        state: statuses[0]?.state ?? "pending",
        statuses,
        sha: ref,
        total_count: statuses.length,
        repository,
        url: repository.url,
        commit_url: repository.url,
      },
    };
  }),
  route("POST /statuses/{sha}", "statuses", (call) => {
    const { repo, params } = call;
    const states = z.enum(["error", "failure", "pending", "success"]);
    const { target_url: url, ...given } = bodyOf(
      call,
      z.object({
        state: states,
        context: z.string(),
        description: z.string().max(140),
        target_url: z.string().nullable().default(null),
      }),
    );
    const status = { ...given, url, id: repo.hub.nextId(), sha: params.sha ?? "", createdAt: repo.hub.now() };
    repo.statuses.push(status);
    return { status: 201, json: statusJson(repo, status) };
  }),
];
