import { z } from "zod";
import type { Config } from "../config/schema.ts";
import type { Repo } from "../core/repo.ts";
import { CHECK_NAMES, type CheckName } from "../evidence/evidence.ts";

/** Where detected runners are told to report, relative to the checkout. */
const REPORT = ".throughline-report";

export type Command = {
  readonly name: CheckName;
  /** As the repository's people would type it. */
  readonly shown: string;
  readonly run: string;
  /** Globs for the files that it reports to. With none, its own output is read as the report. */
  readonly reports: readonly string[];
  readonly nodeOptions?: string;
};

const manifestSchema = z.object({ scripts: z.record(z.string(), z.string()) });

/** The configured commands, and for the rest, the scripts of `package.json`. */
export async function commandsFor(repo: Repo, checks: Config["checks"]): Promise<Command[]> {
  const scripts = scriptsIn(await repo.read("package.json"));
  return CHECK_NAMES.flatMap((name) => {
    const isScripted = scripts[name] !== undefined && !scripts[name].includes("no test specified");
    const configured = name === "test" ? checks.test?.run : checks[name];
    const run = configured ?? (isScripted ? (name === "test" ? "npm test" : `npm run ${name}`) : undefined);
    if (run === undefined) return [];
    const command = { name, shown: run, run, reports: name === "test" ? (checks.test?.reports ?? []) : [] };
    return [name === "test" && command.reports.length === 0 ? withReporter(command, scripts) : command];
  });
}

function withReporter(command: Command, scripts: { readonly [name: string]: string }): Command {
  const script = /^npm (?:run )?([\w:-]+)$/.exec(command.run)?.[1];
  const line = (script && scripts[script]) || command.run;
  if (/\bvitest\b[^&|;]*$/.test(line)) {
    const flags = `--reporter=default --reporter=junit --outputFile.junit=${REPORT}`;
    return { ...command, run: `${command.run}${script ? " --" : ""} ${flags}`, reports: [REPORT] };
  }
  if (/\b(?:node|tsx)\b[^&|;]*\s--test\b/.test(line)) {
    // Node's JUnit reporter names no files and loses a failing parent, so TAP it is. Each reporter needs a destination.
    const own = !line.includes("--test-reporter") ? " --test-reporter=spec" : "";
    const destination = line.includes("--test-reporter-destination") ? "" : " --test-reporter-destination=stdout";
    const nodeOptions = `--test-reporter=tap --test-reporter-destination=${REPORT}${own}${destination}`;
    return { ...command, nodeOptions, reports: [REPORT] };
  }
  return command;
}

function scriptsIn(manifest: string | undefined): { [name: string]: string } {
  try {
    return manifestSchema.parse(JSON.parse(manifest?.trim() ?? "")).scripts;
  } catch {
    return {};
  }
}
