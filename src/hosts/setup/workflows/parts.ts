import { stringify } from "yaml";
import type { ChecksJob } from "../job.ts";
import { ACTION_FOLDER } from "../names.ts";

/** Pinned by commit, since a tag can be moved. */
export const ACTIONS = {
  checkout: "actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2",
  upload: "actions/upload-artifact@b7c566a772e6b6bfb58ed0dc250532a479d7789f # v6.0.0",
  download: "actions/download-artifact@37930b1c2abaa49bbe596cd826c3c89aef350131 # v7.0.0",
  claude: "anthropics/claude-code-action@24dcd50c0568f0fc9e9211213a4fd2d9eb15c4e0 # v1.0.200",
  codex: "openai/codex-action@e0fdf01220eb9a88167c4898839d273e3f2609d1 # v1.8",
} as const;

/** The bot hears these workflows end, by name. */
export const NAMES = {
  checks: "Throughline checks",
  relay: "Throughline relay",
  implementer: "Throughline implementer",
} as const;

export type Setup = {
  readonly provider: string;
  /** A published copy of the Action, as `owner/repo@ref`. */
  readonly action?: string;
  readonly defaultBranch: string;
  readonly job: ChecksJob;
};

/** A pull request for a spec, an amendment or a role. It has no code to run. */
export const IS_OUR_PULL = anyOf(
  ["spec", "amend", "role"].map((kind) => `startsWith(github.event.pull_request.head.ref, 'throughline/${kind}-')`),
);

export function expression(text: string): string {
  return `\${{ ${text} }}`;
}

export function anyOf(conditions: readonly string[]): string {
  return `(${conditions.join("\n|| ")})`;
}

export function allOf(conditions: readonly string[]): string {
  return `(${conditions.join("\n&& ")})`;
}

export function containsAny(text: string, parts: readonly string[]): string {
  return anyOf(parts.map((part) => `contains(${text}, '${part}')`));
}

export function holdsCommand(body: string): string {
  return containsAny(body, ["/tl", "/throughline"]);
}

/** A job's `if`. A job that is skipped is not billed. */
export function jobIf(condition: string): string {
  return `    if: >-\n${condition.replace(/^/gm, "      ")}\n`;
}

/** The keys of the user's own job, such as its services. */
export function jobSettings({ settings }: ChecksJob): string {
  return Object.values(settings).some((value) => value !== undefined) ? indented(settings, 4) : "";
}

/** The checkout, and the steps that install what the tests need. */
export function setUpSteps(job: ChecksJob, checkout: ChecksJob["checkout"] = {}): string {
  const inputs = { ...checkout, "persist-credentials": false, ...job.checkout };
  return indented([{ uses: ACTIONS.checkout, with: inputs }, ...job.steps], 6);
}

export function indented(value: unknown, spaces: number): string {
  return stringify(value, { lineWidth: 0, singleQuote: true, aliasDuplicateObjects: false })
    .replace(/uses: '(.* # .*)'/g, "uses: $1")
    .replace(/^(?=.)/gm, " ".repeat(spaces));
}

export function usesOf(action: string | undefined): string {
  return action ? action.replace(/^([^/]+\/[^/]+)@/, "$1/action@") : `./${ACTION_FOLDER}`;
}

/** The end of a fork's run lists no pull request. Its title can tell the bot which, and that saves a job. */
export const NAMED_FOR_A_FORK = `# For a fork, this tells the bot which pull request the run was for.
run-name: ${expression("github.event.pull_request.head.repo.fork && github.event.pull_request.number || ''")}
`;
