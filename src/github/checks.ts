import type { ShownCheck } from "../core/items.ts";
import type { WantedCheck } from "../core/wanted.ts";
import { clip } from "../thread/markdown.ts";
import { MAX_TEXT_BYTES } from "../thread/record.ts";
import { within } from "../thread/safe-text.ts";
import type { GitHub } from "./client.ts";
import { CHECK_NAME } from "./query.ts";

const MAX_ANNOTATIONS = 50;
const MAX_DESCRIPTION = 140;

export function isShown(github: GitHub, shown: ShownCheck | undefined, wanted: WantedCheck): boolean {
  const { state, title, summary } = asShown(github, wanted);
  return shown?.state === state && shown.title === title && shown.summary === summary;
}

/** Puts a check in the place of the one that is shown. A commit status, which has no summary, leads to `url`. */
export async function writeCheck(
  github: GitHub,
  wanted: WantedCheck,
  shown?: ShownCheck,
  url?: string,
): Promise<ShownCheck> {
  const { octokit, at } = github;
  const check = asShown(github, wanted);
  const { state, title, summary } = check;
  if (summary === undefined) {
    await octokit.rest.repos.createCommitStatus({
      ...at,
      sha: wanted.commit,
      context: CHECK_NAME,
      state: state === "neutral" ? "success" : state,
      description: title,
      target_url: url,
    });
    return check;
  }

  // Annotations are appended by every update, so they go only with the one that completes the run.
  const annotations = (state === "pending" ? [] : (wanted.annotations ?? []))
    .slice(0, MAX_ANNOTATIONS)
    .map(({ path, line, isBlocking, message }) => ({
      path,
      start_line: line,
      end_line: line,
      annotation_level: isBlocking ? ("failure" as const) : ("warning" as const),
      message,
    }));
  const progress =
    state === "pending" ? ({ status: "in_progress" } as const) : ({ status: "completed", conclusion: state } as const);
  const run = { ...at, ...progress, output: { title, summary, annotations } };
  // A completed run cannot be taken back to pending, so it is superseded by a new one.
  const { data } =
    shown?.state === "pending" && shown.id !== undefined
      ? await octokit.rest.checks.update({ ...run, check_run_id: shown.id })
      : await octokit.rest.checks.create({ ...run, name: CHECK_NAME, head_sha: wanted.commit });
  return { ...check, id: Number(data.id) };
}

function asShown({ bot }: GitHub, { state, title, summary }: WantedCheck): ShownCheck {
  return bot.appId === undefined
    ? { state: state === "neutral" ? "success" : state, title: clip(title, MAX_DESCRIPTION) }
    : { state, title, summary: within(MAX_TEXT_BYTES, summary) };
}
