import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { glob } from "tinyglobby";
import { z } from "zod";
import { readConfig } from "../../config/read.ts";
import { CONFIG_PATH, configSchema } from "../../config/schema.ts";
import { UserError } from "../../core/errors.ts";
import { valueIn } from "../../core/problem.ts";
import { isWithin } from "../../ecosystems/folders.ts";
import { type Package, packagesOf } from "../../ecosystems/packages.ts";
import { defaultBranchOf, rootOf, workingTree } from "../../runner/local-repo.ts";
import { actionFiles } from "../setup/action-files.ts";
import { checksJobOf } from "../setup/checks-job.ts";
import { type Lock, readLock } from "../setup/lock.ts";
import { mergeEdits } from "../setup/merge-edits.ts";
import {
  ACTION_FOLDER,
  IMPLEMENTER_WORKFLOW,
  type Implementer,
  KEEP_LAYOUT,
  LOCK_PATH,
  SCHEMA_PATH,
  WORKFLOWS_FOLDER,
} from "../setup/names.ts";
import { nextSteps } from "../setup/next-steps.ts";
import { workflowsFor } from "../setup/workflows/index.ts";
import { EXIT, type ExitCode } from "./exit-codes.ts";

type Options = { provider?: string; action?: string; app?: boolean; implementer?: Implementer };

export async function init(options: Options): Promise<ExitCode> {
  const root = await rootOf(".");
  const repo = workingTree(root);
  const earlier = await readLock(repo);
  const {
    provider = earlier?.provider ?? "anthropic",
    action = earlier?.action,
    implementer = earlier?.implementer,
    app: isForApp = earlier?.isForApp ?? false,
  } = options;
  if (action !== undefined && !/^[\w.-]+\/[\w./-]+@[\w./-]+$/.test(action))
    throw new UserError(`--action must read owner/repo@ref, not "${action}".`);

  const configText = await repo.read(CONFIG_PATH, { isNeeded: true });
  const config = valueIn(CONFIG_PATH, readConfig(configText));
  const project = { root, repo, base: repo, paths: await repo.paths(), edited: [] };
  const packages = await packagesOf(project, config.checks);
  const setup = {
    provider,
    action,
    defaultBranch: await defaultBranchOf(root),
    job: await checksJobOf(project, packages),
  };
  const settings =
    configText?.replace(/(?<=\$schema=throughline\/)\S+/, basename(SCHEMA_PATH)) ?? starterConfig(packages);
  const newConfig =
    options.implementer && config.implementer !== IMPLEMENTER_WORKFLOW ? withImplementer(settings) : settings;

  const lock: Lock = { format: 1, provider, action, isForApp, implementer, workflows: {} };
  const workflows = await workflowsFor(setup, lock, config, repo);
  const collisions: string[] = [];
  for (const [name, fresh] of Object.entries(workflows)) {
    const path = `${WORKFLOWS_FOLDER}/${name}`;
    const theirs = await repo.read(path, { isNeeded: true });
    const text =
      theirs === undefined
        ? fresh
        : await mergeEdits({ theirs, fresh, old: earlier?.workflows[name]?.join("\n") ?? "" });
    if (text === undefined) collisions.push(path);
    await put(root, text === undefined ? `${path}.new` : path, text ?? fresh);
    lock.workflows[name] = fresh.split("\n");
  }
  await put(root, CONFIG_PATH, newConfig);
  await put(
    root,
    SCHEMA_PATH,
    `${JSON.stringify(z.toJSONSchema(configSchema, { io: "input", target: "draft-7" }), undefined, 2)}\n`,
  );
  const copied = action === undefined ? await actionFiles(workingTree(root), lock) : [];
  for (const { path, text } of copied) await put(root, path, text);
  await removeOthers(root, [SCHEMA_PATH, ...copied.map(({ path }) => path)]);
  await put(root, LOCK_PATH, `${JSON.stringify(lock, undefined, 2)}\n`);

  const leftOver = Object.keys(earlier?.workflows ?? {}).filter((name) => !(name in workflows));
  console.log(
    `\n${describeChecks(packages)}\nSet-up: ${setup.job.source ? `taken from ${setup.job.source}` : "detected"}\n\nLeft to do:`,
  );
  for (const [index, step] of nextSteps(lock, collisions, leftOver, setup.defaultBranch).entries())
    console.log(`  ${index + 1}. ${step}`);
  return collisions.length > 0 ? EXIT.negative : EXIT.fine;
}

async function put(root: string, path: string, text: string): Promise<void> {
  const existing = await readFile(join(root, path), "utf8").catch(() => undefined);
  if (existing === text) return;
  await mkdir(dirname(join(root, path)), { recursive: true });
  await writeFile(join(root, path), text);
  console.log(`${existing === undefined ? "created" : "updated"}  ${path}`);
}

/** Takes away what an earlier set-up copied in, and this one does not. */
async function removeOthers(root: string, wanted: readonly string[]): Promise<void> {
  const options = { cwd: root, dot: true, onlyFiles: false, expandDirectories: false };
  for (const found of await glob(
    [ACTION_FOLDER, `${ACTION_FOLDER}/**`, `${dirname(SCHEMA_PATH)}/config?schema*`],
    options,
  )) {
    const path = found.replace(/\/$/, "");
    if (!wanted.some((kept) => isWithin(path, kept))) await rm(join(root, path), { recursive: true, force: true });
  }
}

function starterConfig(packages: readonly Package[]): string {
  const noRunner = `
# No test runner was found, so criteria can be met by a model's verified citations. Remove this once there is one.
${KEEP_LAYOUT}verdict:
  minimumEvidence: supported
`;
  return `# yaml-language-server: $schema=throughline/${basename(SCHEMA_PATH)}
# Every key is optional. Lint, build and test are detected unless they are given, as in:
#
# checks:
#   lint: make lint
#   test: { run: make test, reports: [junit.xml] }
${packages.some(({ commands }) => commands.test) ? "" : noRunner}`;
}

/** The rest of the file stays as it was typed. */
function withImplementer(config: string): string {
  const [line, end] = [`implementer: ${IMPLEMENTER_WORKFLOW}`, config.includes("\r\n") ? "\r\n" : "\n"];
  const existing = /(?<=^\uFEFF?)implementer *:.*/m;
  const text = existing.test(config) ? config.replace(existing, line) : `${config.trimEnd()}${end}${line}${end}`;
  if (readConfig(text).value?.implementer === IMPLEMENTER_WORKFLOW) return text;
  throw new UserError(`\`${line}\` cannot be added to ${CONFIG_PATH} as it is laid out. Add it, and run this again.`);
}

function describeChecks(packages: readonly Package[]): string {
  const lines = packages.flatMap(({ path, commands: { lint, build, test } }) => {
    const commands = [lint, build, test].filter(Boolean).join(", ");
    return commands === "" ? [] : [`  ${path === "." ? "" : `${path}: `}${commands}`];
  });
  return lines.length > 0 ? `Checks:\n${lines.join("\n")}` : `No checks were found. Name them in ${CONFIG_PATH}.`;
}
