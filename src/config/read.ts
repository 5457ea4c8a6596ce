import { distance } from "fastest-levenshtein";
import { UserError } from "../core/errors.ts";
import type { Problem, Reading } from "../core/problem.ts";
import type { Repo } from "../core/repo.ts";
import { CONFIG_PATH, type Config, configSchema, SETTINGS, type Setting } from "./schema.ts";
import { isMapping, type Mapping, readMapping } from "./yaml.ts";

export type Environment = { readonly [name: string]: string | undefined };

type Entry = { readonly path: readonly string[]; readonly value: unknown };

export const DEFAULT_CONFIG: Config = configSchema.parse({});

/** A file that is there and cannot be read is never taken for no file, whose defaults may ask for less. */
export async function configIn(repo: Repo, environment: Environment = {}): Promise<Reading<Config>> {
  return readConfig(await repo.read(CONFIG_PATH, { isNeeded: true }), environment);
}

/** A bad value or an unknown key is a warning and leaves the default. Only a file that is not YAML has no value. */
export function readConfig(text: string | undefined, environment: Environment = {}): Reading<Config> {
  const { value: file, problems } = readMapping(text ?? "");
  if (!file) return { value: undefined, problems };

  const entries: Entry[] = [];
  const warnings: Problem[] = [];
  for (const entry of entriesOf(file.data, [])) {
    const warning = warningFor(entry, file);
    if (warning) warnings.push(warning);
    else entries.push(entry);
  }
  return { value: configSchema.parse(nest([...entries, ...overridesIn(environment)])), problems: warnings };
}

function entriesOf(data: Mapping["data"], parent: readonly string[]): Entry[] {
  return Object.entries(data).flatMap(([key, value]) => {
    const path = [...parent, key];
    if (value === null && (isSection(path) || settingAt(path))) return [];
    if (key === "requireContract" && typeof value === "boolean") return [{ path: [key, "enabled"], value }];
    if (isSection(path) && isMapping(value)) return entriesOf(value, path);
    const setting = settingAt(path);
    return [{ path, value: setting ? asTyped(value, setting) : value }];
  });
}

function warningFor({ path, value }: Entry, file: Mapping): Problem | undefined {
  const key = path.join(".");
  const line = file.lineOf(path);
  if (isSection(path)) return { message: `\`${key}\` must hold keys of its own; using the defaults`, line };
  const setting = settingAt(path);
  if (!setting) return { message: `unknown key \`${key}\`${suggestionFor(path)}`, line };
  const fault = faultIn(value, setting);
  return fault
    ? { message: `\`${key}\` cannot be ${JSON.stringify(value)} (${fault}); using the default`, line }
    : undefined;
}

function overridesIn(environment: Environment): Entry[] {
  return SETTINGS.flatMap((setting) => {
    const text = environment[setting.variable];
    if (!text) return [];
    const value = asTyped(text, setting);
    const fault = faultIn(value, setting);
    if (fault) throw new UserError(`${setting.variable} cannot be "${text}" (${fault}).`);
    return [{ path: setting.path, value }];
  });
}

/** A number or a truth value in quotes, or from the environment, is still one. */
function asTyped(value: unknown, { schema }: Setting): unknown {
  if (typeof value !== "string" || schema.safeParse(value).success) return value;
  if (/^(?:true|false)$/i.test(value.trim())) return value.trim().toLowerCase() === "true";
  return /^\d*\.?\d+$/.test(value.trim()) ? Number(value) : value;
}

function faultIn(value: unknown, { schema }: Setting): string | undefined {
  const issue = schema.safeParse(value).error?.issues[0];
  if (issue?.code === "invalid_union") return `expected: ${schema.description?.split(". ")[0]?.replace(/\.$/, "")}`;
  return issue?.message.replace(/^(?:Invalid input|Too \w+): /, "");
}

function suggestionFor(path: readonly string[]): string {
  const key = path.join(".").toLowerCase();
  const known = SETTINGS.flatMap((setting) => [setting.path.join("."), ...setting.path.slice(0, -1)]);
  const near = known.find((name) => distance(name.toLowerCase(), key) <= 2 || name.toLowerCase().endsWith(`.${key}`));
  if (near === undefined) return "";
  return near === path.join(".") ? "; write it as nested keys" : `; did you mean \`${near}\`?`;
}

function settingAt(path: readonly string[]): Setting | undefined {
  return SETTINGS.find((setting) => setting.path.join("\n") === path.join("\n"));
}

function isSection(path: readonly string[]): boolean {
  return path.length === 1 && SETTINGS.some((setting) => setting.path.length > 1 && setting.path[0] === path[0]);
}

function nest(entries: readonly Entry[]): object {
  const root: { [key: string]: unknown } = {};
  for (const { path, value } of entries) {
    const [section = "", key] = path;
    root[section] = key === undefined ? value : Object.assign(root[section] ?? {}, { [key]: value });
  }
  return root;
}
