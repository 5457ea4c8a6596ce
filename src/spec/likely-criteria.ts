import type { Repo } from "../core/repo.ts";
import { tagFor } from "../core/tags.ts";
import { readRecord } from "../thread/record.ts";
import { hotfixCriteriaIn } from "./added-tasks.ts";
import { readCriteria } from "./criteria.ts";
import { readCriteriaFile } from "./criteria-file.ts";
import { readOutline } from "./outline.ts";
import { isFrozen } from "./quick.ts";
import { findFolder } from "./spec-folder.ts";
import type { Criterion } from "./types.ts";

/** An issue's body and its comments. Nothing, if it cannot be read. */
export type ReadIssue = (number: number) => Promise<{ body: string; comments: readonly string[] } | undefined>;

type Tagged = Criterion & { readonly tag: string };

const MAX_LISTED = 30;
const MAX_ISSUES = 10;
export const TASK_RECORD = /<!-- throughline:\d+:task\.(\d+)\.([TFH]-\d+):/;

/**
 * The criteria of these issues' goals, for the checks to measure tests against. Who wrote a comment is not asked, since
 * a forged one can only add to what is measured: the verdict takes its criteria from the contract.
 */
export async function likelyCriteriaOf(
  issues: readonly number[],
  base: Repo,
  readIssue: ReadIssue,
  { withListed = true } = {},
) {
  const criteria: Tagged[] = [];
  const queue = new Set(issues.slice(0, MAX_ISSUES));
  for (const number of queue) {
    const { body = "", comments = [] } = (await readIssue(number)) ?? {};
    const goal = TASK_RECORD.exec(body)?.[1];
    if (goal && issues.includes(number)) queue.add(Number(goal));
    const posts = comments.flatMap((comment, id) => {
      const read = readRecord(comment);
      return read ? [{ ...read, id, url: "", isEdited: false }] : [];
    });
    const folder = await findFolder(base, number);
    const text = folder ? await base.read(`${folder}/contract.md`) : posts.findLast(isFrozen)?.text;
    const own = [...(readOutline(text ?? "", readCriteria).value ?? []), ...hotfixCriteriaIn({ posts, remarks: [] })];
    criteria.push(...own.map((criterion) => ({ ...criterion, tag: tagFor(number, criterion.id) })));
    if (withListed && own.length === 0 && !goal) criteria.push(...criteriaListedIn(number, body));
  }
  return criteria;
}

/** What an ordinary issue lists. More than a report can show is a plan, and no list of criteria for one pull request. */
export function criteriaListedIn(issue: number, body: string): Tagged[] {
  const { criteria = [] } = readCriteriaFile(body).value ?? {};
  return criteria.length > MAX_LISTED
    ? []
    : criteria.map((criterion) => ({ ...criterion, tag: tagFor(issue, criterion.id) }));
}
