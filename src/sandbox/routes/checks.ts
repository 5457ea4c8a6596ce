import { z } from "zod";
import { resolve } from "../git.ts";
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
