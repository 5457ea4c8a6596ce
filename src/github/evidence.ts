import type { Pull } from "../core/items.ts";
import { describeProblem } from "../core/problem.ts";
import { readEvidenceArchive } from "../evidence/archive.ts";
import { EVIDENCE_ARTIFACT, EVIDENCE_FILE, type EvidenceState, MAX_EVIDENCE_BYTES } from "../evidence/evidence.ts";
import { kept } from "./cache.ts";
import type { GitHub } from "./client.ts";
import { unlessMissing } from "./errors.ts";
import { mergeBaseOf } from "./files.ts";

const NEWEST_RUNS = 30;

/** Evidence counts only from the configured workflow's latest run for this very commit, branch and repository. */
export async function findEvidence(github: GitHub, pull: Pull, workflow: string): Promise<EvidenceState> {
  const { octokit, at } = github;
  const name = `\`${workflow}\``;
  const refused = (reason: string, next = `run ${name} again, or push a commit`) =>
    ({ state: "refused", reason, next }) as const;

  const runs = await unlessMissing(runsFor(github, pull, workflow));
  if (!runs)
    return refused(
      `This repository has no workflow ${name} to run its checks`,
      "add it, or name yours in `checks.workflow`",
    );
  const run = runs.toSorted((a, b) => Number(a.id) - Number(b.id)).at(-1);
  if (run?.conclusion === "action_required") {
    const next = 'have a maintainer press "Approve workflows to run", at the foot of this pull request';
    return { state: "waiting", reason: `${name} awaits approval`, next };
  }
  if (run?.status !== "completed") {
    const forForks = pull.isFork
      ? ", nor for a fork of a private repository unless the Actions settings allow that"
      : "";
    const next = `wait for it. It does not start while there is a merge conflict${forForks}`;
    return { state: "waiting", reason: `${name} has not finished for this commit`, next };
  }

  // One read that lags must not turn a verdict red.
  const artifact = (await artifactOf(github, Number(run.id))) ?? (await artifactOf(github, Number(run.id)));
  const expired = refused(`The run of ${name} left no evidence, or it has expired`);
  if (!artifact) return expired;
  if (artifact.size_in_bytes > MAX_EVIDENCE_BYTES)
    return refused("The evidence is over the size limit", "split the change");

  const reading = await kept(github.cache, `artifact ${artifact.id}`, async () => {
    const archive = await unlessMissing(
      octokit.rest.actions.downloadArtifact({ ...at, artifact_id: Number(artifact.id), archive_format: "zip" }),
    );
    return archive && readEvidenceArchive(new Uint8Array(archive.data as ArrayBuffer));
  });
  if (!reading) return expired;
  const { value: evidence, problems } = reading;
  if (!evidence)
    return refused(
      `The evidence cannot be read (${problems.map((problem) => describeProblem(EVIDENCE_FILE, problem)).join("; ")})`,
    );
  if (evidence.commits.head !== pull.head.commit) return refused("The evidence is about another commit");
  const { before } = evidence.commits;
  if ((await mergeBaseOf(github, before, pull.base.tip ?? pull.base.commit)) !== before) {
    return refused(
      `The evidence compares with a commit that is not on \`${pull.base.branch}\``,
      "push a commit, so that the checks run against this base",
    );
  }
  return { state: "found", evidence, run: { id: Number(run.id), attempt: run.run_attempt ?? 1 } };
}

/** A filtered list comes from a search index that lags, so it is asked only for runs that are no longer among the newest. */
async function runsFor({ octokit, at }: GitHub, { head }: Pull, workflow: string) {
  const list = async (filter: { per_page: number; head_sha?: string }) => {
    const { data } = await octokit.rest.actions.listWorkflowRuns({ ...at, workflow_id: workflow, ...filter });
    const runs = data.workflow_runs
      .filter((run) => run.event === "pull_request" && run.head_sha === head.commit && run.head_branch === head.branch)
      .filter(({ head_repository }) => Number(head_repository?.id) === head.repository);
    return { runs, isWhole: data.total_count <= filter.per_page };
  };
  const { runs, isWhole } = await list({ per_page: NEWEST_RUNS });
  return runs.length > 0 || isWhole ? runs : (await list({ per_page: 100, head_sha: head.commit })).runs;
}

async function artifactOf({ octokit, at }: GitHub, run: number) {
  const { data } = await octokit.rest.actions.listWorkflowRunArtifacts({ ...at, run_id: run, name: EVIDENCE_ARTIFACT });
  return data.artifacts
    .filter(({ expired }) => !expired)
    .toSorted((a, b) => Number(a.id) - Number(b.id))
    .at(-1);
}
