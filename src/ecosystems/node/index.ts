import type { Ecosystem } from "../ecosystem.ts";
import { installBaseVersions } from "./base-versions.ts";
import { detect } from "./detect.ts";
import { follow, isLinter } from "./follow.ts";
import { hiddenRunner } from "./hidden-runner.ts";
import { activate, installed } from "./installed.ts";
import { readJest } from "./jest-report.ts";
import { language } from "./language.ts";
import { readManifest } from "./manifest.ts";
import { setUp } from "./set-up.ts";

export const node: Ecosystem = {
  language,
  manifests: /^package\.json$/,
  detect,
  follow,
  hiddenRunner,
  reportFormats: [{ recognizes: (text) => text.trimStart().startsWith("{"), read: readJest }],
  isLinter,
  outputs: /(?:^|\/)\.(?:turbo|nx|next\/cache)$/,
  installed,
  activate,
  installBaseVersions,
  runnerSettings: ["**/{vite,vitest,jest,ava}.{config,workspace}.*", "**/{.mocharc.*,.taprc,.npmrc}"],
  settingsIn: { "package.json": checksIn },
  setUp,
};

/** The scripts that are checks, those that these name in turn, and the runners' own keys. */
function checksIn(text: string): unknown {
  const { scripts, jest, mocha, ava, tap } = readManifest(text);
  const held = new Set(
    Object.keys(scripts).filter((name) => /^(?:pre|post)?(?:lint|build|compile|prepare|tests?|unit)\b/.test(name)),
  );
  for (const name of held) {
    for (const word of scripts[name]?.split(/[\s"']+/) ?? []) if (Object.hasOwn(scripts, word)) held.add(word);
  }
  return [[...held].sort().map((name) => [name, scripts[name]]), jest, mocha, ava, tap];
}
