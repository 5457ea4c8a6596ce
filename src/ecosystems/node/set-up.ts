import { posix } from "node:path";
import { readMapping } from "../../config/yaml.ts";
import type { Project, SetUp } from "../ecosystem.ts";
import { nearest, runIn } from "../folders.ts";
import { LOCK_FILES, managerOf } from "./manager.ts";
import { manifestIn } from "./manifest.ts";

export const SETUP_NODE = "actions/setup-node@6044e13b5dc448c55e2357c09f80417699197238 # v6.2.0";

/** The newest pnpm that reads each version of its lock file as it is. */
const PNPM_FOR_LOCK: { readonly [version: string]: number } = { "5.3": 6, "5.4": 7, "6": 8, "6.1": 8, "9": 10 };

export async function setUp(folder: string, { root, repo, paths }: Project): Promise<SetUp> {
  const versionFile = nearest(paths, folder, ".nvmrc", ".node-version");
  const lock = nearest(paths, folder, ...LOCK_FILES);
  const top = lock === undefined ? folder : posix.dirname(lock);
  const { name } = await managerOf(root, top);
  const isPinned = (await manifestIn(repo, top)).packageManager !== undefined;
  const header = lock && (await repo.read(lock))?.split("\n", 1)[0];
  const pnpm = PNPM_FOR_LOCK[Number(readMapping(header ?? "").value?.data.lockfileVersion)] ?? 10;
  const getPnpm = isPinned ? "corepack enable" : `npm install --global pnpm@${pnpm}`;
  const installs: { readonly [manager: string]: string } = {
    pnpm: `${getPnpm} && pnpm install --${lock ? "" : "no-"}frozen-lockfile`,
    yarn: "corepack enable && yarn install",
    bun: "npm install --global bun && bun install",
  };
  return {
    toolchain: [
      { uses: SETUP_NODE, with: versionFile ? { "node-version-file": versionFile } : { "node-version": 24 } },
    ],
    install: [runIn(top, installs[name] ?? (lock ? "npm ci" : "npm install --no-package-lock"))],
  };
}
