import { IMPLEMENTER_WORKFLOW, type Implementer, KEEP_LAYOUT } from "../names.ts";
import { ACTIONS, expression, indented, jobSettings, NAMES, type Setup, setUpSteps } from "./parts.ts";

/** A person's or an App's, since what `GITHUB_TOKEN` pushes starts no checks. */
export const AGENT_TOKEN = "AGENT_TOKEN";
export const AGENT_KEYS = { claude: "ANTHROPIC_API_KEY", codex: "OPENAI_API_KEY" } as const;

type HandOff = Setup & { readonly baseBranch: string };

const secret = (name: string) => `${expression(`secrets.${name}`)} # zizmor: ignore[secrets-outside-env]`;
const TASK_FILE = `${expression("runner.temp")}/task.md`;
const API = "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY";

/** Only someone who may run workflows can dispatch one, so whichever bot did so is let through. */
const AGENT_STEPS = {
  claude: `      - uses: ${ACTIONS.claude}
        with:
          anthropic_api_key: ${secret(AGENT_KEYS.claude)}
          github_token: ${expression("github.token")}
          allowed_bots: ${expression("github.actor")}
          prompt: Do the task that is described in ${TASK_FILE}.
          claude_args: --allowedTools Bash,Edit,Write,Read,Glob,Grep
`,
  codex: `      - uses: ${ACTIONS.codex}
        with:
          openai-api-key: ${secret(AGENT_KEYS.codex)}
          allow-bot-users: ${expression("github.actor")}
          prompt-file: ${TASK_FILE}
          sandbox: danger-full-access # Tests need the network, and caches outside the checkout
`,
};

export function implementerWorkflows(implementer: Implementer, handOff: HandOff): { [name: string]: string } {
  if (implementer !== "copilot") return { [IMPLEMENTER_WORKFLOW]: onOurRunner(implementer, handOff) };
  return { [IMPLEMENTER_WORKFLOW]: assigning(handOff), "copilot-setup-steps.yml": copilotSetUp(handOff) };
}

function heading(comment: string, { baseBranch }: HandOff): string {
  return `# ${comment}
${KEEP_LAYOUT}name: ${NAMES.implementer}
run-name: Task ${expression("inputs.issue")}

on:
  workflow_dispatch:
    inputs:
      issue:
        description: The task's issue.
        required: true
      pull:
        description: The pull request to mend, after a failed attempt.
      advice:
        description: What fails there, and what to try.

permissions: {}

concurrency:
  group: throughline-implementer-${expression("inputs.issue")}

env:
  ISSUE: ${expression("inputs.issue")}
  PULL: ${expression("inputs.pull")}
  ADVICE: ${expression("inputs.advice")}
${indented({ BASE: baseBranch }, 2)}
`;
}

/** The agent runs what it likes, so the token that can push is in another job, which runs nothing of the agent's. */
function onOurRunner(agent: keyof typeof AGENT_STEPS, handOff: HandOff): string {
  const { job } = handOff;
  const ref = expression("inputs.pull && format('refs/pull/{0}/head', inputs.pull) || env.BASE");
  return `${heading("An agent works on a task with a token that only reads. A second job pushes what it has changed.", handOff)}jobs:
  work:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
      issues: read # The task
    outputs:
      start: ${expression("steps.task.outputs.start")}
${jobSettings(job)}    steps:
${setUpSteps(job, { ref })}      - id: task
        working-directory: .
        env:
          GH_TOKEN: ${expression("github.token")}
        run: |
          {
            echo "Do this task in the working tree, with its tests, and run them. Do not push, or open a pull request."
            gh api "${API}/issues/$ISSUE" --jq '"\\n# " + .title + "\\n\\n" + .body'
            if [ -n "$ADVICE" ]; then printf '\\n# The last attempt, which is checked out\\n\\n%s\\n' "$ADVICE"; fi
          } > "$RUNNER_TEMP/task.md"
          git add --all
          { echo "start=$(git rev-parse HEAD)"; echo "tree=$(git write-tree)"; } >> "$GITHUB_OUTPUT"
          git reset --quiet
${AGENT_STEPS[agent]}${job.variables ? indented({ env: job.variables }, 8) : ""}      - working-directory: .
        env:
          TREE: ${expression("steps.task.outputs.tree")}
        run: |
          git add --all
          git diff --cached --binary "$TREE" > "$RUNNER_TEMP/change.patch"
          [ -s "$RUNNER_TEMP/change.patch" ] || { echo "::error::The agent changed nothing."; exit 1; }
      - uses: ${ACTIONS.upload}
        with:
          name: change
          path: ${expression("runner.temp")}/change.patch
          overwrite: true

  deliver:
    needs: work
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: read
    steps:
      - uses: ${ACTIONS.checkout}
        with:
          ref: ${expression("needs.work.outputs.start")}
          persist-credentials: false
      - uses: ${ACTIONS.download}
        with:
          name: change
          path: ${expression("runner.temp")}
      - env:
          GH_TOKEN: ${secret(AGENT_TOKEN)}
        run: |
          title=$(gh api "${API}/issues/$ISSUE" --jq .title)
          branch="task-$ISSUE-$GITHUB_RUN_ID"
          if [ -n "$PULL" ]; then branch=$(gh api "${API}/pulls/$PULL" --jq .head.ref); fi
          git apply --cached "$RUNNER_TEMP/change.patch"
          git -c user.name=${agent} -c user.email=${agent}@example.invalid commit --quiet --message "$title"
          git -c "http.extraHeader=Authorization: basic $(printf 'x-access-token:%s' "$GH_TOKEN" | base64 -w0)" \\
            push "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "HEAD:refs/heads/$branch"
          if [ -z "$PULL" ]; then
            gh api "${API}/pulls" --silent -f title="$title" -f head="$branch" -f base="$BASE" -f body="Closes #$ISSUE"
          fi
`;
}

/** The advice is posted as a person, so it is indented as code, where no line of it is a command or a mention. */
function assigning(handOff: HandOff): string {
  return `${heading("Hands a task to Copilot, which takes one only from a person's token.", handOff)}jobs:
  assign:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - env:
          GH_TOKEN: ${secret(AGENT_TOKEN)}
        run: |
          if [ -n "$PULL" ]; then
            advice=$(printf '%s\\n' "$ADVICE" | tr -d '\\r' | sed 's/^/    /')
            gh api "${API}/issues/$PULL/comments" --silent \\
              -f body="$(printf '@copilot This is not proved yet. Please mend it:\\n\\n%s' "$advice")"
          else
            gh api "${API}/issues/$ISSUE/assignees" --jq '.assignees[].login' \\
              -f 'assignees[]=copilot-swe-agent[bot]' -f "agent_assignment[base_branch]=$BASE" | grep -qi copilot ||
              { echo "::error::Copilot was not assigned. ${AGENT_TOKEN} must be the token of a person who may use it here."; exit 1; }
          fi
`;
}

/** Copilot reads only the steps and the services of this job, and finds it by its name. */
function copilotSetUp({ job }: HandOff): string {
  const { strategy, services } = job.settings as { strategy?: { matrix: { include: object[] } }; services?: unknown };
  const leg = new Map(Object.entries(strategy?.matrix.include[0] ?? {}));
  const text = `${jobSettings({ ...job, settings: { services } })}    steps:\n${setUpSteps(job)}`;
  return `# Installs what the tests need, before Copilot starts on a task.
${KEEP_LAYOUT}name: Copilot set-up

on:
  workflow_dispatch:

permissions: {}

jobs:
  copilot-setup-steps:
    runs-on: ubuntu-latest
    permissions:
      contents: read
${text.replace(/\bmatrix\.([\w-]+)/g, (_, key) => `fromJSON('${JSON.stringify(leg.get(key) ?? "")}')`)}`;
}
