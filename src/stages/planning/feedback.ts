import type { Repo } from "../../core/repo.ts";
import { parseCommands, withoutCommands } from "../../thread/command-parser.ts";
import { commentsThatRan } from "../../thread/commands.ts";
import { visibleText, withoutQuotes } from "../../thread/own-words.ts";
import { hasRole } from "../../thread/rights.ts";
import type { Remark, ReviewNote, Thread } from "../../thread/thread.ts";
import type { Feedback } from "./feedback-parts.ts";
import { partsOfFeedback } from "./feedback-parts.ts";

export type Reviewed = {
  readonly createdAt: string;
  readonly thread: Thread;
  readonly reviews: readonly ReviewNote[];
  readonly files: Repo;
};

/** All that writers have asked of an open spec: in reviews, in line comments, and by `revise` on it or on its goal. */
export function feedbackOn(pull: Reviewed, goal: Thread): Promise<Feedback[]> {
  const onPull = pull.thread.remarks.filter(
    ({ id, body, isEdited, inReview }) =>
      !isEdited &&
      !(inReview && pull.reviews.some(({ review }) => review === id)) &&
      parseCommands(body).some(({ verb }) => verb === "revise"),
  );
  const onGoal = commentsThatRan(goal, "revise").filter(({ createdAt }) => createdAt >= pull.createdAt);
  return feedbackIn([...onGoal, ...onPull, ...pull.reviews], pull.files);
}

/** Writers' own words, without the command that brought them, if they ask for anything. `head` holds the lines that notes are placed on. */
export async function feedbackIn(notes: readonly (Remark | ReviewNote)[], head?: Repo): Promise<Feedback[]> {
  const feedback: Feedback[] = [];
  for (const note of notes) {
    const { id, url, body, role } = note;
    // A suggested change is applied by GitHub's own button, and then comes to us as an edit.
    const words = visibleText(withoutQuotes(body)).replace(/^ *\/(?:throughline|tl) +(?:revise|amend)\b/gim, "");
    const text = withoutCommands(words)
      .replace(/^```suggestion\n[\s\S]*?^```/gm, "")
      .trim();
    if (!hasRole(role, "write") || partsOfFeedback({ id, url, text }).length === 0) continue;
    const place = "place" in note ? note.place : undefined;
    const line = place?.line === undefined ? undefined : (await head?.read(place.path))?.split("\n")[place.line - 1];
    feedback.push({ id, url, text, line, review: "review" in note ? note.review : undefined });
  }
  return feedback;
}
