import { configIn, DEFAULT_CONFIG, type Environment } from "../config/read.ts";
import type { Config } from "../config/schema.ts";
import { UserError } from "../core/errors.ts";
import { tagsIn } from "../core/tags.ts";
import type { Evidence } from "../evidence/evidence.ts";
import { askedOfTheChecks } from "../spec/challenges.ts";
import { likelyCriteriaOf, type ReadIssue } from "../spec/likely-criteria.ts";
import { isPowerless } from "./fit-workflow.ts";
import { gatherEvidence } from "./gather.ts";
import { commitOf, git, gitWith } from "./git.ts";
import { repoAt } from "./local-repo.ts";
import type { Gathering } from "./trial.ts";

type CiRun = Pick<Gathering, "root" | "onProgress" | "onOutput"> & {
  /** The pull request's head. Without one, as on a push, there is no before run. */
  readonly head: string | undefined;
  /** The issues that the pull request closes. */
  readonly issues: readonly number[];
  readonly readIssue: ReadIssue;
  /** The file of the workflow that this runs in, and what bots have said on the pull request. */
  readonly workflow?: string;
  readBotComments?(): Promise<readonly string[] | undefined>;
  readonly environment: Environment;
  /** For fetching what a shallow clone lacks. */
  readonly token?: string;
};

/**
 * "After" is the test merge commit, and "before" its first parent: the base as it is now, not where the branch began.
 * Resolves to nothing where no contract applies and reports are turned off.
 */
export async function gatherInCi({
  root,
  head,
  issues,
  readIssue,
  environment,
  token,
  workflow,
  readBotComments,
  ...listeners
}: CiRun): Promise<Evidence | undefined> {
  const merge = await commitOf(root, "HEAD");
  const before = head === undefined ? merge : await firstParent(root, merge, head, token);
  // The bot reports a config that cannot be read, and holds the verdict until it is mended.
  const base = repoAt(root, before);
  const config = (await configIn(base, environment)).value ?? DEFAULT_CONFIG;
  const comments = await readBotComments?.();
  const asked = comments && askedOfTheChecks(comments);
  const likely = await likelyCriteriaOf(
    [...new Set([...issues, ...(await goalsInTags(root, before))])],
    base,
    readIssue,
    { withListed: config.pullReport !== "off" },
  );
  const criteria = [...(asked?.adopted ?? []), ...likely];
  const isWanted = criteria.length > 0 || config.pullReport !== "off";
  // In a job of the user's this step stands in for their tests, so those still run.
  if (!isWanted && config.checks.workflow === DEFAULT_CONFIG.checks.workflow) return undefined;
  const commits = { head: head ?? merge, before: isWanted ? before : merge };
  return gatherEvidence({
    root,
    where: "in-place",
    commits,
    config,
    criteria: criteria.length > 0 ? criteria : undefined,
    challenges: (await mayChallenge(root, workflow, config, environment)) ? asked?.challenges : undefined,
    ...listeners,
  });
}

/** A challenge is code from a model that has read strangers' text. It runs only in our own workflow, and on no runner of the user's. */
async function mayChallenge(
  root: string,
  workflow: string | undefined,
  config: Config,
  environment: Environment,
): Promise<boolean> {
  const own = DEFAULT_CONFIG.checks.workflow;
  const isOurs = workflow === own && config.checks.workflow === own && environment.RUNNER_ENVIRONMENT !== "self-hosted";
  const text = await repoAt(root, "HEAD").read(`.github/workflows/${own}`);
  return config.verdict.challenges && isOurs && isPowerless(text ?? "");
}

/** The keyword may be put into the body only after the checks have run, but the tags are there from the start. */
async function goalsInTags(root: string, before: string): Promise<number[]> {
  const added =
    (await git(root, "diff", "--unified=0", "--no-ext-diff", "-G", "[aA][cC][-_]?[0-9]", before, "HEAD")).match(
      /^\+.*/gm,
    ) ?? [];
  return added.flatMap(tagsIn).flatMap((tag) => (tag.includes(".") ? [Number(/\d+/.exec(tag)?.[0])] : []));
}

async function firstParent(root: string, merge: string, head: string, token: string | undefined): Promise<string> {
  const header = (await git(root, "cat-file", "commit", merge)).split("\n\n")[0] ?? "";
  const [first, second] = Array.from(header.matchAll(/^parent (\w+)$/gm), ([, sha]) => sha);
  if (first === undefined || second !== head) {
    throw new UserError("The checkout is not this pull request's merge commit. Give actions/checkout no `ref`.");
  }
  if (await commitOf(root, first).catch(() => undefined)) return first;

  const hasCredentials = await git(root, "config", "--get-regexp", "extraheader").catch(() => "");
  const authorization = `Authorization: basic ${Buffer.from(`x-access-token:${token}`).toString("base64")}`;
  const environment =
    token && !hasCredentials
      ? { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "http.extraheader", GIT_CONFIG_VALUE_0: authorization }
      : undefined;
  await gitWith({ environment }, root, "fetch", "--quiet", "--no-tags", "--depth=1", "origin", first).catch(() => {
    throw new UserError("The base commit is missing and cannot be fetched. Give actions/checkout `fetch-depth: 2`.");
  });
  return first;
}
