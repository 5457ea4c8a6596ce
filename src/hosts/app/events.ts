import type { Probot } from "probot";
import { holdsRules } from "../../core/role.ts";
import { goalOfBranch, goalOfPath } from "../../spec/names.ts";
import { concernsUs, PULL_ACTIONS, taskOfRun } from "../relevance.ts";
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

const PULL_EVENTS = [
  ...PULL_ACTIONS.map((action) => `pull_request.${action}` as const),
  "pull_request_review.submitted",
] as const;

/** An event only names an item. Those that cannot concern us are dropped here, without a request. */
export function listen({ webhooks }: Probot, ownLogin: string, enqueue: (job: Job) => Promise<void>): void {
  const name = async ({ installation, repository }: Source, subject: Subject) => {
    if (!installation || !repository?.owner) return;
    const { id, name, owner } = repository;
    await enqueue({ installation: installation.id, repository: { id, name, owner: owner.login }, subject });
  };

  webhooks.on(["issues", "issue_comment"], async ({ payload }) => {
    if (concernsUs(payload) && payload.sender.login !== ownLogin) await name(payload, { item: payload.issue.number });
  });
  webhooks.on([...PULL_EVENTS], ({ payload }) => name(payload, { item: payload.pull_request.number }));
  webhooks.on("workflow_run.completed", async ({ payload }) => {
    const { event, head_repository, head_branch: branch, head_sha: commit } = payload.workflow_run;
    const task = taskOfRun(payload.workflow_run);
    if (task !== undefined) return name(payload, { item: task });
    const owner = head_repository?.owner?.login;
    if (event !== "pull_request" || !owner || !branch) return;
    // The list lacks pull requests from forks and merged ones, and may hold another repository's.
    const listed = payload.workflow_run.pull_requests.filter((pull) => pull?.base.repo.id === payload.repository.id);
    for (const pull of listed) if (pull) await name(payload, { item: pull.number });
    if (listed.length === 0) await name(payload, { head: { owner, branch, commit } });
  });
  webhooks.on("merge_group.checks_requested", ({ payload }) =>
    name(payload, { mergeGroup: { branch: payload.merge_group.head_ref, commit: payload.merge_group.head_sha } }),
  );
  webhooks.on("check_run.rerequested", ({ payload }) => name(payload, { rerun: payload.check_run.head_sha }));
  webhooks.on("check_suite.rerequested", ({ payload }) => name(payload, { rerun: payload.check_suite.head_sha }));
  webhooks.on("push", async ({ payload }) => {
    const branch = payload.ref.replace("refs/heads/", "");
    const paths = payload.commits.flatMap(({ added = [], modified = [], removed = [] }) => [
      ...added,
      ...modified,
      ...removed,
    ]);
    const changesRules = branch === payload.repository.default_branch && paths.some(holdsRules);
    const changesSpecs = goalOfBranch(branch) === undefined && paths.some(goalOfPath);
    if (changesRules || changesSpecs) await name(payload, { push: { before: payload.before, after: payload.after } });
  });
}
