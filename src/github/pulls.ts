import type { Change } from "../core/change.ts";
import type { Item, Pull } from "../core/items.ts";
import type { GitHub } from "./client.ts";
import type { Snapshot } from "./snapshot.ts";

export type PullItem = Item & { readonly pull: Pull };

/** A pull request as a list gives it. */
export type Listed = Pick<Pull, "number" | "body" | "state"> & { readonly commit: string; readonly isFork: boolean };

export function isPullItem(item: Item | undefined): item is PullItem {
  return item?.pull !== undefined;
}

export function changesOf({ github: { octokit, at }, once }: Snapshot, number: number): Promise<Change[]> {
  return once(`changes ${number}`, async () => {
    const files = await octokit.paginate(octokit.rest.pulls.listFiles, { ...at, pull_number: number, per_page: 100 });
    return files.map(({ filename, previous_filename, status, sha, patch }) => ({
      path: filename,
      previousPath: previous_filename,
      isAdded: status === "added",
      isRemoved: status === "removed",
      patch,
      content: sha ?? "",
    }));
  });
}

/** The open pull request from a branch of this repository. */
export async function openPullFrom(snapshot: Snapshot, branch: string): Promise<PullItem | undefined> {
  const listed = (await snapshot.openPulls()).find((pull) => pull.branch === branch && !pull.isFork);
  const item = listed && (await snapshot.item(listed.number));
  return isPullItem(item) && item.isOpen ? item : undefined;
}

/** The same, read afresh, or failing that the newest. */
export async function pullFromBranch(github: GitHub, branch: string): Promise<Listed | undefined> {
  const pulls = (await pullsFrom(github, github.at.owner, branch)).filter(({ isFork }) => !isFork);
  return pulls.find(({ state }) => state === "open") ?? pulls[0];
}

/** The pull requests, open or not, whose head is what a workflow ran on. */
export async function pullsWithHead(
  github: GitHub,
  head: { owner: string; branch: string; commit: string },
): Promise<number[]> {
  const pulls = await pullsFrom(github, head.owner, head.branch);
  return pulls.filter(({ state, commit }) => state === "open" || commit === head.commit).map(({ number }) => number);
}

/** For a sweep, which needs their bodies. */
export function listOpenPulls({ octokit, at }: GitHub): Promise<Pick<Pull, "number" | "body">[]> {
  return octokit.paginate(octokit.rest.pulls.list, { ...at, per_page: 100 }, ({ data }) =>
    data.map(({ number, body }) => ({ number, body: body ?? "" })),
  );
}

/** GitHub ignores a `head` filter that it cannot make sense of, so the branch is compared here too. */
async function pullsFrom({ octokit, at }: GitHub, owner: string, branch: string): Promise<Listed[]> {
  const { data } = await octokit.rest.pulls.list({ ...at, head: `${owner}:${branch}`, state: "all" });
  return data
    .filter(({ head }) => head.ref === branch)
    .map(({ number, body, state, merged_at, head, base }) => ({
      number,
      body: body ?? "",
      state: merged_at ? "merged" : state === "open" ? "open" : "closed",
      commit: head.sha,
      isFork: head.repo?.id !== base.repo?.id,
    }));
}
