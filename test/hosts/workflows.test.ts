import { expect, test } from "vitest";
import { parse } from "yaml";
import { DEFAULT_CONFIG } from "../../src/config/read.ts";
import { workflowsFor } from "../../src/hosts/setup/workflows/index.ts";
import { startsRunner, triggers } from "../support/triggers.js";

const SETUP = { provider: "rules", defaultBranch: "main", job: { settings: {}, checkout: {}, steps: [] } };

/** The jobs that get a runner, also those that the end of another sets off. */
async function billedFor(name, payload, { config = DEFAULT_CONFIG, ownWorkflow = undefined } = {}) {
  const texts = await workflowsFor(SETUP, {}, config, { read: async () => ownWorkflow });
  const billed = [];
  const play = (event, details) => {
    for (const [file, workflow] of Object.entries(texts).map(([file, text]) => [file, parse(text)])) {
      if (!triggers(workflow, file, event, details)) continue;
      const jobs = Object.keys(workflow.jobs).filter((id) => startsRunner(workflow.jobs[id], event, details));
      billed.push(...jobs);
      const conclusion = jobs.length > 0 ? "success" : "skipped";
      play("workflow_run", { action: "completed", workflow_run: { name: workflow.name, conclusion } });
    }
  };
  play(name, { repository: { default_branch: "main" }, ...payload });
  return billed.join(" ");
}

const pull = (action, { ref = "work", body = "Closes #1", ...rest } = {}) => [
  "pull_request",
  { action, pull_request: { head: { ref }, body }, ...rest },
];
const review = (body, ref = "work") => ["pull_request_review", { ...pull("submitted", { ref })[1], review: { body } }];
const onGoal = (action, name) => ["issues", { action, issue: { labels: [{ name: "throughline" }] }, label: { name } }];
const SPEC = "throughline/spec-1";

test.each([
  ["a push", pull("synchronize"), "checks bot"],
  ["a push to a spec", pull("synchronize", { ref: SPEC }), "relay bot"],
  ["opening one that closes nothing", pull("opened", { body: null }), "checks bot"],
  ["opening one whose commit may be green from elsewhere", pull("opened"), "checks bot relay bot"],
  ["a new title", pull("edited", { changes: { title: { from: "x" } } }), ""],
  ["a new body", pull("edited", { body: "Fixes a typo", changes: { body: { from: "x" } } }), ""],
  ["a new body that closes an issue", pull("edited", { changes: { body: { from: "" } } }), "relay bot"],
  ["a new base", pull("edited", { changes: { base: { ref: { from: "x" } } } }), "relay bot"],
  ["another's label on a pull request", pull("labeled", { label: { name: "bug" } }), ""],
  ["ours", pull("unlabeled", { label: { name: "throughline:paused" } }), "relay bot"],
  ["a merge", pull("closed"), "relay bot"],
  ["a review", review("Fine"), ""],
  ["a review with a command", review("/tl verify"), "relay bot"],
  ["a review of a spec", review("Shorter", SPEC), "relay bot"],
  ["a merge group", ["merge_group", { action: "checks_requested" }], "relay bot"],
  ["another's label on a goal", onGoal("labeled", "bug"), ""],
  ["an urgent one", onGoal("labeled", "P0"), "bot"],
  [
    "a start",
    ["workflow_dispatch", { workflow: "/throughline.yml", ref: "main", inputs: { start: true } }],
    "label bot",
  ],
])("%s starts these jobs", async (_, [name, payload], jobs) => {
  expect(await billedFor(name, payload)).toBe(jobs);
});

test.each([
  ["on: [pull_request]", ""],
  ["on: { pull_request: { paths: [src/**] } }", "relay bot"],
])("a push is relayed only if the user's own checks may not run (%s)", async (ownWorkflow, jobs) => {
  const config = { ...DEFAULT_CONFIG, checks: { ...DEFAULT_CONFIG.checks, workflow: "ci.yml" } };
  expect(await billedFor(...pull("synchronize"), { config, ownWorkflow })).toBe(jobs);
});
