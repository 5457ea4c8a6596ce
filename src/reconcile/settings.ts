import { configIn, DEFAULT_CONFIG, type Environment } from "../config/read.ts";
import { CONFIG_PATH } from "../config/schema.ts";
import { orFault, UserError } from "../core/errors.ts";
import { describeProblem } from "../core/problem.ts";
import { repoAt, tipOf } from "../github/files.ts";
import type { Snapshot } from "../github/snapshot.ts";
import type { Settings } from "./facts.ts";

const NO_BRANCH = { branch: "", commit: "", repo: { paths: async () => [], read: async () => undefined } };

/** The config comes from the default branch, so a pull request cannot change the rules that it is judged by. */
export function settingsOf(snapshot: Snapshot, environment: Environment): Promise<Settings> {
  return snapshot.once("settings", async () => {
    const { github } = snapshot;
    const tip = await snapshot.defaultBranch();
    const home = tip ? { ...tip, repo: repoAt(github, tip.commit) } : NO_BRANCH;
    const unusable = (error: string) => ({ config: DEFAULT_CONFIG, warnings: [], error, base: home, home });
    if (!tip) return unusable("The default branch has no commit yet. Push one, so that a spec has somewhere to go.");

    const reading = await orFault(configIn(home.repo, environment));
    if (reading instanceof UserError) return unusable(reading.message);
    const config = reading.value;
    const warnings = reading.problems.map((problem) => describeProblem(CONFIG_PATH, problem));
    if (!config) return unusable(warnings.join("; "));

    const { baseBranch: branch = home.branch } = config;
    const settings = { config, warnings, error: undefined, base: home, home };
    if (branch === home.branch) return settings;
    const commit = await tipOf(github, branch);
    return commit === undefined
      ? { ...settings, error: `${CONFIG_PATH}: \`baseBranch\` is \`${branch}\`, and there is no such branch` }
      : { ...settings, base: { branch, commit, repo: repoAt(github, commit) } };
  });
}
