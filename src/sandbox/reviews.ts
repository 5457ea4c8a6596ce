import { emit } from "./events.ts";
import { diff, patchesOf } from "./git.ts";
import { MAX_BODY } from "./issues.ts";
import { pullSummaryJson, reviewJson } from "./payloads/pulls.ts";
import { checkLength, type LineComment, type Pull, Refusal, type Repository, type Review, type User } from "./state.ts";

export type ReviewRequest = {
  readonly state: Review["state"];
  readonly body?: string;
  readonly comments?: readonly Omit<LineComment, "id">[];
};

/** One comment outside the diff fails the whole review. */
export async function submitReview(
  repo: Repository,
  user: User,
  issue: Pull,
  { state, body = "", comments = [] }: ReviewRequest,
): Promise<Review> {
  const { base, head, reviews } = issue.pull;
  if (state !== "COMMENTED" && user === issue.user)
    throw new Refusal(422, "Can not approve or request changes on your own pull request");
  checkLength("Body", body, MAX_BODY);
  const [entries, patches] = [await diff(repo, base.sha, head.sha), await patchesOf(repo, base.sha, head.sha)];
  for (const { path, line } of comments) {
    const hunks = Array.from(
      patches[entries.findIndex((entry) => entry.path === path)]?.matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))? @@/gm) ?? [],
    );
    if (!hunks.some(([, start, length = 1]) => line >= Number(start) && line < Number(start) + Number(length)))
      throw new Refusal(422, "Line could not be resolved");
  }
  const { nextId, now } = repo.hub;
  const review = {
    id: nextId(),
    user,
    state,
    body,
    commit: head.sha,
    submittedAt: now(),
    comments: comments.map((comment) => ({ ...comment, id: nextId() })),
  };
  reviews.push(review);
  issue.updatedAt = review.submittedAt;
  const json = { ...reviewJson(repo, issue, review), state: state.toLowerCase() };
  emit(repo, user, "pull_request_review", {
    action: "submitted",
    review: json,
    pull_request: pullSummaryJson(repo, issue),
  });
  return review;
}
