export const BOT_WORKFLOW = "throughline.yml";
export const RELAY_WORKFLOW = "throughline-relay.yml";
export const WORKFLOWS_FOLDER = ".github/workflows";

export const ACTION_FOLDER = ".github/throughline/action";
export const SCHEMA_PATH = ".github/throughline/config.schema.json";
export const LOCK_PATH = ".github/throughline/init.lock";

export const SWEEP_INTERVAL_MS = 6 * 3_600_000;

export const KEY_NAMES: { readonly [provider: string]: string | undefined } = {
  anthropic: "ANTHROPIC_API_KEY",
  openai: "OPENAI_API_KEY",
};
