import { LABEL } from "../../../core/labels.ts";
import { PULL_ACTIONS } from "../../relevance.ts";
import { KEEP_LAYOUT } from "../names.ts";
import { allOf, anyOf, containsAny, holdsCommand, IS_OUR_PULL, jobIf, NAMED_FOR_A_FORK, NAMES } from "./parts.ts";

const PUSHES = ["opened", "reopened", "synchronize"];

/** The end of the checks wakes the bot after a push, unless they have a filter that may keep them from running. */
export function relayWorkflow({ areChecksFiltered = false } = {}): string {
  const isAction = (...actions: string[]) => `contains(fromJSON('${JSON.stringify(actions)}'), github.event.action)`;
  const body = "github.event.pull_request.body";
  const mayClose = allOf([containsAny(body, ["close", "fix", "resolve"]), containsAny(body, ["#", "GH-", "/issues/"])]);
  const matters = anyOf([
    isAction("checks_requested", "closed", "ready_for_review", ...(areChecksFiltered ? PUSHES : [])),
    "github.event.changes.base",
    `startsWith(github.event.label.name, '${LABEL.tracked}')`,
    holdsCommand("github.event.review.body"),
    allOf([isAction(...PUSHES, "submitted"), IS_OUR_PULL]),
    allOf([`(${isAction("opened", "reopened")} || github.event.changes.body)`, mayClose]),
  ]);
  return `# Does nothing. These events run a pull request's own copy of a workflow, so the bot listens for this one to end.
${KEEP_LAYOUT}name: ${NAMES.relay}
${NAMED_FOR_A_FORK}
on:
  pull_request:
    types: [${PULL_ACTIONS.join(", ")}]
  pull_request_review:
    types: [submitted]
  merge_group:

permissions: {}

jobs:
  relay:
    # An event that means nothing to the bot starts no runner.
${jobIf(matters)}    runs-on: ubuntu-latest
    timeout-minutes: 1
    steps:
      - run: exit 0
`;
}
