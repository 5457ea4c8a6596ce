import { z } from "zod";
import { lineCommentJson, reviewJson } from "../payloads/pulls.ts";
import { submitReview } from "../reviews.ts";
import { bodyOf, pullOf, route } from "./route.ts";

export const reviewRoutes = [
  route("GET /pulls/{pull_number}/reviews", "pull_requests", (call) => ({
    list: pullOf(call).pull.reviews.map((review) => reviewJson(call.repo, pullOf(call), review)),
  })),
  route("POST /pulls/{pull_number}/reviews", "pull_requests", async (call) => {
    const comments = z.array(z.object({ path: z.string(), line: z.number(), body: z.string() }));
    const request = bodyOf(call, z.object({ event: z.literal("COMMENT"), body: z.string().min(1), comments }));
    return {
      json: reviewJson(
        call.repo,
        pullOf(call),
        await submitReview(call.repo, call.actor, pullOf(call), { ...request, state: "COMMENTED" }),
      ),
    };
  }),
  route("GET /pulls/{pull_number}/comments", "pull_requests", (call) => ({
    list: pullOf(call).pull.reviews.flatMap((review) =>
      review.comments.map((comment) => lineCommentJson(call.repo, pullOf(call), review, comment)),
    ),
  })),
];
