import type { Probot } from "probot";
import { CONFIG_PATH } from "../../config/schema.ts";
import { LABEL } from "../../core/labels.ts";
import { goalOfBranch, SPECS_FOLDER } from "../../spec/agreement.ts";
import { mayHoldCommand } from "../../thread/command-parser.ts";
import { startsWithRecord } from "../../thread/record.ts";
import type { Job } from "./queue.ts";

/** What the App asks of an installation. */
export const PERMISSIONS = {
  actions: "read",
  checks: "write",
  contents: "write",
  issues: "write",
  metadata: "read",
  pull_requests: "write",
} as const;

type Source = {
  readonly installation?: { readonly id: number } | null;
  readonly repository: {
    readonly id: number;
    readonly name: string;
    readonly owner: { readonly login: string } | null;
  };
};

type Issue = { readonly body: string | null; readonly labels?: readonly ({ readonly name: string } | null)[] };

/** An event only names an item. Those that cannot concern us are dropped here, without a request. */
export function listen(app: Probot, isOurOwn: (senderId: number) => boolean, enqueue: (job: Job) => void): void {
  const name = ({ installation, repository }: Source, subject: Job["subject"]) => {
    if (!installation || !repository.owner) return;
    enqueue({
      installation: installation.id,
      repository: { id: repository.id, owner: repository.owner.login, name: repository.name },
      subject,
    });
  };

  app.on("issues", ({ payload }) => {
    const label = "label" in payload ? payload.label?.name : undefined;
    if (isOurOwn(payload.sender.id)) return;
    if (isTracked(payload.issue) || label?.toLowerCase() === LABEL.tracked)
      name(payload, { item: payload.issue.number });
  });
  app.on("issue_comment", ({ payload }) => {
    const { issue, comment, sender } = payload;
    if (isOurOwn(sender.id)) return;
    if (isTracked(issue) || mayHoldCommand(comment.body) || startsWithRecord(comment.body))
      name(payload, { item: issue.number });
  });
  app.on(
    [
      "pull_request.opened",
      "pull_request.reopened",
      "pull_request.synchronize",
      "pull_request.edited",
      "pull_request.closed",
      "pull_request.labeled",
      "pull_request.unlabeled",
    ],
    ({ payload }) => name(payload, { item: payload.number }),
  );
  app.on("workflow_run.completed", ({ payload }) => {
    if (payload.workflow_run.event === "pull_request") name(payload, { commit: payload.workflow_run.head_sha });
  });
  app.on("push", ({ payload }) => {
    const branch = payload.ref.replace("refs/heads/", "");
    const paths = payload.commits.flatMap(({ added = [], modified = [], removed = [] }) => [
      ...added,
      ...modified,
      ...removed,
    ]);
    const changesConfig = branch === payload.repository.default_branch && paths.includes(CONFIG_PATH);
    const changesSpecs =
      goalOfBranch(branch) === undefined && paths.some((path) => path.startsWith(`${SPECS_FOLDER}/`));
    if (changesConfig || changesSpecs) name(payload, "open-items");
  });
}

function isTracked({ labels = [], body }: Issue): boolean {
  return labels.some((label) => label?.name.toLowerCase().startsWith(LABEL.tracked)) || startsWithRecord(body ?? "");
}
