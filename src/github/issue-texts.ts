import type { ReadIssue } from "../spec/likely-criteria.ts";
import { type Access, createOctokit, type GitHub } from "./client.ts";
import { nodesOf } from "./graphql.ts";
import type { Place, Some } from "./query.ts";

const LINKS = `query ($owner: String!, $repo: String!, $number: Int!) {
  repository(owner: $owner, name: $repo) {
    databaseId
    pull: issueOrPullRequest(number: $number) {
      ... on PullRequest { closes: closingIssuesReferences(first: 10) { nodes { number repository { databaseId } } } }
    }
  }
}`;

/** The issues that a pull request is linked to, also with no keyword. None, if the token may not read that. */
export async function issuesLinkedTo(access: Access, at: GitHub["at"], number: number): Promise<number[]> {
  type Answer = { repository: { databaseId: number; pull: { closes: Some<Place> } | null } };
  const answer = await createOctokit(access)
    .graphql<Answer>(LINKS, { ...at, number })
    .catch(() => undefined);
  return nodesOf(answer?.repository.pull?.closes)
    .filter(({ repository }) => repository.databaseId === answer?.repository.databaseId)
    .map((issue) => issue.number);
}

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

/** A person's comment could otherwise put code into the checks. Nothing, if they cannot be read. */
export async function botCommentsOn(access: Access, at: GitHub["at"], number: number): Promise<string[] | undefined> {
  const octokit = createOctokit(access);
  const query = { ...at, issue_number: number, per_page: 100 };
  const comments = await octokit.paginate(octokit.rest.issues.listComments, query).catch(() => undefined);
  return comments?.filter(({ user }) => user?.type === "Bot").map(({ body = "" }) => body);
}
