import { z } from "zod";
import { addComment, deleteComment, editComment } from "../comments.ts";
import { commentJson, reactionJson } from "../payloads/issues.ts";
import { commentWithId } from "../state.ts";
import { bodyOf, type Call, issueOf, route } from "./route.ts";

const EITHER = "issues pull_requests";

const textOf = (call: Call) => bodyOf(call, z.object({ body: z.string() })).body;
const commentOf = ({ repo, params }: Call) => commentWithId(repo, Number(params.comment_id));

export const commentRoutes = [
  route("GET /issues/{issue_number}/comments", EITHER, (call) => ({
    list: issueOf(call).comments.map((comment) => commentJson(call.repo, issueOf(call), comment)),
  })),
  route("POST /issues/{issue_number}/comments", EITHER, (call) => ({
    status: 201,
    json: commentJson(call.repo, issueOf(call), addComment(call.repo, call.actor, issueOf(call), textOf(call))),
  })),
  route("PATCH /issues/comments/{comment_id}", EITHER, (call) => {
    const { issue, comment } = commentOf(call);
    editComment(call.repo, call.actor, comment.id, textOf(call));
    return { json: commentJson(call.repo, issue, comment) };
  }),
  route("DELETE /issues/comments/{comment_id}", EITHER, (call) => {
    deleteComment(call.repo, call.actor, commentOf(call).comment.id);
    return { status: 204 };
  }),

  route("GET /issues/comments/{comment_id}/reactions", EITHER, (call) => ({
    list: commentOf(call).comment.reactions.map((reaction) => reactionJson(call.repo, reaction)),
  })),
  route("POST /issues/comments/{comment_id}/reactions", EITHER, (call) => {
    const { repo, actor } = call;
    const { reactions } = commentOf(call).comment;
    const { content } = bodyOf(call, z.object({ content: z.string() }));
    const existing = reactions.find((reaction) => reaction.user === actor && reaction.content === content);
    const reaction = existing ?? { id: repo.hub.nextId(), user: actor, content, createdAt: repo.hub.now() };
    if (!existing) reactions.push(reaction);
    return { status: existing ? 200 : 201, json: reactionJson(repo, reaction) };
  }),
];
