import { stringify } from "yaml";
import { INCIDENT_LABEL, LABEL } from "../../core/labels.ts";
import { EVIDENCE_ARTIFACT } from "../../evidence/evidence.ts";
import { SPECS_FOLDER } from "../../spec/names.ts";
import { PULL_ACTIONS } from "../relevance.ts";
import type { ChecksJob } from "./job.ts";
import { ACTION_FOLDER, KEEP_LAYOUT, KEY_NAMES, SWEEP_INTERVAL_MS } from "./names.ts";

/** Pinned by commit, since a tag can be moved. */
export const ACTIONS = {
  checkout: "actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2",
  upload: "actions/upload-artifact@b7c566a772e6b6bfb58ed0dc250532a479d7789f # v6.0.0",
} as const;

const CHECKS_NAME = "Throughline checks";
const RELAY_NAME = "Throughline relay";

/** What the bot's job needs, and why. */
export const BOT_PERMISSIONS = {
  actions: "to read the evidence, and to start a run for another item or for the implementer",
  contents: "to commit specs to their own branches",
  issues: "to comment, label and create sub-issues",
  "pull-requests": "to open spec pull requests and post verdicts",
  statuses: "to set throughline/contract",
} as const;

export type Setup = {
  readonly provider: string;
  /** A published copy of the Action, as `owner/repo@ref`. */
  readonly action?: string;
  readonly defaultBranch: string;
  readonly job: ChecksJob;
};

const expression = (text: string) => `\${{ ${text} }}`;

/** What each provider reads besides its key, from the repository's variables. */
const SETTINGS: { readonly [provider: string]: readonly string[] | undefined } = {
  anthropic: ["ANTHROPIC_WORKSPACE_ID", "MODEL_TIMEOUT_SECONDS"],
  openai: ["OPENAI_MODEL", "OPENAI_BASE_URL", "MODEL_TIMEOUT_SECONDS"],
};

export function checksWorkflow({ action, job }: Setup): string {
  const checkout = {
    uses: ACTIONS.checkout,
    with: { "fetch-depth": 2, "persist-credentials": false, ...job.checkout },
  };
  const settings = Object.values(job.settings).some((value) => value !== undefined) ? indented(job.settings, 4) : "";
  return `# Runs a pull request's code, and the change's tests without the change. It gets no secret and cannot write.
${KEEP_LAYOUT}name: ${CHECKS_NAME}

on:
  pull_request:
    paths-ignore: [${SPECS_FOLDER}/*/spec.md, ${SPECS_FOLDER}/*/plan.md, ${SPECS_FOLDER}/*/contract.md]

permissions:
  contents: read
  issues: read # The criteria, to measure tests against the functions that they name

concurrency:
  group: throughline-checks-${expression("github.event.pull_request.number")}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 60
${settings}    steps:
${indented([checkout, ...job.steps], 6)}      - id: throughline
        uses: ${usesOf(action)}
        with:
          step: checks
${job.variables ? indented({ env: job.variables }, 8) : ""}      - if: ${expression("!cancelled() && steps.throughline.outputs.evidence")}
        uses: ${ACTIONS.upload}
        with:
          name: ${EVIDENCE_ARTIFACT}
          path: ${expression("steps.throughline.outputs.evidence")}
          overwrite: true
`;
}

export function relayWorkflow(): string {
  return `# Does nothing. These events run a pull request's own copy of a workflow, so the bot listens for this one to end.
${KEEP_LAYOUT}name: ${RELAY_NAME}

on:
  pull_request:
    types: [${PULL_ACTIONS.join(", ")}]
  pull_request_review:
    types: [submitted]
  merge_group:

permissions: {}

jobs:
  relay:
    runs-on: ubuntu-latest
    timeout-minutes: 1
    steps:
      - run: exit 0
`;
}

export function botWorkflow({ provider, action, defaultBranch }: Setup): string {
  const key = KEY_NAMES[provider];
  const settings = (SETTINGS[provider] ?? []).map((name) => `          ${name}: ${expression(`vars.${name}`)}\n`);
  const permissions = Object.entries(BOT_PERMISSIONS).map(([scope, why]) => `      ${scope}: write # ${why}\n`);
  const checkout = `      - uses: ${ACTIONS.checkout}
        with:
          sparse-checkout: ${ACTION_FOLDER}
          persist-credentials: false
`;
  const pull = "github.event.workflow_run.pull_requests[0]";
  const ownPull = `(${pull}.base.repo.id == github.event.repository.id && ${pull}.number)`;
  const item = `github.event.issue.number || inputs.item || ${ownPull} || github.run_id`;
  return `# The bot. It holds the secrets, runs only from the default branch, and never runs a pull request's code.
${KEEP_LAYOUT}name: Throughline

on: # zizmor: ignore[dangerous-triggers] Nothing from the finished run is executed; its evidence is read as data.
  issues:
    types: [edited, closed, reopened, labeled, unlabeled]
  issue_comment:
  workflow_run:
    workflows: [${CHECKS_NAME}, ${RELAY_NAME}]
    types: [completed]
  push:
    branches: ${stringify([defaultBranch], { collectionStyle: "flow", flowCollectionPadding: false }).trim()}
    paths: [${SPECS_FOLDER}/**, .github/throughline.yml, .github/throughline/**]
  schedule:
    - cron: 23 */${SWEEP_INTERVAL_MS / 3_600_000} * * *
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
  bot:
    # An issue that is not tracked starts no runner.
    if: >-
      (github.event_name != 'workflow_dispatch' || github.ref_name == github.event.repository.default_branch)
      && (!github.event.issue
      || contains(join(github.event.issue.labels.*.name), '${LABEL.tracked}')
      || contains(github.event.issue.labels.*.name, '${INCIDENT_LABEL}')
      || github.event.label.name == '${LABEL.tracked}'
      || contains(github.event.issue.body, '<!-- throughline:')
      || contains(github.event.comment.body, '/tl')
      || contains(github.event.comment.body, '/throughline'))
    runs-on: ubuntu-latest
    timeout-minutes: 45
    # One pass at a time for each item. A waiting run may give way to a newer one, which reads the thread afresh.
    concurrency:
      group: throughline-${expression(item)}
      cancel-in-progress: false
    permissions:
${permissions.join("")}    steps:
${action ? "" : checkout}      - uses: ${usesOf(action)}
        with:
          step: bot
          item: ${expression("inputs.item")}
          start: ${expression("inputs.start || false")}
        env:
          THROUGHLINE_PROVIDER: ${provider}
${settings.join("")}${key ? `          ${key}: ${expression(`secrets.${key}`)} # zizmor: ignore[secrets-outside-env]\n` : ""}`;
}

function indented(value: unknown, spaces: number): string {
  return stringify(value, { lineWidth: 0, singleQuote: true, aliasDuplicateObjects: false })
    .replace(/uses: '(.* # .*)'/g, "uses: $1")
    .replace(/^(?=.)/gm, " ".repeat(spaces));
}

function usesOf(action: string | undefined): string {
  return action ? action.replace(/^([^/]+\/[^/]+)@/, "$1/action@") : `./${ACTION_FOLDER}`;
}
