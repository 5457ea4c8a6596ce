import { posix } from "node:path";
import { unescape as unescapeUri } from "node:querystring";
import type { Config } from "../config/schema.ts";
import { AXES } from "../core/axes.ts";
import { describeProblem, unreadable } from "../core/problem.ts";
import type { ToolRun } from "../evidence/evidence.ts";
import { readSarif, type SarifResult } from "../evidence/sarif.ts";
import { variablesOf } from "./run-step.ts";
import { withFreshFiles } from "./run-tests.ts";
import { runCommand, withShell } from "./shell.ts";
import type { Trial } from "./trial.ts";

const MAX_FINDINGS = 1_000;

/** A tool that writes SARIF has completed when that file is whole, whatever its exit code. Any other must exit with 0. */
export async function runAuditTools(trial: Trial, tools: Config["audit"]["tools"]): Promise<ToolRun[]> {
  const runs: ToolRun[] = [];
  const variables = variablesOf(
    [...trial.activations].flatMap(([{ path }, own]) => (path === "." ? own : [])),
    trial.root,
  );
  for (const axis of AXES) {
    const tool = tools[axis];
    if (!tool) continue;
    trial.onProgress(tool.run);
    const { exit, reports } = await withFreshFiles(tool.sarif, trial.root, () =>
      withShell(trial.shell, (shell) => runCommand(tool.run, shell, { cwd: trial.root, variables })),
    );
    const readings = reports.map(({ path, text }) => ({
      path,
      ...(typeof text === "string" ? readSarif(text) : unreadable(text.message)),
    }));
    const [problem] = readings.flatMap(({ path, problems }) => problems.map((found) => describeProblem(path, found)));
    const hasRun = readings.length > 0 && readings.every(({ value }) => value?.isFinished);
    const failure =
      tool.sarif.length === 0
        ? exit.failure
        : (problem ?? (hasRun ? undefined : `left no finished analysis in ${tool.sarif.join(", ")}`));
    const findings = readings
      .flatMap(({ value }) => value?.results ?? [])
      .flatMap((result) => findingFrom(result, trial));
    const majorFirst = findings.sort((a, b) => Number(b.isMajor) - Number(a.isMajor));
    runs.push({ axis, command: tool.run, failure, findings: majorFirst.slice(0, MAX_FINDINGS) });
  }
  return runs;
}

/** Tools name files from many roots, so a path is known by how it ends. */
function findingFrom(
  { rule, level, message, uri, line, isSettled }: SarifResult,
  { changes, root }: Trial,
): ToolRun["findings"] {
  if (isSettled || level === "none" || uri === undefined) return [];
  const named = posix
    .normalize(unescapeUri(uri.replace(/^file:\/*/, "/")).replaceAll("\\", "/"))
    .replace(`${root}/`, "");
  const path = changes.find(
    (change) => named === change.path || (named.startsWith("/") && named.endsWith(`/${change.path}`)),
  )?.path;
  return path === undefined
    ? []
    : [{ path, line, isMajor: level === "error", message: [rule, message].filter(Boolean).join(": ").slice(0, 500) }];
}
