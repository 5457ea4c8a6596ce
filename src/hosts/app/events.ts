import type { Probot } from "probot";
import { INCIDENT_LABEL, LABEL } from "../../core/labels.ts";
import { goalOfBranch, SPECS_FOLDER } from "../../spec/agreement.ts";
import { mayHoldCommand } from "../../thread/command-parser.ts";
import { startsWithRecord } from "../../thread/record.ts";
import type { Job, Subject } from "./queue/queue.ts";

/** What the App asks of an installation. */
export const PERMISSIONS = {
  actions: "write",
  checks: "write",
  contents: "write",
  issues: "write",
  merge_queues: "read",
  metadata: "read",
  pull_requests: "write",
} as const;

type Source = {
  readonly installation?: { readonly id: number } | null;
  readonly repository?: {
    readonly id: number;
    readonly name: string;
    readonly owner: { readonly login: string } | null;
  };
};

type Issue = { readonly body: string | null; readonly labels?: readonly ({ readonly name: string } | null)[] };

const PULL_EVENTS = [
  ...(["opened", "reopened", "synchronize", "edited", "closed", "labeled", "unlabeled"] as const).map(
    (action) => `pull_request.${action}` as const,
  ),
  "pull_request_review.submitted",
] as const;

/** An event only names an item. Those that cannot concern us are dropped here, without a request. */
export function listen(app: Probot, ownLogin: string, enqueue: (job: Job) => Promise<void>): void {
  const name = async ({ installation, repository }: Source, subject: Subject) => {
    if (!installation || !repository?.owner) return;
    const { id, name, owner } = repository;
    await enqueue({ installation: installation.id, repository: { id, name, owner: owner.login }, subject });
  };

  app.on("issues", async ({ payload }) => {
    const label = "label" in payload ? payload.label?.name : undefined;
    const concernsUs = isTracked(payload.issue) || label?.toLowerCase() === LABEL.tracked;
    if (concernsUs && payload.sender.login !== ownLogin) await name(payload, { item: payload.issue.number });
  });
  app.on("issue_comment", async ({ payload }) => {
    const { issue, comment, sender } = payload;
    const concernsUs = isTracked(issue) || mayHoldCommand(comment.body) || startsWithRecord(comment.body);
    if (concernsUs && sender.login !== ownLogin) await name(payload, { item: issue.number });
  });
  app.on([...PULL_EVENTS], ({ payload }) => name(payload, { item: payload.pull_request.number }));
  app.on("workflow_run.completed", async ({ payload }) => {
    const { event, head_repository, head_branch: branch, head_sha: commit } = payload.workflow_run;
    const owner = head_repository?.owner?.login;
    if (event === "pull_request" && owner && branch) await name(payload, { head: { owner, branch, commit } });
  });
  app.on("merge_group.checks_requested", ({ payload }) =>
    name(payload, { mergeGroup: { branch: payload.merge_group.head_ref, commit: payload.merge_group.head_sha } }),
  );
  app.on("check_run.rerequested", ({ payload }) => name(payload, { rerun: payload.check_run.head_sha }));
  app.on("check_suite.rerequested", ({ payload }) => name(payload, { rerun: payload.check_suite.head_sha }));
  app.on("push", async ({ payload }) => {
    const branch = payload.ref.replace("refs/heads/", "");
    const paths = payload.commits.flatMap(({ added = [], modified = [], removed = [] }) => [
      ...added,
      ...modified,
      ...removed,
    ]);
    const changesRules =
      branch === payload.repository.default_branch && paths.some((path) => path.startsWith(".github/throughline"));
    const changesSpecs =
      goalOfBranch(branch) === undefined && paths.some((path) => path.startsWith(`${SPECS_FOLDER}/`));
    if (changesRules || changesSpecs) await name(payload, "open-items");
  });
}

function isTracked({ labels = [], body }: Issue): boolean {
  return (
    labels.some(
      (label) => label?.name.toLowerCase().startsWith(LABEL.tracked) || label?.name.toLowerCase() === INCIDENT_LABEL,
    ) || !!body?.includes("<!-- throughline:")
  );
}
