import type { WantedReview } from "../core/wanted.ts";
import { appendEvents, emptyRecord, readRecord, writeRecord } from "../thread/record.ts";
import type { Role } from "../thread/rights.ts";
import { accountFrom, isOurs, roleOf } from "./accounts.ts";
import type { GitHub } from "./client.ts";
import { createOnce } from "./errors.ts";

const MAX_LINE_COMMENTS = 30;
const MAX_REMEMBERED = 1_000;

/** A review's summary, or one of its line comments. */
export type ReviewNote = {
  readonly id: number;
  readonly url: string;
  readonly body: string;
  readonly role: Role;
  /** The id of its review. */
  readonly review: number;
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
    notes.push({ id: Number(id), url: html_url, body, role, review: Number(id) });
    for (const comment of comments.filter(
      ({ pull_request_review_id }) => Number(pull_request_review_id) === Number(id),
    )) {
      notes.push({
        id: Number(comment.id),
        url: comment.html_url,
        body: comment.body,
        role,
        review: Number(id),
        place: { path: comment.path, line: comment.line ?? undefined },
      });
    }
  }
  return notes;
}

/** Posts what no earlier review of ours has, as one review. Findings past the limit stay in the verdict's comment. */
export async function ensureReview(github: GitHub, pull: number, { commit, comments }: WantedReview): Promise<void> {
  const { octokit, at } = github;
  const target = { ...at, pull_number: pull };
  const ours = async () =>
    (await octokit.paginate(octokit.rest.pulls.listReviews, { ...target, per_page: 100 })).filter(({ user }) =>
      isOurs(github, accountFrom(user)),
    );
  const earlier = await ours();
  const posted = earlier
    .flatMap(({ body }) => readRecord(body)?.record.events ?? [])
    .flatMap(({ ids }) => (Array.isArray(ids) ? ids : []));
  const fresh = comments.filter(({ id }) => !posted.includes(id));
  if (fresh.length === 0) return;

  const shown = fresh.slice(0, MAX_LINE_COMMENTS);
  const record = appendEvents(
    emptyRecord("findings"),
    [{ type: "findings", ids: fresh.slice(0, MAX_REMEMBERED).map(({ id }) => id) }],
    new Date(),
  );
  const body = writeRecord(
    record,
    `${shown.length} finding${shown.length === 1 ? "" : "s"} in the changed lines. The verdict's comment says which of them block.`,
  );
  const lines = shown.map(({ path, line, text }) => ({ path, line, side: "RIGHT", body: text.markdown }));
  await createOnce(
    async () =>
      (await octokit.rest.pulls.createReview({ ...target, commit_id: commit, event: "COMMENT", body, comments: lines }))
        .data.id,
    async () => (await ours())[earlier.length]?.id,
  );
}
