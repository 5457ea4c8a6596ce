import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { configIn } from "../../config/read.ts";
import { CONFIG_PATH } from "../../config/schema.ts";
import { readMapping } from "../../config/yaml.ts";
import { describeProblem } from "../../core/problem.ts";
import type { Repo } from "../../core/repo.ts";
import { OVERRIDES_FOLDER } from "../../core/role.ts";
import { EVIDENCE_ARTIFACT } from "../../evidence/evidence.ts";
import { shippedFiles } from "../../model/shipped.ts";
import { git } from "../../runner/git.ts";
import { actionFiles } from "./action-files.ts";
import type { Lock } from "./lock.ts";
import { ACTION_FOLDER, BOT_WORKFLOW, KEY_NAMES, RELAY_WORKFLOW, SWEEP_WORKFLOW, WORKFLOWS_FOLDER } from "./names.ts";
import { BOT_PERMISSIONS } from "./workflows/bot.ts";

export type Finding = { readonly fault: string; readonly remedy: string; readonly isAdvice?: boolean };

const RUN_INIT = "Run `throughline init`.";

const values = z.record(z.string(), z.unknown()).catch({});
const permissions = z.union([z.string(), z.record(z.string(), z.string())]).optional();
const workflowSchema = z.object({
  name: z.string().optional(),
  on: z.unknown(),
  permissions,
  jobs: z.record(
    z.string(),
    z.object({
      permissions,
      env: values,
      steps: z.array(z.looseObject({ uses: z.string().optional(), with: values, env: values })).default([]),
    }),
  ),
});

type Workflow = z.infer<typeof workflowSchema> & { readonly path: string; readonly text: string };

/** What is wrong with the files of a set-up. */
export async function diagnoseFiles(root: string, repo: Repo, lock: Lock | undefined): Promise<Finding[]> {
  const { value: config, problems } = await configIn(repo);
  const findings: Finding[] = problems.map((problem) => ({
    fault: describeProblem(CONFIG_PATH, problem),
    remedy: "Mend that line.",
  }));
  if (!config) return findings;

  const load = async (name: string): Promise<Workflow | undefined> => {
    const path = `${WORKFLOWS_FOLDER}/${name}`;
    const text = await repo.read(path);
    const { value, problems } = readMapping(text ?? "");
    const workflow = workflowSchema.safeParse(value?.data).data;
    if (text === undefined) findings.push({ fault: `${path} is missing`, remedy: RUN_INIT });
    else if (!workflow)
      findings.push({
        fault: describeProblem(path, problems[0] ?? { message: "not a workflow" }),
        remedy: "Mend it, or delete it and run `throughline init`.",
      });
    return workflow && { ...workflow, path, text: text ?? "" };
  };
  const checks = await load(config.checks.workflow);
  const [relay, bot] = lock?.isForApp ? [] : [await load(RELAY_WORKFLOW), await load(BOT_WORKFLOW)];
  if (bot) await load(SWEEP_WORKFLOW);
  const isCopied = [checks, bot].some((workflow) => workflow?.text.includes(`./${ACTION_FOLDER}`));
  return [
    ...findings,
    ...(checks ? checksFindings(checks) : []),
    ...(bot ? botFindings(bot, [checks, relay]) : []),
    ...(isCopied ? await copyFindings(root, repo, lock) : []),
    ...(await unusedSkills(repo)),
  ];
}

async function unusedSkills(repo: Repo): Promise<Finding[]> {
  const shipped = Object.keys(await shippedFiles()).map((path) => `${OVERRIDES_FOLDER}/${path}`);
  return (await repo.paths())
    .filter((path) => path.startsWith(`${OVERRIDES_FOLDER}/skills/`) && path.endsWith("/SKILL.md"))
    .filter((path) => !shipped.includes(path))
    .map((path) => ({ fault: `no step reads ${path}`, remedy: "Give it the name of a skill that ships." }));
}

function checksFindings(workflow: Workflow): Finding[] {
  const { path, text, on } = workflow;
  const job = jobWith(workflow, "checks");
  const granted = job?.permissions ?? workflow.permissions;
  return found([
    [!/"pull_request"/.test(JSON.stringify(on)), `${path} does not run on \`pull_request\``, "Add that trigger."],
    [!job, `${path} has no step with \`step: checks\``, "Add it in place of your test step."],
    [
      !text.includes(EVIDENCE_ARTIFACT),
      `${path} does not upload the evidence`,
      `Upload the step's \`evidence\` output as the artifact \`${EVIDENCE_ARTIFACT}\`.`,
    ],
    [
      granted === undefined || /write/.test(JSON.stringify(granted)),
      `${path} may run a pull request's code with a token that can write`,
      "Give its job only `contents: read`.",
    ],
    [
      /\bsecrets\.(?!GITHUB_TOKEN)/.test(JSON.stringify(job ?? "")),
      `${path} gives a secret to a pull request's code`,
      "Take it out of that job.",
    ],
  ]);
}

function botFindings(workflow: Workflow, sources: readonly (Workflow | undefined)[]): Finding[] {
  const { path } = workflow;
  const job = jobWith(workflow, "bot");
  if (!job)
    return [{ fault: `${path} has no step with \`step: bot\``, remedy: "Delete it and run `throughline init`." }];
  const granted = job.permissions ?? workflow.permissions;
  const on = values.parse(workflow.on);
  const heard = z.object({ workflows: z.array(z.string()) }).safeParse(on.workflow_run).data?.workflows ?? [];
  const environment = { ...job.env, ...job.steps.find((step) => step.with.step === "bot")?.env };
  const key = KEY_NAMES[String(environment.THROUGHLINE_PROVIDER)];
  type Row = Parameters<typeof found>[0][number];
  return found([
    ...Object.entries(BOT_PERMISSIONS).map(
      ([scope, why]): Row => [
        granted !== "write-all" && (typeof granted !== "object" || granted[scope] !== "write"),
        `${path} lacks the permission \`${scope}: write\``,
        `Add it: the bot needs it ${why}.`,
      ],
    ),
    ...["issues", "issue_comment", "workflow_dispatch"].map(
      (event): Row => [!(event in on), `${path} does not run on \`${event}\``, "Add that trigger."],
    ),
    ...sources.map(
      (source): Row => [
        !!source && !heard.includes(source.name ?? source.path),
        `${path} does not hear when "${source?.name}" ends`,
        "Add that name under `on.workflow_run.workflows`.",
      ],
    ),
    [
      Object.keys(on).some((event) => event.startsWith("pull_request")),
      `${path} runs on a pull request's events, with its secrets`,
      "Take that trigger out: the relay covers it.",
    ],
    [
      "schedule" in on,
      `${path} has a schedule, so sixty quiet days would disable all of it`,
      `Take that trigger out: ${SWEEP_WORKFLOW} has it.`,
    ],
    [
      !!key && !(key in environment),
      `${path} does not pass ${key} to the bot`,
      "Add it under the step's `env`, from `secrets`.",
    ],
  ]);
}

async function copyFindings(root: string, repo: Repo, lock: Lock | undefined): Promise<Finding[]> {
  const paths = await git(root, "ls-files", "--cached", "--others", "--exclude-standard", "--", ACTION_FOLDER);
  const files = await actionFiles(repo, lock ?? { provider: "rules", isForApp: false });
  for (const { path, text } of files.filter((file) => /\.(?:yml|mjs|json)$|tree-sitter/.test(file.path))) {
    const copy = await readFile(join(root, path), "utf8").catch(() => undefined);
    if (copy === undefined) return [{ fault: `${path} is missing`, remedy: RUN_INIT }];
    if (!paths.includes(path)) return [{ fault: `git ignores ${path}`, remedy: "Add it with `git add --force`." }];
    if (copy.replaceAll("\r\n", "\n") !== text)
      return [{ fault: `${ACTION_FOLDER} is another version than this one`, remedy: RUN_INIT, isAdvice: true }];
  }
  return [];
}

function jobWith({ jobs }: Workflow, step: string) {
  return Object.values(jobs).find(({ steps }) => steps.some((candidate) => candidate.with.step === step));
}

function found(rows: readonly [isWrong: boolean, fault: string, remedy: string][]): Finding[] {
  return rows.filter(([isWrong]) => isWrong).map(([, fault, remedy]) => ({ fault, remedy }));
}
