import type { CheckState, WantedCheck } from "../core/wanted.ts";
import { clip } from "../thread/markdown.ts";
import { MAX_TEXT_BYTES } from "../thread/record.ts";
import { within } from "../thread/safe-text.ts";
import type { GitHub } from "./client.ts";

export const CHECK_NAME = "throughline/contract";

const MAX_ANNOTATIONS = 50;
const MAX_DESCRIPTION = 140;

export type ShownCheck = {
  readonly id: number;
  readonly state: CheckState;
  readonly title: string;
  readonly summary?: string;
};

/** The latest check on a commit: a check run under the App, a commit status under the Action. */
export async function readCheck({ octokit, at, bot }: GitHub, ref: string): Promise<ShownCheck | undefined> {
  if (bot.appId === undefined) {
    for (let page = 1; ; page++) {
      const { statuses } = (await octokit.rest.repos.getCombinedStatusForRef({ ...at, ref, per_page: 100, page })).data;
      const status = statuses.find(({ context }) => context === CHECK_NAME);
      if (status) return { id: Number(status.id), state: stateOf(status.state), title: status.description ?? "" };
      if (statuses.length < 100) return undefined;
    }
  }
  const { data } = await octokit.rest.checks.listForRef({ ...at, ref, check_name: CHECK_NAME, app_id: bot.appId });
  const run = data.check_runs.toSorted((a, b) => Number(a.id) - Number(b.id)).at(-1);
  const state = stateOf(run?.status === "completed" ? run.conclusion : "pending");
  return run && { id: Number(run.id), state, title: run.output.title ?? "", summary: run.output.summary ?? "" };
}

export function isShown(
  { bot }: GitHub,
  shown: ShownCheck | undefined,
  { state, title, summary }: WantedCheck,
): boolean {
  if (bot.appId === undefined) return shown?.state === asStatus(state) && shown.title === clip(title, MAX_DESCRIPTION);
  return shown?.state === state && shown.title === title && shown.summary === within(MAX_TEXT_BYTES, summary);
}

export async function ensureCheck(github: GitHub, wanted: WantedCheck): Promise<void> {
  await replaceCheck(github, await readCheck(github, wanted.commit), wanted);
}

export async function replaceCheck(github: GitHub, shown: ShownCheck | undefined, wanted: WantedCheck): Promise<void> {
  const { octokit, at, bot } = github;
  const { commit, state, title, summary, url, annotations = [] } = wanted;
  if (isShown(github, shown, wanted)) return;
  if (bot.appId === undefined) {
    const description = clip(title, MAX_DESCRIPTION);
    await octokit.rest.repos.createCommitStatus({
      ...at,
      sha: commit,
      context: CHECK_NAME,
      state: asStatus(state),
      description,
      target_url: url,
    });
    return;
  }

  // Annotations are appended by every update, so they go only with the one that completes the run.
  const notes = (state === "pending" ? [] : annotations)
    .slice(0, MAX_ANNOTATIONS)
    .map(({ path, line, isBlocking, message }) => ({
      path,
      start_line: line,
      end_line: line,
      annotation_level: isBlocking ? ("failure" as const) : ("warning" as const),
      message,
    }));
  const output = { title, summary: within(MAX_TEXT_BYTES, summary), annotations: notes };
  const progress =
    state === "pending" ? ({ status: "in_progress" } as const) : ({ status: "completed", conclusion: state } as const);
  // A completed run cannot be taken back to pending, so it is superseded by a new one.
  if (shown?.state === "pending")
    await octokit.rest.checks.update({ ...at, check_run_id: shown.id, ...progress, output });
  else await octokit.rest.checks.create({ ...at, name: CHECK_NAME, head_sha: commit, ...progress, output });
}

function stateOf(word: string | null): CheckState {
  return word === "success" || word === "neutral" || word === "pending" ? word : "failure";
}

function asStatus(state: CheckState): Exclude<CheckState, "neutral"> {
  return state === "neutral" ? "success" : state;
}
