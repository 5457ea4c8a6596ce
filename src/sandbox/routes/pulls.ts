import { z } from "zod";
import { diff, patchesOf } from "../git.ts";
import { editIssue } from "../issues.ts";
import { diffEntryJson, pullJson, pullSummaryJson } from "../payloads/pulls.ts";
import { openPull } from "../pulls.ts";
import { isPull, type Pull } from "../state.ts";
import { bodyOf, type Call, hasState, pullOf, route } from "./route.ts";

const MAX_FILES_LISTED = 3_000;
const text = z.object({ title: z.string(), body: z.string().optional() });

const pullList = ({ repo }: Call, matches: (pull: Pull) => boolean) => ({
  list: repo.issues
    .filter(isPull)
    .filter(matches)
    .reverse()
    .map((pull) => pullSummaryJson(repo, pull)),
});

export const pullRoutes = [
  route("GET /pulls", "pull_requests", (call) =>
    pullList(call, (issue) => {
      const label = `${issue.pull.head.repo.owner.login}:${issue.pull.head.branch}`;
      return hasState(issue, call.query.state) && label === (call.query.head ?? label);
    }),
  ),
  route("POST /pulls", "pull_requests", async (call) => {
    const request = bodyOf(call, text.extend({ head: z.string(), base: z.string() }));
    return { status: 201, json: await pullJson(call.repo, await openPull(call.repo, call.actor, request)) };
  }),
  route("GET /pulls/{pull_number}", "pull_requests", async (call) => ({
    json: await pullJson(call.repo, pullOf(call)),
  })),
  route("PATCH /pulls/{pull_number}", "pull_requests", async (call) => {
    await editIssue(call.repo, call.actor, pullOf(call), bodyOf(call, text.partial()));
    return { json: await pullJson(call.repo, pullOf(call)) };
  }),
  route("GET /pulls/{pull_number}/files", "pull_requests", async (call) => {
    const { base, head } = pullOf(call).pull;
    const entries = (await diff(call.repo, base.sha, head.sha)).slice(0, MAX_FILES_LISTED);
    const patches = await patchesOf(call.repo, base.sha, head.sha);
    return { list: entries.map((entry, index) => diffEntryJson(call.repo, entry, patches[index])) };
  }),
];
