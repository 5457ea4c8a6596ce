import { EVIDENCE_ARTIFACT } from "../../../evidence/evidence.ts";
import { KEEP_LAYOUT } from "../names.ts";
import {
  ACTIONS,
  expression,
  IS_OUR_PULL,
  indented,
  jobIf,
  jobSettings,
  NAMED_FOR_A_FORK,
  NAMES,
  type Setup,
  setUpSteps,
  usesOf,
} from "./parts.ts";

export function checksWorkflow({ action, job }: Setup): string {
  return `# Runs a pull request's code, and the change's tests without the change. It gets no secret and cannot write.
${KEEP_LAYOUT}name: ${NAMES.checks}
${NAMED_FOR_A_FORK}
on:
  pull_request:

permissions:
  contents: read
  issues: read # The criteria, to measure tests against the functions that they name
  pull-requests: read # The issues that it is linked to, and the challenges to run

concurrency:
  group: throughline-checks-${expression("github.event.pull_request.number")}
  cancel-in-progress: true

jobs:
  checks:
${jobIf(`!${IS_OUR_PULL}`)}    runs-on: ubuntu-latest
    timeout-minutes: 60
${jobSettings(job)}    steps:
${setUpSteps(job, { "fetch-depth": 2 })}      - id: throughline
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
