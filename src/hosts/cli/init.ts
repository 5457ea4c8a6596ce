import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { glob } from "tinyglobby";
import { z } from "zod";
import { DEFAULT_CONFIG, readConfig } from "../../config/read.ts";
import { CONFIG_PATH, configSchema } from "../../config/schema.ts";
import { UserError } from "../../core/errors.ts";
import { valueIn } from "../../core/problem.ts";
import { isWithin } from "../../ecosystems/folders.ts";
import { type Package, packagesOf } from "../../ecosystems/packages.ts";
import { CHECK_NAME } from "../../github/query.ts";
import { defaultBranchOf, rootOf, workingTree } from "../../runner/local-repo.ts";
import { actionFiles } from "../setup/action-files.ts";
import { checksJobOf } from "../setup/checks-job.ts";
import { type Lock, readLock } from "../setup/lock.ts";
import { mergeEdits } from "../setup/merge-edits.ts";
import {
  ACTION_FOLDER,
  BOT_WORKFLOW,
  KEEP_LAYOUT,
  KEY_NAMES,
  LOCK_PATH,
  RELAY_WORKFLOW,
  SCHEMA_PATH,
  WORKFLOWS_FOLDER,
} from "../setup/names.ts";
import { botWorkflow, checksWorkflow, relayWorkflow } from "../setup/workflows.ts";
import { EXIT, type ExitCode } from "./exit-codes.ts";

type Options = { provider?: string; action?: string; app?: boolean };

export async function init(options: Options): Promise<ExitCode> {
  const root = await rootOf(".");
  const repo = workingTree(root);
  const earlier = await readLock(repo);
  const {
    provider = earlier?.provider ?? "anthropic",
    action = earlier?.action,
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
  const workflows = {
    // Whoever names another workflow in the config has moved the checks step into it.
    ...(config.checks.workflow === DEFAULT_CONFIG.checks.workflow && {
      [config.checks.workflow]: checksWorkflow(setup),
    }),
    ...(!isForApp && { [RELAY_WORKFLOW]: relayWorkflow(), [BOT_WORKFLOW]: botWorkflow(setup) }),
  };

  const lock: Lock = { format: 1, provider, action, isForApp, workflows: {} };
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
  await put(
    root,
    CONFIG_PATH,
    configText?.replace(/(?<=\$schema=throughline\/)\S+/, basename(SCHEMA_PATH)) ?? starterConfig(packages),
  );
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

function describeChecks(packages: readonly Package[]): string {
  const lines = packages.flatMap(({ path, commands: { lint, build, test } }) => {
    const commands = [lint, build, test].filter(Boolean).join(", ");
    return commands === "" ? [] : [`  ${path === "." ? "" : `${path}: `}${commands}`];
  });
  return lines.length > 0 ? `Checks:\n${lines.join("\n")}` : `No checks were found. Name them in ${CONFIG_PATH}.`;
}

function nextSteps(
  { provider, isForApp }: Lock,
  collisions: readonly string[],
  leftOver: readonly string[],
  branch: string,
): string[] {
  const key = KEY_NAMES[provider];
  const forAction = [
    ...(key
      ? [`Add the secret ${key}, under Settings → Secrets and variables → Actions, or with \`gh secret set ${key}\`.`]
      : []),
    ...(provider === "openai"
      ? ["Add the variable OPENAI_MODEL there too, and OPENAI_BASE_URL for a server other than OpenAI's."]
      : []),
    'Optional: turn on "Allow GitHub Actions to create and approve pull requests", under Settings → Actions → General.',
  ];
  return [
    ...collisions.map(
      (path) =>
        `Your edits to ${path} collide with this version, so it is unchanged. Take what you need from ${path}.new, and delete that.`,
    ),
    ...leftOver.map((name) => `Delete ${WORKFLOWS_FOLDER}/${name}, which this set-up no longer uses.`),
    "Run `throughline doctor`, which tries the checks.",
    `Commit .github, and push it to ${branch}.`,
    ...(isForApp ? ["Install the App on this repository."] : forAction),
    `Optional: require the check ${CHECK_NAME} on ${branch}.`,
    "Comment `/tl start` on an issue.",
  ];
}
