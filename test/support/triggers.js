import { data, Evaluator, Lexer, Parser } from "@actions/expressions";
import picomatch from "picomatch";

const ACTIONS_BOT_ID = 41_898_282;
const DEFAULT_TYPES = { pull_request: ["opened", "synchronize", "reopened"] };

/** Whether GitHub starts a run of a workflow for an event. What `GITHUB_TOKEN` does starts none but a dispatch. */
export function triggers({ on }, file, name, payload) {
  if (!(name in on)) return false;
  if (name === "workflow_dispatch") return payload.workflow.endsWith(`/${file}`);
  if (payload.sender?.id === ACTIONS_BOT_ID) return false;
  const { types = DEFAULT_TYPES[name], workflows, branches, paths } = on[name] ?? {};
  if (types && !types.includes(payload.action)) return false;
  if (name === "workflow_run") return workflows.includes(payload.workflow_run.name);
  if (name !== "push") return true;
  const changed = payload.commits.flatMap(({ added, modified, removed }) => [...added, ...modified, ...removed]);
  return (
    branches.includes(payload.ref.replace("refs/heads/", "")) &&
    changed.some((path) => picomatch.isMatch(path, paths, { dot: true }))
  );
}

/** Whether a job's `if` holds, by GitHub's own evaluator. */
export function startsRunner(job, name, event) {
  const github = { event_name: name, event, ref_name: event.ref?.replace("refs/heads/", "") };
  const context = JSON.parse(JSON.stringify({ github, inputs: event.inputs ?? {} }), data.reviver);
  const { tokens } = new Lexer(`!!(${job.if.replace("cancelled()", "false")})`).lex();
  return new Evaluator(new Parser(tokens, ["github", "inputs"], []).parse(), context).evaluate().value;
}
