import type { Role } from "../thread/rights.ts";
import { accountFrom, roleOf } from "./accounts.ts";
import type { GitHub } from "./client.ts";

/** A review's summary, or one of its line comments. */
export type ReviewNote = {
  readonly id: number;
  readonly url: string;
  readonly body: string;
  readonly role: Role;
  readonly place?: { readonly path: string; readonly line: number | undefined };
};

/** What submitted reviews ask for. An approval asks for nothing, whatever it says in passing. */
export async function readReviewNotes(github: GitHub, pull: number): Promise<ReviewNote[]> {
  const { octokit, at } = github;
  const query = { ...at, pull_number: pull, per_page: 100 };
  const reviews = (await octokit.paginate(octokit.rest.pulls.listReviews, query)).filter(
    ({ state }) => state === "CHANGES_REQUESTED" || state === "COMMENTED",
  );
  const comments = reviews.length > 0 ? await octokit.paginate(octokit.rest.pulls.listReviewComments, query) : [];
  const notes: ReviewNote[] = [];
  for (const { id, user, body, html_url } of reviews) {
    const role = await roleOf(github, accountFrom(user));
    notes.push({ id: Number(id), url: html_url, body, role });
    for (const comment of comments.filter(
      ({ pull_request_review_id }) => Number(pull_request_review_id) === Number(id),
    )) {
      notes.push({
        id: Number(comment.id),
        url: comment.html_url,
        body: comment.body,
        role,
        place: { path: comment.path, line: comment.line ?? undefined },
      });
    }
  }
  return notes;
}
