import { readEvent } from "../core/events.ts";
import type { Pull } from "../core/items.ts";
import type { WantedReview } from "../core/wanted.ts";
import { appendEvents, emptyRecord, readRecord, writeRecord } from "../thread/record.ts";
import type { ReviewNote } from "../thread/thread.ts";
import { accountFrom, isOurs, roleOf } from "./accounts.ts";
import type { GitHub } from "./client.ts";
import { createOnce } from "./errors.ts";

const MAX_LINE_COMMENTS = 30;
const MAX_REMEMBERED = 1_000;

/** What submitted reviews ask for. An approval asks for nothing, whatever it says in passing. */
export async function readReviewNotes(github: GitHub, pull: Pull): Promise<ReviewNote[]> {
  const { octokit, at } = github;
  const query = { ...at, pull_number: pull.number, per_page: 100 };
  const reviews = (pull.hasReviews ? await listReviews(github, pull) : []).filter(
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

/** The findings that no earlier review of ours has. */
export async function unposted(
  github: GitHub,
  pull: Pull,
  { comments }: WantedReview,
): Promise<WantedReview["comments"]> {
  const posted = (pull.hasReviews && comments.length > 0 ? await ourReviews(github, pull) : [])
    .flatMap(({ body }) => readRecord(body)?.record.events ?? [])
    .flatMap((event) => readEvent("findings", event)?.ids ?? []);
  return comments.filter(({ id }) => !posted.includes(id));
}

/** Posts those as one review. Findings past the limit stay in the verdict's comment. */
export async function writeReview(github: GitHub, pull: Pull, wanted: WantedReview): Promise<void> {
  const { octokit, at } = github;
  const fresh = await unposted(github, { ...pull, hasReviews: true }, wanted);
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
  const review = {
    ...at,
    pull_number: pull.number,
    commit_id: wanted.commit,
    event: "COMMENT",
    body,
    comments: lines,
  } as const;
  await createOnce(
    async () => (await octokit.rest.pulls.createReview(review)).data.id,
    async () => (await ourReviews(github, pull)).find((one) => one.body === body)?.id,
  );
}

async function ourReviews(github: GitHub, pull: Pull) {
  return (await listReviews(github, pull)).filter(({ user }) => isOurs(github, accountFrom(user)));
}

function listReviews({ octokit, at }: GitHub, { number }: Pull) {
  return octokit.paginate(octokit.rest.pulls.listReviews, { ...at, pull_number: number, per_page: 100 });
}
