import type { Change } from "../core/change.ts";
import { accountFrom } from "./accounts.ts";
import type { Account, GitHub } from "./client.ts";
import { type Issue, issueFrom, thoseHere } from "./issues.ts";

export type Pull = {
  readonly number: number;
  readonly body: string;
  readonly author: Account | undefined;
  readonly state: "open" | "closed" | "merged";
  readonly head: { readonly branch: string; readonly commit: string; readonly repository: number | undefined };
  readonly base: { readonly branch: string; readonly commit: string };
  readonly isFork: boolean;
  readonly isDraft: boolean;
};

type Side = { ref: string; sha: string; repo: { id: number | bigint } | null };

type PullData = {
  number: number;
  body: string | null;
  user: Parameters<typeof accountFrom>[0];
  state: string;
  merged_at: string | null;
  draft?: boolean;
  head: Side;
  base: Side;
};

export function pullFrom({ number, body, user, state, merged_at, draft, head, base }: PullData): Pull {
  return {
    number,
    body: body ?? "",
    author: accountFrom(user),
    state: merged_at ? "merged" : state === "open" ? "open" : "closed",
    head: { branch: head.ref, commit: head.sha, repository: head.repo ? Number(head.repo.id) : undefined },
    base: { branch: base.ref, commit: base.sha },
    isFork: head.repo?.id !== base.repo?.id,
    isDraft: draft ?? false,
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
  return files.map(({ filename, previous_filename, status, sha, patch }) => ({
    path: filename,
    previousPath: previous_filename,
    isAdded: status === "added",
    isRemoved: status === "removed",
    patch,
    content: sha ?? "",
  }));
}

/** The open pull request from a branch of this repository or, failing that, the newest. */
export async function pullFromBranch(github: GitHub, branch: string): Promise<Pull | undefined> {
  const pulls = (await pullsFrom(github, github.at.owner, branch)).filter(({ isFork }) => !isFork);
  return pulls.find(({ state }) => state === "open") ?? pulls[0];
}

export async function openPullFrom(github: GitHub, branch: string): Promise<Pull | undefined> {
  const pull = await pullFromBranch(github, branch);
  return pull?.state === "open" ? pull : undefined;
}

/** GitHub ignores a `head` filter that it cannot make sense of, so the branch is compared here too. */
async function pullsFrom({ octokit, at }: GitHub, owner: string, branch: string): Promise<Pull[]> {
  const { data } = await octokit.rest.pulls.list({ ...at, head: `${owner}:${branch}`, state: "all" });
  return data.map(pullFrom).filter(({ head }) => head.branch === branch);
}

/** GitHub's own look-up by commit misses pull requests from forks, so the open ones are listed. */
export function openPulls({ octokit, at }: GitHub): Promise<Pull[]> {
  return octokit.paginate(octokit.rest.pulls.list, { ...at, per_page: 100 }, ({ data }) => data.map(pullFrom));
}

/** The pull requests, open or not, whose head is what a workflow ran on. */
export async function pullsWithHead(
  github: GitHub,
  head: { owner: string; branch: string; commit: string },
): Promise<Pull[]> {
  return (await pullsFrom(github, head.owner, head.branch)).filter(
    (pull) => pull.state === "open" || pull.head.commit === head.commit,
  );
}

export type Mention = Issue & { readonly isMerged: boolean };

/** The issues and pull requests of this repository that mention an issue. */
export async function mentionsOf(github: GitHub, issue: number): Promise<Mention[]> {
  const { octokit, at } = github;
  const events = await octokit.paginate(octokit.rest.issues.listEventsForTimeline, {
    ...at,
    issue_number: issue,
    per_page: 100,
  });
  const sources = events.flatMap((event) => ("source" in event && event.source.issue ? [event.source.issue] : []));
  const mentions = (await thoseHere(github, sources)).map((source) => ({
    ...issueFrom(source),
    isMerged: !!source.pull_request?.merged_at,
  }));
  return [...new Map(mentions.map((mention) => [mention.number, mention])).values()];
}
