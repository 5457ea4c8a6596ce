import { stringify } from "yaml";
import { INCIDENT_LABEL, LABEL, URGENT_LABELS } from "../../../core/labels.ts";
import { API_VERSION } from "../../../github/client.ts";
import { SPECS_FOLDER } from "../../../spec/names.ts";
import { ACTION_FOLDER, BOT_WORKFLOW, KEEP_LAYOUT, KEY_NAMES, SWEEP_INTERVAL_MS, WORKFLOWS_FOLDER } from "../names.ts";
import { ACTIONS, allOf, anyOf, expression, holdsCommand, jobIf, NAMES, type Setup, usesOf } from "./parts.ts";

/** What the bot's job needs, and why. */
export const BOT_PERMISSIONS = {
  actions: "to read the evidence, and to start a run for another item or for the implementer",
  contents: "to commit specs to their own branches",
  issues: "to comment, label and create sub-issues",
  "pull-requests": "to open spec pull requests and post verdicts",
  statuses: "to set throughline/contract",
} as const;

/** What each provider reads besides its key, from the repository's variables. */
const SETTINGS: { readonly [provider: string]: readonly string[] | undefined } = {
  anthropic: ["ANTHROPIC_WORKSPACE_ID", "MODEL_TIMEOUT_SECONDS"],
  openai: ["OPENAI_MODEL", "OPENAI_BASE_URL", "MODEL_TIMEOUT_SECONDS"],
};

const PERMISSIONS = Object.entries(BOT_PERMISSIONS)
  .map(([scope, why]) => `      ${scope}: write # ${why}\n`)
  .join("");

const IS_FROM_HOME =
  "(github.event_name != 'workflow_dispatch' || github.ref_name == github.event.repository.default_branch)";

const MATTERS = allOf([
  "!cancelled()",
  IS_FROM_HOME,
  "github.event.workflow_run.conclusion != 'skipped'",
  anyOf([
    "!github.event.label",
    `startsWith(github.event.label.name, '${LABEL.tracked}')`,
    `contains(fromJSON('${JSON.stringify([INCIDENT_LABEL, ...URGENT_LABELS])}'), github.event.label.name)`,
  ]),
  anyOf([
    "!github.event.issue",
    `contains(join(github.event.issue.labels.*.name), '${LABEL.tracked}')`,
    `contains(github.event.issue.labels.*.name, '${INCIDENT_LABEL}')`,
    `github.event.label.name == '${LABEL.tracked}'`,
    "contains(github.event.issue.body, '<!-- throughline:')",
    holdsCommand("github.event.comment.body"),
  ]),
]);

export function botWorkflow({ provider, action, defaultBranch }: Setup, { hasImplementer = false } = {}): string {
  const key = KEY_NAMES[provider];
  const settings = (SETTINGS[provider] ?? []).map((name) => `          ${name}: ${expression(`vars.${name}`)}\n`);
  const checkout = `      - uses: ${ACTIONS.checkout}
        with:
          sparse-checkout: ${ACTION_FOLDER}
          persist-credentials: false
`;
  const pull = "github.event.workflow_run.pull_requests[0]";
  const ownPull = `(${pull}.base.repo.id == github.event.repository.id && ${pull}.number)`;
  const forksPull = "(github.event.workflow_run.head_repository.fork && github.event.workflow_run.display_title)";
  const item = `github.event.issue.number || inputs.item || ${ownPull} || ${forksPull} || github.run_id`;
  return `# The bot. It holds the secrets, runs only from the default branch, and never runs a pull request's code.
${KEEP_LAYOUT}name: Throughline

on: # zizmor: ignore[dangerous-triggers] Nothing from the finished run is executed; its evidence is read as data.
  issues:
    types: [edited, closed, reopened, labeled, unlabeled]
  issue_comment:
  workflow_run:
    workflows: [${[NAMES.checks, NAMES.relay, ...(hasImplementer ? [NAMES.implementer] : [])].join(", ")}]
    types: [completed]
  push:
    branches: ${stringify([defaultBranch], { collectionStyle: "flow", flowCollectionPadding: false }).trim()}
    paths: [${SPECS_FOLDER}/**, .github/throughline.yml, .github/throughline/**]
  workflow_call:
  workflow_dispatch:
    inputs:
      item:
        description: The number of an issue or a pull request. Leave it empty for a sweep.
      start:
        description: Start a goal on that issue.
        type: boolean
        default: false

permissions: {}

jobs:
  # The bot's job may give way to a newer one while it waits, and the label tells that one to start.
  label:
${jobIf(`inputs.start && ${IS_FROM_HOME}`)}    runs-on: ubuntu-latest
    timeout-minutes: 1
    permissions:
      issues: write # to label the issue
    steps:
      - run: >-
          curl --silent --show-error --fail --output /dev/null --header "Authorization: Bearer $TOKEN"
          --header "X-GitHub-Api-Version: ${API_VERSION}" --data '{"labels":["${LABEL.tracked}"]}'
          "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues/$ITEM/labels"
        env:
          TOKEN: ${expression("github.token")}
          ITEM: ${expression("inputs.item")}

  bot:
    needs: label
    # An issue that is not tracked starts no runner.
${jobIf(MATTERS)}    runs-on: ubuntu-latest
    timeout-minutes: 45
    # One pass at a time for each item. A waiting run may give way to a newer one, which reads the thread afresh.
    concurrency:
      group: throughline-${expression(item)}
      cancel-in-progress: false
    permissions:
${PERMISSIONS}    steps:
${action ? "" : checkout}      - uses: ${usesOf(action)}
        with:
          step: bot
          item: ${expression("inputs.item")}
          start: ${expression("inputs.start || false")}
        env:
          THROUGHLINE_PROVIDER: ${provider}
${settings.join("")}${key ? `          ${key}: ${expression(`secrets.${key}`)} # zizmor: ignore[secrets-outside-env]\n` : ""}`;
}

/** A sweep only looks, and starts runs, so it is given no secret. */
export function sweepWorkflow(): string {
  return `# Catches lost events and timers. It stands apart, since GitHub disables a workflow with a schedule after sixty quiet days.
${KEEP_LAYOUT}name: Throughline sweep

on:
  schedule:
    - cron: 23 */${SWEEP_INTERVAL_MS / 3_600_000} * * *

permissions: {}

jobs:
  sweep:
    uses: ./${WORKFLOWS_FOLDER}/${BOT_WORKFLOW}
    permissions:
${PERMISSIONS}`;
}
