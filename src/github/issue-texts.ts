import type { ReadIssue } from "../spec/likely-criteria.ts";
import { type Access, createOctokit, type GitHub } from "./client.ts";

/** For the checks step, whose token only reads, and in an older workflow may not even do that. */
export function issueReader(access: Access, at: GitHub["at"]): ReadIssue {
  const octokit = createOctokit(access);
  return async (number) => {
    try {
      const issue = { ...at, issue_number: number };
      const { data } = await octokit.rest.issues.get(issue);
      const comments =
        data.comments > 0 ? await octokit.paginate(octokit.rest.issues.listComments, { ...issue, per_page: 100 }) : [];
      return { body: data.body ?? "", comments: comments.map(({ body = "" }) => body) };
    } catch {
      return undefined;
    }
  };
}
