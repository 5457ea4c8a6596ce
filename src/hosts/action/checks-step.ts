import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { endGroup, error, getInput, info, notice, setFailed, setOutput, startGroup, warning } from "@actions/core";
import { EVIDENCE_FILE, type Evidence, isBlocking, MAX_UNNOTICED, nameOf, UNNOTICED } from "../../evidence/evidence.ts";
import { botCommentsOn, issueReader, issuesLinkedTo } from "../../github/issue-texts.ts";
import { gatherInCi } from "../../runner/ci.ts";
import { notesOn } from "../../stages/verdict/blockers.ts";
import { brokenTestMarks } from "../../stages/verdict/marks.ts";
import { reportHeadline, reportText } from "../../stages/verdict/report-wording.ts";
import { issuesClosedBy } from "../../thread/closing.ts";
import { blocks, code, fence, list, md, table } from "../../thread/safe-text.ts";
import { ownWorkflow, readEvent, variable, writeSummary } from "./context.ts";

/** GitHub shows ten errors and ten warnings from a step. */
const MAX_ANNOTATIONS = 9;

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
  const access = baseUrl && token ? { baseUrl, token: async () => token } : undefined;
  const { number, body, head } = event.pull_request ?? {};
  const linked = access && number ? await issuesLinkedTo(access, { owner, repo }, number) : [];
  let isGrouping = false;
  const evidence = await gatherInCi({
    root: variable("GITHUB_WORKSPACE"),
    head: head?.sha,
    issues: [...issuesClosedBy(body ?? "", repository), ...linked],
    readIssue: access ? issueReader(access, { owner, repo }) : async () => undefined,
    workflow: ownWorkflow(),
    readBotComments: access && number ? () => botCommentsOn(access, { owner, repo }, number) : undefined,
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
  if (!evidence) return info("No contract applies and `pullReport` is off, so nothing was run.");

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

function annotate(evidence: Evidence): void {
  const { tests, tools, mutants } = evidence;
  for (const test of tests
    .filter(({ after, failsAtBase }) => after === "failed" && !failsAtBase)
    .slice(0, MAX_ANNOTATIONS)) {
    error(`${nameOf(test)} fails`, { file: test.file });
  }
  const warnings = [...brokenTestMarks(evidence), ...tools.flatMap(({ findings }) => findings)];
  for (const { path, line, message } of warnings.slice(0, MAX_ANNOTATIONS)) {
    warning(message, { file: path, startLine: line });
  }
  for (const { path, line, change } of mutants?.unnoticed.slice(0, MAX_UNNOTICED) ?? [])
    notice(change, { title: UNNOTICED, file: path, startLine: line });
}

function summaryOf(evidence: Evidence) {
  const { checks, counts } = evidence;
  return blocks(
    md`### ${reportHeadline(evidence)}`,
    md`${counts.passed} passed, ${counts.failed} failed, ${counts.skipped} skipped.`,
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
    reportText(evidence),
    list(notesOn(evidence, false)),
  );
}
