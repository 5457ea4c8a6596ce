import { messageOf } from "../core/errors.ts";
import type { WantedPullRequest } from "../core/wanted.ts";
import { MAX_TEXT_BYTES } from "../thread/record.ts";
import { blocks, md, within } from "../thread/safe-text.ts";
import { ACTIONS_BOT, type GitHub } from "./client.ts";
import { createOnce } from "./errors.ts";
import { keepFiles, tipOf } from "./files.ts";
import { pullFromBranch } from "./pulls.ts";

const HELD = md`GitHub holds the workflows of a pull request that Actions opened. Press **Approve workflows to run**, below, so that your checks run and a review reaches Throughline.`;

export type Base = { readonly branch: string; readonly commit: string };

/**
 * Commits the files to their branch, and opens or updates its pull request. No push is ever forced.
 * Resolves to nothing where Actions may not open pull requests.
 */
export async function ensurePullRequest(
  github: GitHub,
  base: Base,
  wanted: WantedPullRequest,
): Promise<{ number: number; commit: string } | "moved" | undefined> {
  const { octokit, at } = github;
  const findOpen = async () => {
    const pull = await pullFromBranch(github, wanted.branch);
    return pull?.state === "open" ? { number: pull.number, commit: pull.commit, body: pull.body } : undefined;
  };
  const isHeld = github.bot.id === ACTIONS_BOT.id;
  const text = { title: wanted.title, body: within(MAX_TEXT_BYTES, blocks(wanted.body, isHeld && HELD)) };
  const open = await findOpen();
  const tip = await tipOf(github, wanted.branch);

  if (open) {
    if (wanted.parent === undefined) return open;
    if (tip !== wanted.parent) return "moved";
    if (open.body !== text.body) await octokit.rest.pulls.update({ ...at, pull_number: open.number, ...text });
    const commit = await commitFiles(github, wanted, [tip]);
    await octokit.rest.git.updateRef({ ...at, ref: `heads/${wanted.branch}`, sha: commit });
    return { ...open, commit };
  }

  // A branch left from an earlier pull request becomes a second parent: its commits are kept, and its files are not.
  const sha = await commitFiles(
    github,
    wanted,
    tip === undefined || tip === base.commit ? [base.commit] : [base.commit, tip],
  );
  if (tip === undefined) await octokit.rest.git.createRef({ ...at, ref: `refs/heads/${wanted.branch}`, sha });
  else await octokit.rest.git.updateRef({ ...at, ref: `heads/${wanted.branch}`, sha });
  const create = async () => {
    const { data } = await octokit.rest.pulls.create({ ...at, ...text, head: wanted.branch, base: base.branch });
    return { number: data.number, commit: sha };
  };
  return createOnce<{ number: number; commit: string }>(create, findOpen).catch((error) => {
    if (messageOf(error).includes("not permitted to create or approve pull requests")) return undefined;
    throw error;
  });
}

async function commitFiles(github: GitHub, wanted: WantedPullRequest, parents: [string, ...string[]]): Promise<string> {
  const { octokit, at } = github;
  keepFiles(github, wanted.files);
  const { data: parent } = await octokit.rest.git.getCommit({ ...at, commit_sha: parents[0] });
  const entries = wanted.files.map(
    ({ path, text }) => ({ path, mode: "100644", type: "blob", content: text }) as const,
  );
  const { data: tree } = await octokit.rest.git.createTree({ ...at, base_tree: parent.tree.sha, tree: entries });
  const { data: commit } = await octokit.rest.git.createCommit({
    ...at,
    message: wanted.commitMessage,
    tree: tree.sha,
    parents,
  });
  return commit.sha;
}
