import { configIn, DEFAULT_CONFIG } from "../config/read.ts";
import { CONFIG_PATH, type Config } from "../config/schema.ts";
import { UserError } from "../core/errors.ts";
import { describeProblem } from "../core/problem.ts";
import type { Repo } from "../core/repo.ts";
import type { Base } from "../github/ensure-pull.ts";
import { defaultBranch, repoAt, tipOf } from "../github/files.ts";
import type { Host } from "./pass.ts";

export type Settings = {
  readonly config: Config;
  readonly warnings: readonly string[];
  /** Why no work may be done under these settings. The rest then holds the defaults. */
  readonly error: string | undefined;
  /** The default branch, which holds the config, skills and roles. */
  readonly home: Base & { readonly repo: Repo };
  readonly base: Base & { readonly repo: Repo };
};

export function settingsOnce(host: Host): () => Promise<Settings> {
  let settings: Promise<Settings> | undefined;
  return () => {
    settings ??= readSettings(host);
    return settings;
  };
}

/** The config comes from the default branch, so a pull request cannot change the rules that it is judged by. */
export async function readSettings({ github, environment }: Host): Promise<Settings> {
  const baseAt = (branch: string, commit: string) => ({ branch, commit, repo: repoAt(github, commit) });
  const branch = await defaultBranch(github);
  const commit = await tipOf(github, branch);
  if (commit === undefined)
    throw new UserError(`The branch \`${branch}\` has no commit yet. Push one, so that a spec has somewhere to go.`);
  const home = baseAt(branch, commit);
  const unusable = (error: string) => ({ config: DEFAULT_CONFIG, warnings: [], error, base: home, home });

  const reading = await configIn(home.repo, environment).catch((error) =>
    error instanceof UserError ? error : Promise.reject(error),
  );
  if (reading instanceof UserError) return unusable(reading.message);
  const config = reading.value;
  const warnings = reading.problems.map((problem) => describeProblem(CONFIG_PATH, problem));
  if (!config) return unusable(warnings.join("; "));

  const { baseBranch = branch } = config;
  if (baseBranch === branch) return { config, warnings, error: undefined, base: home, home };
  const tip = await tipOf(github, baseBranch);
  if (tip !== undefined) return { config, warnings, error: undefined, base: baseAt(baseBranch, tip), home };
  return {
    config,
    warnings,
    error: `${CONFIG_PATH}: \`baseBranch\` is \`${baseBranch}\`, and there is no such branch`,
    base: home,
    home,
  };
}
