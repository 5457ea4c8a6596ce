import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { endGroup, error, getInput, notice, setFailed, setOutput, startGroup, warning } from "@actions/core";
import {
  EVIDENCE_FILE,
  type Evidence,
  isBlocking,
  MAX_UNNOTICED,
  nameOf,
  redToGreen,
  UNNOTICED,
} from "../../evidence/evidence.ts";
import { issueReader } from "../../github/issue-texts.ts";
import { gatherInCi } from "../../runner/ci.ts";
import { issuesClosedBy } from "../../thread/closing.ts";
import { blocks, code, fence, list, md, table } from "../../thread/safe-text.ts";
import { readEvent, variable, writeSummary } from "./context.ts";

/** GitHub shows ten errors and ten warnings from a step. */
const MAX_ANNOTATIONS = 9;
const MAX_LISTED = 50;

/** Runs the pull request's code and writes the evidence file. It fails when the checks do, as a test step would. */
export async function checksStep(): Promise<void> {
  const event = await readEvent();
  if (event.name === "pull_request_target")
    throw new Error(
      "The checks step runs a pull request's code, so it refuses `pull_request_target`. Use `pull_request`.",
    );

  const repository = process.env.GITHUB_REPOSITORY ?? "";
  const [owner = "", repo = ""] = repository.split("/");
  const [baseUrl, token] = [process.env.GITHUB_API_URL, getInput("token")];
  let isGrouping = false;
  const evidence = await gatherInCi({
    root: variable("GITHUB_WORKSPACE"),
    head: event.pull_request?.head.sha,
    issues: issuesClosedBy(event.pull_request?.body ?? "", repository),
    readIssue:
      baseUrl && token ? issueReader({ baseUrl, token: async () => token }, { owner, repo }) : async () => undefined,
    token,
    environment: process.env,
    onOutput: (text) => void process.stdout.write(text),
    onProgress(step) {
      if (isGrouping) endGroup();
      startGroup(`Running ${step}`);
      isGrouping = true;
    },
  });
  if (isGrouping) endGroup();

  const path = join(variable("RUNNER_TEMP"), "throughline", EVIDENCE_FILE);
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, JSON.stringify(evidence));
  const failures = evidence.checks.filter(isBlocking);
  setOutput("evidence", path);
  setOutput("passed", failures.length === 0);
  await writeSummary(summaryOf(evidence));
  annotate(evidence);
  if (failures.length > 0) setFailed(failures.map(({ command, reason }) => `${command} ${reason}`).join("\n"));
}

function annotate({ tests, tools, mutants }: Evidence): void {
  for (const test of tests
    .filter(({ after, failsAtBase }) => after === "failed" && !failsAtBase)
    .slice(0, MAX_ANNOTATIONS)) {
    error(`${nameOf(test)} fails`, { file: test.file });
  }
  for (const { path, line, message } of tools.flatMap(({ findings }) => findings).slice(0, MAX_ANNOTATIONS)) {
    warning(message, { file: path, startLine: line });
  }
  for (const { path, line, change } of mutants?.unnoticed.slice(0, MAX_UNNOTICED) ?? [])
    notice(change, { title: UNNOTICED, file: path, startLine: line });
}

function summaryOf(evidence: Evidence) {
  const { checks, counts } = evidence;
  const turned = redToGreen(evidence);
  return blocks(
    md`### ${counts.passed} passed, ${counts.failed} failed, ${counts.skipped} skipped`,
    table(
      ["Step", "Command", "Outcome"],
      checks.map(({ name, command, outcome, reason, failsAtBase }) => [
        name,
        code(command),
        `${reason || outcome}${failsAtBase ? ", as it does without this change" : ""}`,
      ]),
    ),
    ...checks.map(
      ({ remedy, failsAtBase }) =>
        !!remedy && !failsAtBase && blocks(md`**Next:** ${remedy.next}.`, !!remedy.config && fence(remedy.config)),
    ),
    list(evidence.gaps ?? []),
    turned.length > 0 &&
      blocks("These fail without the change, and pass with it:", list(turned.slice(0, MAX_LISTED).map(code))),
  );
}
