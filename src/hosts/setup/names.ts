export const BOT_WORKFLOW = "throughline.yml";
export const RELAY_WORKFLOW = "throughline-relay.yml";
export const SWEEP_WORKFLOW = "throughline-sweep.yml";
export const IMPLEMENTER_WORKFLOW = "throughline-implementer.yml";
export const WORKFLOWS_FOLDER = ".github/workflows";

export const ACTION_FOLDER = ".github/throughline/action";
/** It has no extension, so that no formatter takes it for a file of the project. */
export const SCHEMA_PATH = ".github/throughline/config-schema";
export const LOCK_PATH = ".github/throughline/init.lock";

/** Has Biome and Prettier leave the YAML document below it as it is, whatever style the project has chosen. */
export const KEEP_LAYOUT = "# biome-ignore-all format: generated\n# prettier-ignore\n---\n";

export const SWEEP_INTERVAL_MS = 6 * 3_600_000;

export const KEY_NAMES: { readonly [provider: string]: string | undefined } = {
  anthropic: "ANTHROPIC_API_KEY",
  openai: "OPENAI_API_KEY",
};

export const IMPLEMENTERS = ["claude", "codex", "copilot"] as const;
export type Implementer = (typeof IMPLEMENTERS)[number];
