import type { GitHub } from "./client.ts";

const ENTRY = /gh-readonly-queue\/(.+)\/pr-(\d+)-([0-9a-f]{40})$/;

/**
 * The pull requests that a merge group holds. Its branch names the last of them and the commit that it was put on,
 * which is the tip of the entry ahead or of the base.
 */
export async function pullsInMergeGroup({ octokit, at }: GitHub, branch: string): Promise<number[]> {
  const base = ENTRY.exec(branch)?.[1];
  if (base === undefined) return [];
  const { data: entries } = await octokit.rest.git.listMatchingRefs({ ...at, ref: `heads/gh-readonly-queue/${base}/` });
  const pulls: number[] = [];
  for (let name: string | undefined = branch; name !== undefined && pulls.length <= entries.length; ) {
    const [, , pull, parent]: readonly (string | undefined)[] = ENTRY.exec(name) ?? [];
    if (pull !== undefined) pulls.push(Number(pull));
    name = entries.find(({ object }) => object.sha === parent)?.ref;
  }
  return pulls;
}
