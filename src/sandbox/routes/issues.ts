import { z } from "zod";
import { addBlocker, addLabel, addSubIssue, editIssue, openIssue, removeLabel, setState } from "../issues.ts";
import { issueJson, labelJson } from "../payloads/issues.ts";
import { found, type Issue } from "../state.ts";
import { bodyOf, type Call, hasState, issueOf, route } from "./route.ts";

const EITHER = "issues pull_requests";
const text = z.object({ title: z.string(), body: z.string().nullish() });

const issueList = ({ repo }: Call, issues: readonly Issue[]) => ({
  list: issues.map((issue) => issueJson(repo, issue)),
});
const labelList = (call: Call) => ({ json: issueOf(call).labels.map((name) => labelJson(call.repo, name)) });
const issueWithId = ({ repo }: Call, id: number) => found(repo.issues.find((issue) => issue.id === id && !issue.pull));

export const issueRoutes = [
  route("GET /issues", "issues", (call) => {
    const { state, labels, creator, since = "" } = call.query;
    const matching = call.repo.issues
      .filter(
        (issue) =>
          hasState(issue, state) && issue.updatedAt >= since && issue.user.login === (creator ?? issue.user.login),
      )
      .filter((issue) => (labels?.split(",") ?? []).every((label) => issue.labels.includes(label)));
    const byUpdate = (a: Issue, b: Issue) =>
      call.query.sort === "updated" ? a.updatedAt.localeCompare(b.updatedAt) : 0;
    return issueList(call, matching.sort(byUpdate).reverse());
  }),
  route("POST /issues", "issues", async (call) => ({
    status: 201,
    json: issueJson(call.repo, await openIssue(call.repo, call.actor, bodyOf(call, text))),
  })),
  route("GET /issues/{issue_number}", EITHER, (call) => ({ json: issueJson(call.repo, issueOf(call)) })),
  route("PATCH /issues/{issue_number}", EITHER, async (call) => {
    const { repo, actor } = call;
    const change = bodyOf(call, text.extend({ state: z.enum(["open", "closed"]), state_reason: z.string() }).partial());
    await editIssue(repo, actor, issueOf(call), change);
    if (change.state) await setState(repo, actor, issueOf(call), change.state, change.state_reason);
    return { json: issueJson(repo, issueOf(call)) };
  }),

  route("POST /issues/{issue_number}/labels", EITHER, async (call) => {
    for (const label of bodyOf(call, z.object({ labels: z.array(z.string()).min(1) })).labels) {
      await addLabel(call.repo, call.actor, issueOf(call), label);
    }
    return labelList(call);
  }),
  route("DELETE /issues/{issue_number}/labels/{name}", EITHER, async (call) => {
    await removeLabel(call.repo, call.actor, issueOf(call), call.params.name ?? "");
    return labelList(call);
  }),
  route("POST /issues/{issue_number}/assignees", "issues", (call) => {
    const { assignees } = bodyOf(call, z.object({ assignees: z.array(z.string()) }));
    // GitHub drops those that it cannot assign without a word, and a bot can be assigned only by a person.
    const users = assignees.flatMap((login) => call.repo.hub.users.get(login) ?? []);
    issueOf(call).assignees.push(...users.filter(({ type }) => type === "User" || call.actor.type === "User"));
    return { status: 201, json: issueJson(call.repo, issueOf(call)) };
  }),

  route("POST /issues/{issue_number}/sub_issues", "issues", (call) => {
    const link = bodyOf(call, z.object({ sub_issue_id: z.number(), replace_parent: z.boolean().default(false) }));
    addSubIssue(call.repo, issueOf(call), issueWithId(call, link.sub_issue_id), link.replace_parent);
    return { status: 201, json: issueJson(call.repo, issueOf(call)) };
  }),
  route("GET /issues/{issue_number}/dependencies/blocked_by", "issues", (call) =>
    issueList(call, issueOf(call).blockedBy),
  ),
  route("DELETE /issues/{issue_number}/dependencies/blocked_by/{issue_id}", "issues", (call) => {
    const { blockedBy } = issueOf(call);
    blockedBy.splice(blockedBy.indexOf(found(blockedBy.find(({ id }) => id === Number(call.params.issue_id)))), 1);
    return { json: issueJson(call.repo, issueOf(call)) };
  }),
  route("POST /issues/{issue_number}/dependencies/blocked_by", "issues", (call) => {
    addBlocker(issueOf(call), issueWithId(call, bodyOf(call, z.object({ issue_id: z.number() })).issue_id));
    return { status: 201, json: issueJson(call.repo, issueOf(call)) };
  }),
];
