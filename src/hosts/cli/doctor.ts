import { configIn } from "../../config/read.ts";
import { CONFIG_PATH } from "../../config/schema.ts";
import { UserError } from "../../core/errors.ts";
import type { Repo } from "../../core/repo.ts";
import type { GitHub } from "../../github/client.ts";
import { defaultBranch, repoAt, tipOf } from "../../github/files.ts";
import { hasSecret, isBadToken, mayActionsOpenPulls, stateOfWorkflow } from "../../github/repository-settings.ts";
import { git } from "../../runner/git.ts";
import { rootOf, workingTree } from "../../runner/local-repo.ts";
import { originOnGitHub } from "../remote/origin.ts";
import { diagnoseFiles, type Finding } from "../setup/diagnose.ts";
import { diagnoseLive } from "../setup/live.ts";
import { type Lock, readLock } from "../setup/lock.ts";
import { WORKFLOWS_FOLDER } from "../setup/names.ts";
import { diagnoseByRunning } from "../setup/trial-run.ts";
import { EXIT, type ExitCode } from "./exit-codes.ts";
import { untilInterrupted } from "./interrupt.ts";

export async function doctor({ live = false }): Promise<ExitCode> {
  const root = await rootOf(".");
  const repo = workingTree(root);
  const lock = await readLock(repo);
  const github = await originOnGitHub(root);
  if (live && !github) throw new UserError("--live needs GITHUB_TOKEN or GH_TOKEN, and `origin` on GitHub.");
  const config = (await configIn(repo, process.env)).value;
  const onProgress = (step: string) => console.error(`Running ${step}`);
  const findings = [
    ...(await diagnoseFiles(root, repo, lock)),
    ...(await (github ? diagnoseGitHub(github, repo, lock) : uncommitted(root))),
    ...(config ? await untilInterrupted((signal) => diagnoseByRunning(root, config, { signal, onProgress })) : []),
    ...(live && github
      ? await untilInterrupted((signal) => diagnoseLive(github, { lock, config, signal, onProgress }))
      : []),
  ];

  for (const { fault, remedy, isAdvice } of findings)
    console.log(`${isAdvice ? "note " : "fault"}  ${fault}.\n       ${remedy.replaceAll("\n", "\n       ")}`);
  const isSound = findings.every(({ isAdvice }) => isAdvice);
  if (isSound) console.log("No fault was found.");
  if (!github)
    console.log("The settings on GitHub were not looked at. They are with GITHUB_TOKEN set and `origin` on GitHub.");
  return isSound ? EXIT.fine : EXIT.negative;
}

async function diagnoseGitHub(github: GitHub, local: Repo, lock: Lock | undefined): Promise<Finding[]> {
  const branch = await defaultBranch(github).catch((error) => (isBadToken(error) ? undefined : Promise.reject(error)));
  if (branch === undefined)
    return [
      {
        fault: `GITHUB_TOKEN cannot read ${github.at.owner}/${github.at.repo}`,
        remedy: "Use a token that can, or unset it.",
      },
    ];

  const findings: Finding[] = [];
  const remote = repoAt(github, branch);
  for (const path of [
    CONFIG_PATH,
    ...Object.keys(lock?.workflows ?? {}).map((name) => `${WORKFLOWS_FOLDER}/${name}`),
  ]) {
    const [here, there] = [await local.read(path), await remote.read(path)].map((text) =>
      text?.replaceAll("\r\n", "\n"),
    );
    if (here !== undefined && here !== there)
      findings.push({
        fault: `${path} on ${branch} is not the one here`,
        remedy: `Commit it and push it to ${branch}.`,
      });
  }
  const { baseBranch } = (await configIn(local)).value ?? {};
  if (baseBranch !== undefined && (await tipOf(github, baseBranch)) === undefined) {
    findings.push({
      fault: `\`baseBranch\` is ${baseBranch}, and there is no such branch`,
      remedy: "Push it, or mend the name.",
    });
  }
  const secrets = new Set<string>();
  for (const file of Object.keys(lock?.workflows ?? {})) {
    const text = (await local.read(`${WORKFLOWS_FOLDER}/${file}`)) ?? "";
    for (const [, name = ""] of text.matchAll(/\bsecrets\.(?!GITHUB_TOKEN)(\w+)/g)) secrets.add(name);
    const state = await stateOfWorkflow(github, file);
    if (state?.startsWith("disabled"))
      findings.push({
        fault: `${file} is disabled${state === "disabled_inactivity" ? ", after sixty quiet days" : ""}`,
        remedy: `Run \`gh workflow enable ${file}\`.`,
      });
  }
  for (const name of secrets) {
    const isSet = await hasSecret(github, name);
    if (isSet === undefined)
      findings.push({
        fault: `This token may not see whether ${name} is set`,
        remedy: "An admin's token can.",
        isAdvice: true,
      });
    if (isSet === false)
      findings.push({ fault: `The secret ${name} is not set`, remedy: `Run \`gh secret set ${name}\`.` });
  }
  if (!lock?.isForApp && (await mayActionsOpenPulls(github)) === false) {
    const remedy =
      'Turn on "Allow GitHub Actions to create and approve pull requests", or open each spec from the link that the bot posts.';
    findings.push({ fault: "Actions may not open pull requests here", remedy, isAdvice: true });
  }
  return findings;
}

async function uncommitted(root: string): Promise<Finding[]> {
  const changes = await git(root, "status", "--porcelain", "--untracked-files=all", "--", ".github/*throughline*");
  const remedy = "Commit .github, and push it to the default branch.";
  return changes === "" ? [] : [{ fault: "The set-up has changes that are not committed", remedy, isAdvice: true }];
}
