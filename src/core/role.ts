export const TIERS = ["frugal", "standard", "frontier"] as const;

export type Tier = (typeof TIERS)[number];

/** A point of view that is brought to bear on the tasks in its domains. */
export type RoleAgent = {
  readonly name: string;
  readonly tier: Tier;
  readonly domain: readonly string[];
  readonly description: string;
  readonly body: string;
};

/** Where a repository adds skills and roles, or replaces ours by name. */
export const OVERRIDES_FOLDER = ".github/throughline";

export function rolePath(name: string): string {
  return `${OVERRIDES_FOLDER}/role-agents/${name}/AGENT.md`;
}

/** This goes into schemas too, and llama.cpp drops a whole grammar over a `\d`. */
export const KEBAB_CASE = /^[a-z0-9]+(?:-[a-z0-9]+)*$/;

export function roleBranch(issue: number): string {
  return `throughline/role-${issue}`;
}

export function isRoleBranch(branch: string): boolean {
  return /^throughline\/role-\d+$/.test(branch);
}

/** Whether a file is the config, a skill or a role. */
export function holdsRules(path: string): boolean {
  return path.startsWith(OVERRIDES_FOLDER);
}
