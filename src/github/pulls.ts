import type { Change } from "../core/change.ts";
import { accountFrom } from "./accounts.ts";
import type { Account, GitHub } from "./client.ts";

export type Pull = {
  readonly number: number;
  readonly body: string;
  readonly author: Account | undefined;
  readonly state: "open" | "closed" | "merged";
  readonly head: { readonly branch: string; readonly commit: string; readonly repository: number | undefined };
  readonly base: { readonly branch: string; readonly commit: string };
  readonly isFork: boolean;
};

type Side = { ref: string; sha: string; repo: { id: number | bigint } | null };

type PullData = {
  number: number;
  body: string | null;
  user: Parameters<typeof accountFrom>[0];
  state: string;
  merged_at: string | null;
  head: Side;
  base: Side;
};

export function pullFrom({ number, body, user, state, merged_at, head, base }: PullData): Pull {
  return {
    number,
    body: body ?? "",
    author: accountFrom(user),
    state: merged_at ? "merged" : state === "open" ? "open" : "closed",
    head: { branch: head.ref, commit: head.sha, repository: head.repo ? Number(head.repo.id) : undefined },
    base: { branch: base.ref, commit: base.sha },
    isFork: head.repo?.id !== base.repo?.id,
  };
}

export async function readPull(
  { octokit, at }: GitHub,
  number: number,
): Promise<Pull & { readonly changedFiles: number }> {
  const { data } = await octokit.rest.pulls.get({ ...at, pull_number: number });
  return { ...pullFrom(data), changedFiles: data.changed_files };
}

export async function changesOf({ octokit, at }: GitHub, number: number): Promise<Change[]> {
  const files = await octokit.paginate(octokit.rest.pulls.listFiles, { ...at, pull_number: number, per_page: 100 });
  return files.map(({ filename, previous_filename, status, sha }) => ({
    path: filename,
    previousPath: previous_filename,
    isRemoved: status === "removed",
    content: sha ?? "",
  }));
}

/** The open pull request from a branch of this repository or, failing that, the newest. */
export async function pullFromBranch({ octokit, at }: GitHub, branch: string): Promise<Pull | undefined> {
  const { data } = await octokit.rest.pulls.list({ ...at, head: `${at.owner}:${branch}`, state: "all" });
  const pulls = data.map(pullFrom).filter(({ isFork }) => !isFork);
  return pulls.find(({ state }) => state === "open") ?? pulls[0];
}

export async function openPullsAt(github: GitHub, commit: string): Promise<Pull[]> {
  return (await pullsAt(github, commit)).filter(({ state }) => state === "open");
}

export async function pullsAt({ octokit, at }: GitHub, commit: string): Promise<Pull[]> {
  const query = { ...at, commit_sha: commit, per_page: 100 };
  const pulls = (await octokit.paginate(octokit.rest.repos.listPullRequestsAssociatedWithCommit, query)).map(pullFrom);
  return pulls.filter(({ head }) => head.commit === commit);
}

/** The merged pull requests of this repository that mention an issue. */
export async function mergedPullsMentioning({ octokit, at }: GitHub, issue: number): Promise<number[]> {
  const events = await octokit.paginate(octokit.rest.issues.listEventsForTimeline, {
    ...at,
    issue_number: issue,
    per_page: 100,
  });
  const here = `/repos/${at.owner}/${at.repo}`.toLowerCase();
  const numbers = events.flatMap((event) => {
    const source = "source" in event ? event.source.issue : undefined;
    return source?.pull_request?.merged_at && source.repository_url.toLowerCase().endsWith(here) ? [source.number] : [];
  });
  return [...new Set(numbers)];
}
