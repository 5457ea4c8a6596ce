import type { WantedCheck } from "../core/wanted.ts";
import { within } from "../thread/safe-text.ts";
import type { GitHub } from "./client.ts";
import { MAX_TEXT_BYTES } from "./comments.ts";

export const CHECK_NAME = "throughline/contract";

export async function ensureCheck(
  { octokit, at, bot }: GitHub,
  { commit, state, title, summary }: WantedCheck,
): Promise<void> {
  const { data } = await octokit.rest.checks.listForRef({
    ...at,
    ref: commit,
    check_name: CHECK_NAME,
    app_id: bot.appId,
  });
  const latest = data.check_runs.toSorted((a, b) => Number(a.id) - Number(b.id)).at(-1);
  const output = { title, summary: within(MAX_TEXT_BYTES, summary) };
  const shown = latest && (latest.status === "completed" ? latest.conclusion : "pending");
  if (shown === state && latest?.output.title === title && latest.output.summary === output.summary) return;

  const progress =
    state === "pending" ? ({ status: "in_progress" } as const) : ({ status: "completed", conclusion: state } as const);
  // A completed run cannot be taken back to pending, so it is superseded by a new one.
  if (latest && shown === "pending")
    await octokit.rest.checks.update({ ...at, check_run_id: Number(latest.id), ...progress, output });
  else await octokit.rest.checks.create({ ...at, name: CHECK_NAME, head_sha: commit, ...progress, output });
}
